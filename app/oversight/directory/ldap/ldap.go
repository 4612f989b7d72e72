// Package ldap signs members in against an LDAP server or Active Directory, and keeps them in step with it.
package ldap

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/people"
	"deskhand/app/core/vault"
	"deskhand/app/oversight/directory/roster"
)

type feature struct {
	*roster.Roster
	egress   *egress.Guard
	vault    *vault.Vault
	settings *config.Set[Settings]

	// syncing lets one sync run at a time, and queued lets one more wait for it.
	syncing    sync.Mutex
	queued     atomic.Bool
	background sync.WaitGroup
}

type syncOrder struct {
	Confirm int `json:"confirm_leavers,omitzero" minimum:"0" doc:"How many leavers may be deactivated although they are most of the members. Send the status's held"`
}

type signInHint struct {
	UserNames bool `json:"user_names"`
}

// Register adds the settings, the routes, the sync and the sign-in.
func Register(shared *roster.Roster, guard *egress.Guard, secrets *vault.Vault) error {
	f := &feature{Roster: shared, egress: guard, vault: secrets}
	if err := f.bindSettings(); err != nil {
		return err
	}
	f.Add(people.LDAP, roster.Source{Group: mappedGroup, Refresh: f.syncInBackground})
	f.People.Bar(f.barWhileOff)
	f.settings.Follow(f.signOutWhenOff)
	app := f.Base.DB.App()
	app.OnRecordAuthWithPasswordRequest().BindFunc(f.signIn)
	app.OnTerminate().BindFunc(func(e *core.TerminateEvent) error {
		f.background.Wait()
		return e.Next()
	})
	f.registerRoutes()
	return nil
}

func (f *feature) registerRoutes() {
	versioned := func(s *Settings, err error) (*api.Versioned[Settings], error) {
		if err != nil {
			return nil, err
		}
		return &api.Versioned[Settings]{ETag: `"` + s.Version + `"`, Body: s}, nil
	}
	api.Handle(f.API, api.Route{Pattern: "GET /api/ldap/signin", Summary: "Tell whether a directory's user name can sign in", Public: true},
		func(context.Context, *people.Member, *api.None) (*api.Body[signInHint], error) {
			return api.Answer(signInHint{UserNames: f.settings.Only().Enabled}, nil)
		})
	api.Handle(f.API, roster.Admin("GET /api/ldap", "Get the LDAP settings"),
		func(context.Context, *people.Member, *api.None) (*api.Versioned[Settings], error) {
			return versioned(f.settings.Only(), nil)
		})
	api.Handle(f.API, roster.InPerson("PUT /api/ldap", "Change the LDAP settings, which allows their host"),
		func(_ context.Context, m *people.Member, in *api.Change[Settings]) (*api.Versioned[Settings], error) {
			return versioned(f.settings.Save(config.Edit[Settings]{Actor: m.ID, IfMatch: in.IfMatch, Apply: in.Body.Apply}))
		})
	api.Handle(f.API, roster.Admin("POST /api/ldap/test", "Try the saved LDAP settings, and change nothing"),
		func(ctx context.Context, _ *people.Member, _ *api.None) (*api.Body[Findings], error) {
			return api.Answer(f.survey(ctx, f.settings.Only()).Findings, nil)
		})
	api.Handle(f.API, roster.Admin("GET /api/ldap/groups", "Find up to 50 of the LDAP server's groups by a part of their name"),
		func(ctx context.Context, _ *people.Member, in *struct {
			Query string `query:"q" maxLength:"200"`
		}) (*api.Body[api.Page[string]], error) {
			groups, err := f.findGroups(ctx, in.Query)
			return api.Answer(api.Page[string]{Items: groups}, err)
		})
	api.Handle(f.API, roster.Admin("GET /api/ldap/status", "Tell how the last LDAP sync went"),
		func(context.Context, *people.Member, *api.None) (*api.Body[Status], error) {
			return api.Answer(f.status())
		})
	api.Handle(f.API, roster.Admin("POST /api/ldap/sync", "Sync with the LDAP server now"),
		func(ctx context.Context, m *people.Member, in *struct{ Body *syncOrder }) (*api.Body[Status], error) {
			confirmed := 0
			if in.Body != nil {
				confirmed = in.Body.Confirm
			}
			return api.Answer(f.syncNow(ctx, m, confirmed))
		})
}
