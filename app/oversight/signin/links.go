package signin

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// The kinds of link.
const (
	invitation = "invitation"
	reset      = "reset"
	recovery   = "recovery"
)

// RecoveryLife is how long an owner's link from the command line works.
const RecoveryLife = 30 * time.Minute

var linkLife = map[string]time.Duration{invitation: 7 * 24 * time.Hour, reset: 24 * time.Hour, recovery: RecoveryLife}

// Issued is what may be known of a link, which is all but its token.
type Issued struct {
	ID      store.ID  `json:"id"`
	Maker   string    `json:"maker" doc:"A member's id. Empty for the command line"`
	Made    time.Time `json:"made"`
	Expires time.Time `json:"expires"`
	State   string    `json:"state" enum:"open,expired,used,revoked"`
}

type link struct {
	Issued
	kind, member string
	invitee      Invitee
}

// Link is a new link. It is never shown again.
type Link struct {
	Issued
	Email string `json:"email"`
	Path  string `json:"path" doc:"Put the site's address in front. The token is the fragment, which reaches no server's log"`
}

// links returns those that meet a condition, whose arguments start at ?2.
func (s *SignIns) links(db store.Querier, where string, args ...any) ([]link, error) {
	return store.All(db, func(l *link) []any {
		return []any{&l.ID, &l.kind, &l.member, store.JSON{To: &l.invitee}, &l.Maker, store.Millis{To: &l.Made}, store.Millis{To: &l.Expires}, &l.State}
	}, `SELECT id, kind, member, invitee, maker, made, expires, iif(state = 'open' AND expires <= ?1, 'expired', state) FROM links WHERE `+where,
		append([]any{s.Now().UnixMilli()}, args...)...)
}

func (s *SignIns) issue(tx *store.Tx, l link, email string) (made Link, err error) {
	token, now := rand.Text(), s.Now().UTC().Truncate(time.Millisecond)
	made = Link{Issued{Maker: l.Maker, Made: now, Expires: now.Add(linkLife[l.kind]), State: "open"}, email, "/link#" + token}
	made.ID, err = tx.Insert(`INSERT INTO links (hash, kind, member, invitee, maker, made, expires) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		hashed(token), l.kind, l.member, store.JSON{To: l.invitee}, l.Maker, now.UnixMilli(), made.Expires.UnixMilli())
	return made, err
}

func revokeLinks(tx *store.Tx, where string, args ...any) error {
	return tx.Exec(`UPDATE links SET state = 'revoked' WHERE state = 'open' AND `+where, args...)
}

var errDeadLink = fault.New(http.StatusGone, "This link has expired, was used or was withdrawn. Ask for a new one.")

// open returns a token's link and whom it lets in, if its maker could make it again now.
func (s *SignIns) open(db store.Querier, token string) (*link, *people.Member, error) {
	found, err := s.links(db, `hash = ?2`, hashed(plain(token)))
	if err != nil || len(found) == 0 || found[0].State != "open" {
		return nil, nil, cmp.Or(err, errDeadLink)
	}
	l := &found[0]
	maker, m := s.Directory.Members.ByID(l.Maker), s.Directory.Members.ByID(l.member)
	var valid bool
	switch l.kind {
	case invitation:
		m = s.newcomer(l.invitee)
		valid = s.Directory.MayManage(maker, m)
	case reset:
		valid = s.mayTakeOver(maker, m) && s.resettable(m) == nil
	case recovery:
		valid = m.Is(people.Owner)
	}
	if !valid {
		return nil, nil, errDeadLink
	}
	return l, m, nil
}

// Token names a link.
type Token struct {
	Token string `json:"token" maxLength:"100" doc:"What follows the # in the link"`
}

type offer struct {
	Kind     string `json:"kind" enum:"invitation,reset,recovery"`
	Email    string `json:"email"`
	Name     string `json:"name"`
	Password bool   `json:"password" doc:"Whether using the link takes a new password. If not, the member signs in through the company"`
}

type acceptance struct {
	Token
	Password string `json:"password,omitempty" minLength:"8" maxLength:"71"`
	Name     string `json:"name,omitempty" maxLength:"200" doc:"For an invitation"`
}

func (s *SignIns) describe(token string) (offer, error) {
	l, m, err := s.open(s.DB, token)
	if err != nil {
		return offer{}, err
	}
	return offer{Kind: l.kind, Email: m.Email, Name: m.Name, Password: l.kind != invitation || s.takesPassword(m)}, nil
}

// use hands out no token: the member then signs in at the door, where their second factor holds.
func (s *SignIns) use(in acceptance, address string) (offer, error) {
	offered, err := s.describe(in.Token.Token)
	if err != nil {
		return offered, err
	}
	setPassword := people.RemovePassword
	if offered.Password {
		if in.Password == "" {
			return offered, fault.Invalid("password", "is required")
		}
		if setPassword, err = people.SettingPassword(in.Password); err != nil {
			return offered, err
		}
	}
	return offered, s.DB.Transact(s.DB.App(), func(tx *store.Tx) error {
		l, m, err := s.open(tx, in.Token.Token)
		if err != nil {
			return err
		}
		if err := tx.Exec(`UPDATE links SET state = 'used' WHERE id = ?`, l.ID); err != nil {
			return err
		}
		tx.OnCommit(func() { s.passwordGuesses.Forget(guesser(m.Email, address)) })
		if l.kind == invitation {
			m.Name = cmp.Or(in.Name, m.Name)
			return s.join(tx, l, m, setPassword)
		}
		return s.regain(tx, l, m, setPassword)
	})
}

func (s *SignIns) linkRoutes() {
	api.Handle(s.API, api.Route{Pattern: "POST /api/links/check", Summary: "Tell what a link is for, without using it", Public: true},
		func(_ context.Context, _ *people.Member, in *api.Body[Token]) (*api.Body[offer], error) {
			return api.Answer(s.describe(in.Body.Token))
		})
	api.Handle(s.API, api.Route{Pattern: "POST /api/links/use", Summary: "Accept an invitation, or set a new password, by a link", Public: true, InPerson: true},
		func(ctx context.Context, _ *people.Member, in *api.Body[acceptance]) (*api.Body[offer], error) {
			return api.Answer(s.use(in.Body, api.Address(ctx)))
		})
	s.invitationRoutes()
	s.resetRoutes()
}
