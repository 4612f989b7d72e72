// Package signin holds the ways in: passwords, links, a second factor, API keys and OpenID Connect.
package signin

import (
	"crypto/sha256"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/live"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/vault"
)

const (
	users = "users"
	// noun is the kind of this feature's live events, and names its settings in the audit log.
	noun = "signin"

	passwordRoute = "POST /api/collections/{collection}/auth-with-password" //nolint:gosec // a route, not a password
	providerRoute = "POST /api/collections/{collection}/auth-with-oauth2"
	optionsRoute  = "PATCH /api/collections/{collection}"
)

// Services are what signing in stands on.
type Services struct {
	config.Base
	access.Checker
	Site    *site.Settings
	Egress  *egress.Guard
	Vault   *vault.Vault
	Notices notify.Notices
	API     *api.API
	Now     func() time.Time
}

// SignIns is the feature.
type SignIns struct {
	Services
	policy          *config.Set[policy]
	passwordGuesses *api.Limiter
	codeGuesses     *api.Limiter
	tickets         *lru.Cache[string, ticket]
}

// Opens reports whether a route of PocketBase's own is open because this package guards it.
func Opens(pattern string) bool { return pattern == providerRoute || pattern == optionsRoute }

// Register binds the feature to the app.
func Register(services Services) (s *SignIns, err error) {
	s = &SignIns{Services: services, passwordGuesses: api.NewLimiter(passwordEvery, passwordBurst), codeGuesses: api.NewLimiter(codeEvery, codeBurst)}
	if s.tickets, err = lru.New[string, ticket](maxTickets); err != nil {
		return nil, err
	}
	if err := s.bindPolicy(); err != nil {
		return nil, err
	}
	s.bindDoor()
	s.DB.App().OnCollectionUpdateRequest().BindFunc(s.editCollection)
	s.Directory.Members.Vet(s.vetPassword)
	s.Directory.Members.Vet(s.vetAddress)
	s.Directory.Members.Follow(s.followMember)
	s.Directory.Members.Follow(s.followOthersEdit)
	s.API.AcceptKeys(s.keyHolder)
	s.linkRoutes()
	s.factorRoutes()
	s.keyRoutes()
	s.accountRoutes()
	s.optionRoutes()
	return s, nil
}

// hashed is how a secret is stored. Each is random and long, so a quick hash is enough.
func hashed(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// announce has open pages and streams look again. A nil audience is everyone.
func (s *SignIns) announce(tx *store.Tx, audience []string) {
	tx.OnCommit(func() { s.Hub.Publish(live.Event{Kind: noun, Audience: audience}) })
}

// note audits and announces a change to a member's ways in.
func (s *SignIns) note(tx *store.Tx, actor, action, member, detail string) error {
	s.announce(tx, []string{people.Principal(member)})
	return s.Log.Append(tx, audit.Entry{Actor: actor, Action: action, Subject: people.Principal(member), Detail: detail})
}

// warn tells a member of what someone else did to their account.
func (s *SignIns) warn(tx *store.Tx, kind notify.Kind, member string) error {
	return s.Notices.Tell(tx, notify.Notice{Kind: kind, At: s.Now()}, member)
}
