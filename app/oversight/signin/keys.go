package signin

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"strings"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const (
	// keyPrefix tells a key from a token, for us and for secret scanners.
	keyPrefix = "dhk_"
	maxKeys   = 100
	// useGrain spares a busy key a write for each request.
	useGrain = time.Minute
)

// Key is what may be known of an API key.
type Key struct {
	ID      store.ID  `json:"id"`
	Name    string    `json:"name"`
	Ending  string    `json:"ending" doc:"The key's last four characters"`
	Made    time.Time `json:"made"`
	Expires time.Time `json:"expires,omitzero"`
	Expired bool      `json:"expired"`
	Used    time.Time `json:"last_used,omitzero" doc:"To the minute"`
}

type keyOrder struct {
	Name    string    `json:"name" minLength:"1" maxLength:"200" doc:"What the key is for"`
	Expires time.Time `json:"expires,omitzero" doc:"Without it, the key works until it is revoked"`
}

type newKey struct {
	Key
	Secret string `json:"key" doc:"Send it as Authorization: Bearer KEY. It is never shown again"`
}

// keyHolder runs for every request to the API.
func (s *SignIns) keyHolder(token string) string {
	if !strings.HasPrefix(token, keyPrefix) {
		return ""
	}
	type use struct {
		key    store.ID
		member string
		last   time.Time
	}
	now := s.Now()
	found, err := store.One(s.DB, func(u *use) []any { return []any{&u.key, &u.member, store.Millis{To: &u.last}} },
		`SELECT id, member, used FROM api_keys WHERE hash = ? AND (expires = 0 OR expires > ?)`, hashed(token), now.UnixMilli())
	if found != nil && s.Directory.Barred(s.Directory.Members.ByID(found.member)) != nil {
		return ""
	}
	if found != nil && now.Sub(found.last).Abs() >= useGrain {
		err = s.DB.Write(func(tx *store.Tx) error {
			return tx.Exec(`UPDATE api_keys SET used = ? WHERE id = ?`, now.UnixMilli(), found.key)
		})
	}
	if err != nil {
		slog.Error("cannot check an API key or note its use", "cause", err)
	}
	return cmp.Or(found, &use{}).member
}

func (s *SignIns) makeKey(m *people.Member, order keyOrder) (newKey, error) {
	secret, now := keyPrefix+rand.Text(), s.Now().UTC().Truncate(time.Millisecond)
	key := Key{Name: strings.TrimSpace(order.Name), Ending: secret[len(secret)-4:], Made: now, Expires: order.Expires.UTC()}
	if key.Name == "" {
		return newKey{}, fault.Invalid("name", "is required")
	}
	if !key.Expires.IsZero() && !key.Expires.After(now) {
		return newKey{}, fault.Invalid("expires", "must be in the future")
	}
	err := s.DB.Write(func(tx *store.Tx) (err error) {
		// A key that is made while its member is being deactivated must not be there when they return.
		if active, err := store.Value[bool](tx, `SELECT active FROM users WHERE id = ?`, m.ID); err != nil || !active {
			return cmp.Or(err, people.ErrDeactivated)
		}
		if held, err := store.Value[int](tx, `SELECT count(*) FROM api_keys WHERE member = ?`, m.ID); err != nil || held >= maxKeys {
			return cmp.Or(err, fault.Conflict("A member can have %d keys. Revoke one first.", maxKeys))
		}
		key.ID, err = tx.Insert(`INSERT INTO api_keys (hash, member, name, ending, made, expires) VALUES (?, ?, ?, ?, ?, ?)`,
			hashed(secret), m.ID, key.Name, key.Ending, now.UnixMilli(), max(0, key.Expires.UnixMilli()))
		if err != nil {
			return err
		}
		return s.note(tx, m.ID, "api_key.created", m.ID, "key="+key.ID.String())
	})
	return newKey{key, secret}, err
}

func (s *SignIns) keys(member string, page api.Paging) ([]Key, error) {
	keys, err := store.All(s.DB, func(k *Key) []any {
		return []any{&k.ID, &k.Name, &k.Ending, store.Millis{To: &k.Made}, store.Millis{To: &k.Expires}, &k.Expired, store.Millis{To: &k.Used}}
	}, `SELECT id, name, ending, made, expires, expires BETWEEN 1 AND ?, used FROM api_keys WHERE member = ? AND id < ? ORDER BY id DESC LIMIT ?`,
		s.Now().UnixMilli(), member, page.After.Below(), page.Limit+1)
	for i := range keys {
		for _, moment := range []*time.Time{&keys[i].Expires, &keys[i].Used} {
			if moment.UnixMilli() == 0 {
				*moment = time.Time{}
			}
		}
	}
	return keys, err
}

func (s *SignIns) revokeKey(tx *store.Tx, actor, member string, id store.ID) error {
	if err := tx.Exec(`DELETE FROM api_keys WHERE id = ?`, id); err != nil {
		return err
	}
	return s.note(tx, actor, "api_key.revoked", member, "key="+id.String())
}

func (s *SignIns) keyRoutes() {
	api.Handle(s.API, api.Route{Pattern: "POST /api/keys", Summary: "Make an API key that acts as the caller", InPerson: true},
		func(_ context.Context, m *people.Member, in *api.Body[keyOrder]) (*api.Body[newKey], error) {
			return api.Answer(s.makeKey(m, in.Body))
		})
	api.Handle(s.API, api.Route{Pattern: "GET /api/keys", Summary: "List the caller's API keys, or those of someone they manage"},
		func(_ context.Context, m *people.Member, in *struct {
			api.Paging
			Member string `query:"member" doc:"A member's id. The caller by default"`
		}) (*api.Body[api.Page[Key]], error) {
			holder := s.Directory.Members.ByID(cmp.Or(in.Member, m.ID))
			if err := s.overseeing(m, holder); err != nil {
				return nil, err
			}
			keys, err := s.keys(holder.ID, in.Paging)
			return api.Answer(api.PageOf(keys, in.Limit, func(k Key) string { return k.ID.String() }), err)
		})
	api.Handle(s.API, api.Route{Pattern: "DELETE /api/keys/{id}", Summary: "Revoke an API key, which also ends its live streams"},
		func(_ context.Context, m *people.Member, in *Numbered) (*api.None, error) {
			return nil, s.DB.Write(func(tx *store.Tx) error {
				holder, err := store.Value[string](tx, `SELECT member FROM api_keys WHERE id = ?`, in.ID.ID)
				if err != nil || !s.oversees(m, s.Directory.Members.ByID(holder)) {
					return cmp.Or(err, fault.NotFound("key"))
				}
				return s.revokeKey(tx, m.ID, holder, in.ID.ID)
			})
		})
}
