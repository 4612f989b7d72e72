// Package signin holds the ways in: passwords, links, a second factor, API keys and OpenID Connect.
package signin

import (
	"crypto/sha256"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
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
	Directory *people.Directory
	Egress    *egress.Guard
	Vault     *vault.Vault
	Notices   notify.Notices
	API       *api.API
	Now       func() time.Time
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
	s.Directory.Members.Follow(s.followMember)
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

// endSignIns voids a member's tokens, for the dashboard too. Their streams end at the next live event of this feature.
func endSignIns(tx *store.Tx, m *people.Member) error {
	if err := tx.Exec(`UPDATE users SET tokenKey = hex(randomblob(25)) WHERE id = ?`, m.ID); err != nil {
		return err
	}
	return tx.Exec(`UPDATE `+core.CollectionNameSuperusers+` SET tokenKey = hex(randomblob(25)) WHERE email = ?`, m.Email)
}

// mayTakeOver reports whether actor holds all the rights that they would gain by signing in as m, in each workspace and team too.
func (s *SignIns) mayTakeOver(actor, m *people.Member) bool {
	runs := func(w *people.Workspace) bool { return w.AdministeredBy(m.ID) && !w.AdministeredBy(actor.ID) }
	maintains := func(t *people.Team) bool { return t.MaintainedBy(m.ID) && !t.MaintainedBy(actor.ID) }
	return s.Directory.MayManage(actor, m) && (s.Directory.Holds(actor, people.OverEmployees...) ||
		!slices.ContainsFunc(s.Directory.Workspaces.All(), runs) && !slices.ContainsFunc(s.Directory.Teams.All(), maintains))
}

var errHoldsMore = fault.Forbidden("This person would hold a right that you do not, so someone who holds it must do this.")

// managed returns another member, whose way in actor may change.
func (s *SignIns) managed(actor *people.Member, id string) (*people.Member, error) {
	switch m := s.Directory.Members.ByID(id); {
	case m == nil:
		return nil, fault.NotFound("member")
	case m.ID == actor.ID:
		return nil, fault.Forbidden("Change your own password and second factor in your profile.")
	case !s.mayTakeOver(actor, m):
		return nil, errHoldsMore
	default:
		return m, nil
	}
}

// oversees reports whether actor may see how m signs in, and revoke m's keys.
func (s *SignIns) oversees(actor, m *people.Member) bool {
	return m != nil && (actor.ID == m.ID || actor.Administers() || s.Directory.MayManage(actor, m))
}
