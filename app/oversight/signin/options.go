package signin

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"github.com/pocketbase/pocketbase/core"
	"github.com/pocketbase/pocketbase/tools/auth"
	"github.com/pocketbase/pocketbase/tools/security"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const (
	minTokenSeconds   = 15 * 60
	tokenSecretLength = 50
)

// Options are the site's ways in. All but the second factor are kept in PocketBase's users collection.
type Options struct {
	Version      string     `json:"version" readOnly:"true"`
	SecondFactor string     `json:"second_factor" enum:"optional,admins,everyone" doc:"Who must have one"`
	Passwords    bool       `json:"passwords" doc:"Whether passwords let members in. A local owner's always does"`
	Providers    []Provider `json:"providers" readOnly:"true"`
}

// Provider is a company sign-in.
type Provider struct {
	Kind     string `json:"kind" doc:"oidc, or one of the others that the dashboard offers"`
	Name     string `json:"name"`
	Issuer   string `json:"issuer"`
	ClientID string `json:"client_id"`
}

func optionsOf(c *core.Collection, rule *policy) Options {
	options := Options{SecondFactor: rule.SecondFactor, Passwords: c.PasswordAuth.Enabled}
	for _, p := range c.OAuth2.Providers {
		if issuer, _ := p.Extra[issuerOption].(string); c.OAuth2.Enabled {
			options.Providers = append(options.Providers, Provider{p.Name, cmp.Or(p.DisplayName, p.Name), issuer, p.ClientId})
		}
	}
	content, _ := json.Marshal(options) // strings that were stored as JSON
	options.Version = audit.Digest(noun, content)[:16]
	return options
}

// govern holds a change of the users collection's options to our rules, for the API and the dashboard alike, and audits it.
func (s *SignIns) govern(tx *store.Tx, actor *people.Member, stored, next *core.Collection) error {
	switch {
	case next.MFA.Enabled || next.OTP.Enabled:
		return fault.Invalid("mfa", "PocketBase's codes by e-mail stay off. Require a second factor in Deskhand, under Admin, Sign-in")
	case !slices.Equal(next.PasswordAuth.IdentityFields, stored.PasswordAuth.IdentityFields):
		return fault.Invalid("passwordAuth", "members are known by their e-mail address")
	case next.AuthToken.Duration < minTokenSeconds:
		return fault.Invalid("authToken", "a sign-in must last at least %d seconds, or nobody could stay in to undo this", minTokenSeconds)
	case !next.PasswordAuth.Enabled && (!next.OAuth2.Enabled || len(next.OAuth2.Providers) == 0):
		return fault.Invalid("passwords", "can be off only while there is a company sign-in")
	case next.OAuth2.Enabled && !stored.OAuth2.Enabled && !actor.Is(people.Owner):
		return errOwnersProvider
	}
	// A new secret is how the dashboard signs everyone out. One that an admin knows would help to forge tokens.
	renewed := next.AuthToken.Secret != stored.AuthToken.Secret
	if renewed {
		next.AuthToken.Secret = security.RandomString(tokenSecretLength)
		if err := tx.Exec(`UPDATE ` + core.CollectionNameSuperusers + ` SET tokenKey = hex(randomblob(25))`); err != nil {
			return err
		}
	}
	var providers []string
	for i := range next.OAuth2.Providers {
		p := &next.OAuth2.Providers[i]
		before, _ := stored.OAuth2.GetProviderConfig(p.Name)
		if err := s.keepProvider(tx, actor, p, before); err != nil {
			return err
		}
		providers = append(providers, strings.TrimSpace(p.Name+" "+hostOf(p.TokenURL)+" "+hostOf(p.UserInfoURL)))
	}
	s.announce(tx, nil)
	return s.Log.Append(tx, audit.Entry{Actor: actor.ID, Action: noun + ".changed", Subject: noun, Detail: fmt.Sprintf(
		"passwords=%t oauth2=%t providers=%q token_seconds=%d signed_all_out=%t", next.PasswordAuth.Enabled, next.OAuth2.Enabled, providers, next.AuthToken.Duration, renewed)})
}

// editOptions changes the options through the API. edit may also change the policy.
func (s *SignIns) editOptions(actor *people.Member, seen api.Guarded, edit func(*core.Collection, *policy) error) (options Options, err error) {
	err = s.DB.Transact(s.DB.App(), func(tx *store.Tx) error {
		stored, err := tx.App.FindCollectionByNameOrId(users)
		if err != nil {
			return err
		}
		rule, next := *s.policy.Only(), *stored
		if version := strings.Trim(seen.IfMatch, `"`); version != "" && version != "*" && version != optionsOf(stored, &rule).Version {
			return fault.New(http.StatusPreconditionFailed, "Somebody changed this after you loaded it. Load it again.")
		}
		next.OAuth2.Providers = slices.Clone(next.OAuth2.Providers)
		if err := edit(&next, &rule); err != nil {
			return err
		}
		if rule != *s.policy.Only() {
			if _, err := s.policy.SaveIn(tx, config.Edit[policy]{Actor: actor.ID, Apply: func(p *policy) error { *p = rule; return nil }}); err != nil {
				return err
			}
		}
		if next.PasswordAuth.Enabled != stored.PasswordAuth.Enabled || !reflect.DeepEqual(next.OAuth2, stored.OAuth2) {
			if err = s.govern(tx, actor, stored, &next); err == nil {
				err = fault.FromValidation(tx.App.Save(&next))
			}
		}
		options = optionsOf(&next, &rule)
		return err
	})
	return options, err
}

func without(providers []core.OAuth2ProviderConfig, kind string) []core.OAuth2ProviderConfig {
	return slices.DeleteFunc(providers, func(p core.OAuth2ProviderConfig) bool { return p.Name == kind })
}

func (s *SignIns) setProvider(ctx context.Context, m *people.Member, seen api.Guarded, form providerForm) (Options, error) {
	if !m.Is(people.Owner) {
		return Options{}, errOwnersProvider // before discovery allows and calls the issuer
	}
	found, err := s.discover(ctx, m, form)
	if err != nil {
		return Options{}, err
	}
	return s.editOptions(m, seen, func(c *core.Collection, _ *policy) error {
		if before, _ := c.OAuth2.GetProviderConfig(auth.NameOIDC); before.TokenURL == found.TokenURL {
			found.ClientSecret = cmp.Or(found.ClientSecret, before.ClientSecret)
		}
		if found.ClientSecret == "" {
			return fault.Invalid("client_secret", "is required for a new provider")
		}
		c.OAuth2.Enabled, c.OAuth2.Providers = true, append(without(c.OAuth2.Providers, auth.NameOIDC), found)
		return nil
	})
}

func (s *SignIns) optionRoutes() {
	route := func(pattern, summary string) api.Route {
		return api.Route{Pattern: pattern, Summary: summary, Right: people.Configure, InPerson: !strings.HasPrefix(pattern, "GET")}
	}
	api.Handle(s.API, route("GET /api/signin", "Get the ways of signing in"), func(context.Context, *people.Member, *api.None) (*api.Body[Options], error) {
		collection, err := s.DB.App().FindCachedCollectionByNameOrId(users)
		if err != nil {
			return nil, err
		}
		return api.Answer(optionsOf(collection, s.policy.Only()), nil)
	})
	api.Handle(s.API, route("PUT /api/signin", "Say who needs a second factor, and whether passwords let members in"),
		func(_ context.Context, m *people.Member, in *api.Change[Options]) (*api.Body[Options], error) {
			return api.Answer(s.editOptions(m, in.Guarded, func(c *core.Collection, rule *policy) error {
				options := optionsOf(c, rule)
				err := in.Body.Apply(&options)
				c.PasswordAuth.Enabled, rule.SecondFactor = options.Passwords, options.SecondFactor
				return err
			}))
		})
	api.Handle(s.API, route("PUT /api/signin/providers/oidc", "Set up OpenID Connect, as an owner, from its issuer, which allows its hosts"),
		func(ctx context.Context, m *people.Member, in *struct {
			api.Guarded
			Body providerForm
		}) (*api.Body[Options], error) {
			return api.Answer(s.setProvider(ctx, m, in.Guarded, in.Body))
		})
	api.Handle(s.API, route("DELETE /api/signin/providers/{name}", "Remove a company sign-in, by its kind. Without any, passwords are on again"),
		func(_ context.Context, m *people.Member, in *api.Named) (*api.Body[Options], error) {
			return api.Answer(s.editOptions(m, api.Guarded{}, func(c *core.Collection, _ *policy) error {
				if _, found := c.OAuth2.GetProviderConfig(in.Name); !found {
					return fault.NotFound("provider")
				}
				if c.OAuth2.Providers = without(c.OAuth2.Providers, in.Name); len(c.OAuth2.Providers) == 0 {
					c.OAuth2.Enabled, c.PasswordAuth.Enabled = false, true
				}
				return nil
			}))
		})
}

func hostOf(address string) string {
	if u, err := url.Parse(address); err == nil {
		return u.Host
	}
	return ""
}
