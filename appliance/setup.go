package appliance

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/connection"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
)

// setup is a site's first start. Its token lives in memory, and is worthless once there is an owner.
type setup struct {
	db        *store.Store
	directory *people.Directory
	settings  *site.Settings
	models    *connection.Models
	token     string
	hub       bool
}

type setupState struct {
	Needed   bool   `json:"needed"`
	Language string `json:"language" enum:"en,pt-BR"`
	Hub      bool   `json:"hub" doc:"This is a hub, which runs no employees"`
}

type setupForm struct {
	Token string `json:"token" doc:"From the link that the server printed"`
	people.Newcomer
	site.Locale
}

func newSetup(db *store.Store, directory *people.Directory, settings *site.Settings, models *connection.Models, hub bool) *setup {
	return &setup{db: db, directory: directory, settings: settings, models: models, token: rand.Text(), hub: hub}
}

func (s *setup) needed() bool { return len(s.directory.Members.All()) == 0 }

func (s *setup) state() setupState {
	return setupState{Needed: s.needed(), Language: s.settings.Only().Language, Hub: s.hub}
}

func (s *setup) register(a *api.API) {
	api.Handle(a, api.Route{Pattern: "GET /api/setup", Summary: "Tell whether the site still needs its owner", Public: true},
		func(context.Context, *people.Member, *api.None) (*api.Body[setupState], error) {
			return api.Answer(s.state(), nil)
		})
	api.Handle(a, api.Route{Pattern: "POST /api/setup", Summary: "Create the owner, once", Public: true},
		func(_ context.Context, _ *people.Member, in *api.Body[setupForm]) (*api.Body[setupState], error) {
			if subtle.ConstantTimeCompare([]byte(in.Body.Token), []byte(s.token)) != 1 {
				return nil, fault.Forbidden("This set-up link is not valid. Use the one that Deskhand printed when it last started.")
			}
			err := s.createOwner(in.Body.Newcomer, in.Body.Locale)
			return api.Answer(s.state(), err)
		})
}

func (s *setup) createOwner(owner people.Newcomer, locale site.Locale) error {
	adding, err := people.Adding("", owner, people.Owner)
	if err != nil {
		return err
	}
	return s.db.Transact(s.db.App(), func(tx *store.Tx) error {
		if members, err := tx.App.CountRecords("users"); err != nil || members > 0 {
			return fault.Conflict("This site is already set up. Sign in instead.")
		}
		created, err := s.directory.Members.SaveIn(tx, adding)
		if err != nil {
			return err
		}
		_, err = s.settings.SaveIn(tx, config.Edit[site.Site]{Actor: created.ID, Apply: func(settings *site.Site) error {
			settings.Locale = locale
			return nil
		}})
		return err
	})
}

// SetupPath is the path of the one-time set-up link, or empty when the site has its owner.
func (s *Site) SetupPath() string {
	if !s.setup.needed() {
		return ""
	}
	return "/setup#" + s.setup.token // a fragment reaches no proxy's log
}

// Unattended is what a start without a person provides. Each part applies only while the site lacks it.
type Unattended struct {
	Email, Password  string
	OllamaURL, Model string
}

// Provide creates the owner and the default model connection.
func (s *Site) Provide(u Unattended) error {
	if u.Email+u.Password != "" && s.setup.needed() {
		if err := s.setup.createOwner(people.Newcomer{Email: u.Email, Password: u.Password}, site.Locale{}); err != nil {
			return fmt.Errorf("create the owner from DESKHAND_ADMIN_EMAIL and DESKHAND_ADMIN_PASSWORD: %w", err)
		}
	}
	if u.Model == "" || s.Hub != nil || s.HasModel() {
		return nil
	}
	_, err := s.setup.models.Save(config.Edit[connection.Model]{Key: connection.Default, Create: true, Apply: func(m *connection.Model) error {
		m.URLs, m.Model = []string{u.OllamaURL}, u.Model
		return nil
	}})
	if err != nil {
		return fmt.Errorf("create the model connection from OLLAMA_HOST and DESKHAND_MODEL: %w", err)
	}
	return nil
}

// HasModel reports whether there is a default model connection.
func (s *Site) HasModel() bool { return connection.For(s.setup.models, "") != nil }
