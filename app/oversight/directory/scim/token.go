package scim

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/oversight/directory/roster"
)

// usePrecision spares most requests a write.
const usePrecision = time.Minute

// Token is what may be known of the token.
type Token struct {
	Maker string    `json:"made_by" doc:"A member's id"`
	Made  time.Time `json:"made_at"`
	Used  time.Time `json:"used_at,omitzero" doc:"To the minute"`
	hash  []byte
}

// Status says how the service is used.
type Status struct {
	Token  *Token `json:"token,omitempty" doc:"Without one, the service refuses everybody"`
	Users  int    `json:"users"`
	Groups int    `json:"groups"`
}

// Secret is shown once.
type Secret struct {
	Token string `json:"token"`
}

func digest(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

func (f feature) token() (*Token, error) {
	t, err := store.One(f.Base.DB, func(t *Token) []any {
		return []any{&t.hash, &t.Maker, store.Millis{To: &t.Made}, store.Millis{To: &t.Used}}
	},
		`SELECT hash, maker, made, used FROM scim_token`)
	if t != nil && t.Used.UnixMilli() == 0 {
		t.Used = time.Time{}
	}
	return t, err
}

func (f feature) authenticate(r *http.Request) error {
	t, err := f.token()
	if err != nil {
		return err
	}
	// Okta sends the token with no scheme when it is given as an HTTP header.
	words := strings.Fields(r.Header.Get("Authorization"))
	if t == nil || len(words) == 0 || subtle.ConstantTimeCompare(digest(words[len(words)-1]), t.hash) != 1 {
		return fault.New(http.StatusUnauthorized, "Send the SCIM token as Authorization: Bearer TOKEN. An admin makes it under Admin, Directory.")
	}
	if f.Now().Sub(t.Used) < usePrecision {
		return nil
	}
	return f.Base.DB.Write(func(tx *store.Tx) error {
		f.Announce(tx)
		return tx.Exec(`UPDATE scim_token SET used = ? WHERE hash = ?`, f.Now().UnixMilli(), t.hash)
	})
}

func (f feature) changeToken(m *people.Member, action, query string, args ...any) error {
	return f.Base.DB.Write(func(tx *store.Tx) error {
		if err := tx.Exec(query, args...); err != nil {
			return err
		}
		f.Announce(tx)
		return f.Base.Log.Append(tx, audit.Entry{Actor: m.ID, Action: action, Subject: "scim_token"})
	})
}

func (f feature) registerToken() {
	api.Handle(f.API, roster.InPerson("POST /api/scim/token", "Make the SCIM token, which replaces the last one"),
		func(_ context.Context, m *people.Member, _ *api.None) (*api.Body[Secret], error) {
			token := "scim_" + rand.Text()
			return api.Answer(Secret{token}, f.changeToken(m, "scim_token.made",
				`REPLACE INTO scim_token (id, hash, maker, made) VALUES (1, ?, ?, ?)`, digest(token), m.ID, f.Now().UnixMilli()))
		})
	api.Handle(f.API, roster.Admin("DELETE /api/scim/token", "Revoke the SCIM token"),
		func(_ context.Context, m *people.Member, _ *api.None) (*api.None, error) {
			return nil, f.changeToken(m, "scim_token.revoked", `DELETE FROM scim_token`)
		})
	api.Handle(f.API, roster.Admin("GET /api/scim", "Tell how SCIM is used"),
		func(context.Context, *people.Member, *api.None) (*api.Body[*Status], error) {
			status, err := store.One(f.Base.DB, func(s *Status) []any { return []any{&s.Users, &s.Groups} },
				`SELECT (SELECT count(*) FROM scim_users), (SELECT count(*) FROM scim_groups)`)
			if err == nil {
				status.Token, err = f.token()
			}
			return api.Answer(status, err)
		})
	api.Handle(f.API, roster.Admin("GET /api/scim/groups", "List the groups that SCIM has sent"),
		func(_ context.Context, _ *people.Member, in *api.Names) (*api.Body[api.Page[Group]], error) {
			all, err := store.All(f.Base.DB, func(g *Group) []any { return []any{&g.ID, &g.Name, &g.Team} },
				`SELECT id, attributes ->> 'displayName', team FROM scim_groups WHERE id > ? ORDER BY id LIMIT ?`, in.After, in.Limit+1)
			return api.Answer(api.PageOf(all, in.Limit, func(g Group) string { return g.ID }), err)
		})
}
