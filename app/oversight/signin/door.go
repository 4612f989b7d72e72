package signin

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/pocketbase/pocketbase/core"
	"github.com/pocketbase/pocketbase/tools/hook"
	"golang.org/x/oauth2"

	"deskhand/app/core/audit"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const (
	passwordBurst = 20
	passwordEvery = 15 * time.Second
	// first puts a hook before those of other features, such as the directory's check of a password.
	first = -100
)

func (s *SignIns) bindDoor() {
	app, client := s.DB.App(), s.Egress.Client(egress.Options{Fresh: true})
	app.OnServe().BindFunc(func(serve *core.ServeEvent) error {
		serve.Router.BindFunc(func(e *core.RequestEvent) error {
			switch e.Request.Pattern {
			case passwordRoute:
				e.App = adjusted{e.App, leaveToAdmit}
			case providerRoute:
				e.App = adjusted{e.App, s.unsealProviders}
				e.Request = e.Request.WithContext(context.WithValue(e.Request.Context(), oauth2.HTTPClient, client))
			}
			return e.Next()
		})
		return serve.Next()
	})
	app.OnRecordAuthWithPasswordRequest().Bind(&hook.Handler[*core.RecordAuthWithPasswordRequestEvent]{Func: s.slowGuessing, Priority: first})
	app.OnRecordAuthWithOAuth2Request().BindFunc(s.fromProvider)
	app.OnRecordAuthRequest().BindFunc(s.admit)
}

// leaveToAdmit keeps PocketBase from refusing, in its own words, what admit decides.
func leaveToAdmit(c *core.Collection) error {
	c.PasswordAuth.Enabled, c.AuthRule = true, new("")
	return nil
}

// adjusted shows one request a changed copy of the sign-in options, which PocketBase acts on before any hook runs.
// So a local owner's password is heard while passwords are off, and a provider's secret can be stored sealed.
type adjusted struct {
	core.App
	adjust func(*core.Collection) error
}

func (a adjusted) FindCachedCollectionByNameOrId(name string) (*core.Collection, error) { //nolint:revive // PocketBase's name
	shared, err := a.App.FindCachedCollectionByNameOrId(name)
	if err != nil || shared.Name != users {
		return shared, err
	}
	own := *shared
	own.OAuth2.Providers = slices.Clone(own.OAuth2.Providers)
	return &own, a.adjust(&own)
}

// guesser counts by account and address together, so that a stranger cannot lock a member out.
func guesser(identity, address string) string { return people.NormalEmail(identity) + " " + address }

func (s *SignIns) slowGuessing(e *core.RecordAuthWithPasswordRequestEvent) error {
	key := guesser(e.Identity, e.RealIP())
	if !s.passwordGuesses.AllowAt(key, s.Now()) {
		return fault.New(http.StatusTooManyRequests, "Too many wrong passwords. Wait a minute and try again.")
	}
	if e.Record == nil {
		e.Record, _ = e.App.FindAuthRecordByEmail(e.Collection, people.NormalEmail(e.Identity)) // typed with capitals; if none, Next refuses
	}
	if err := e.Next(); err != nil {
		return err
	}
	s.passwordGuesses.Forget(key)
	return nil
}

// takesPassword reports whether a password lets a member in. A local owner's always does.
func (s *SignIns) takesPassword(m *people.Member) bool {
	options, err := s.DB.App().FindCachedCollectionByNameOrId(users)
	return err == nil && options.PasswordAuth.Enabled || m.Role == people.Owner && m.Origin == ""
}

// behind reads the member from the record, since a directory may have made or changed it within this very request.
func (s *SignIns) behind(account *core.Record) *people.Member {
	if account.IsSuperuser() {
		return s.Directory.SignedIn(account)
	}
	m := &people.Member{Email: account.Email(), Role: people.Role(account.GetString("role")), Active: account.GetBool("active"), Origin: account.GetString("origin")}
	m.ID = account.Id
	return m
}

// admit is the one door: every way of proving who one is ends here, before a token is handed out.
func (s *SignIns) admit(e *core.RecordAuthRequestEvent) error {
	if e.AuthMethod == "" {
		return e.Next() // the refresh of a token that came through here
	}
	m := s.behind(e.Record)
	if err := s.Directory.Barred(m); err != nil {
		return err
	}
	enrolled, err := hasFactor(s.DB, m.ID)
	switch needsCode := enrolled || s.policy.Only().requires(m); {
	case err != nil:
		return err
	case e.AuthMethod == core.MFAMethodPassword && !s.takesPassword(m):
		return fault.Forbidden("Signing in by password is off. Use the company's sign-in.")
	case e.Record.IsSuperuser() && needsCode:
		return people.ErrDashboardForm
	case needsCode:
		return s.askForCode(e, m, enrolled)
	}
	err = s.DB.Transact(e.App, func(tx *store.Tx) error { return s.signedIn(tx, m.ID, e.Collection.Name+" "+e.AuthMethod) })
	if err != nil {
		return err
	}
	return e.Next()
}

func (s *SignIns) signedIn(tx *store.Tx, member, how string) error {
	return s.Log.Append(tx, audit.Entry{Actor: member, Action: "member.signed_in", Subject: people.Principal(member), Detail: how})
}

// Session is a sign-in, in the shape that PocketBase gives one.
type Session struct {
	Token  string `json:"token"`
	Record struct {
		ID             string `json:"id"`
		Email          string `json:"email"`
		CollectionID   string `json:"collectionId"`
		CollectionName string `json:"collectionName"`
	} `json:"record"`
}

func sessionOf(account *core.Record) (session Session, err error) {
	session.Record.ID, session.Record.Email = account.Id, account.Email()
	session.Record.CollectionID, session.Record.CollectionName = account.Collection().Id, account.Collection().Name
	session.Token, err = account.NewAuthToken()
	return session, err
}
