package employee

import (
	"cmp"
	_ "embed"
	"encoding/json/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/store"
)

// Draft is what a starting role gives a new employee, for its hirer to edit.
type Draft struct {
	Role         string   `json:"role" pattern:"^[a-z0-9][a-z0-9_-]{0,63}$" patternDescription:"up to 64 small letters, digits and hyphens"`
	Name         string   `json:"name" minLength:"1" maxLength:"100"`
	Description  string   `json:"description" maxLength:"500"`
	Instructions string   `json:"instructions" maxLength:"50000"`
	Groups       []string `json:"groups" maxItems:"100" doc:"The tool groups that it starts with"`
	Starters     []string `json:"starters" maxItems:"10"`
}

// StartingRole is a role that can be hired for.
type StartingRole struct {
	Draft
	Origin string `json:"origin" enum:"built_in,site,hub"`
}

// SiteRole is a starting role that the site's admins made.
type SiteRole struct {
	config.Meta
	Draft
}

func (d *Draft) tidy() {
	d.Name = strings.TrimSpace(d.Name)
	d.Groups = slices.Compact(slices.Sorted(slices.Values(d.Groups)))
	d.Starters = slices.DeleteFunc(slices.Clone(d.Starters), func(text string) bool { return strings.TrimSpace(text) == "" })
}

func (d *Draft) check() error {
	if slices.ContainsFunc(d.Starters, func(text string) bool { return utf8.RuneCountInString(text) > longestStarter }) {
		return fault.Invalid("starters", "each can be at most %d characters long", longestStarter)
	}
	return nil
}

//go:embed starting_roles.json
var builtInJSON []byte

var builtIn = sync.OnceValue(func() (byLanguage map[string][]Draft) {
	if err := json.Unmarshal(builtInJSON, &byLanguage); err != nil {
		panic(err)
	}
	return byLanguage
})

const roleNoun = "starting_role"

// StartingRoles holds the site's own roles, and the hub's beside them.
type StartingRoles struct {
	*config.Set[SiteRole]
	events *live.Hub
	hub    atomic.Pointer[HubRoles]
}

// LoadStartingRoles binds the roles, and holds new employees to them.
func LoadStartingRoles(base config.Base, roster *Roster) (*StartingRoles, error) {
	r := &StartingRoles{events: base.Hub}
	fromHub, err := store.One(base.DB, func(h *HubRoles) []any { return []any{store.JSON{To: h}} }, `SELECT roles FROM hub_starting_roles`)
	if err != nil {
		return nil, err
	}
	r.hub.Store(cmp.Or(fromHub, &HubRoles{}))
	r.Set, err = config.Bind(base, config.Kind[SiteRole]{
		Collection: RolesKind, Noun: roleNoun, KeyField: "role", Check: r.check,
		Defaults: func(role *SiteRole) { role.tidy() },
		Summary:  func(role *SiteRole) string { return "role=" + role.Role },
	})
	if err != nil {
		return nil, err
	}
	roster.Vet(func(c config.Change[Employee]) error {
		if c.Old == nil && c.New.Role != "" && !slices.ContainsFunc(r.In("en"), func(role StartingRole) bool { return role.Role == c.New.Role }) {
			return fault.Invalid("role", "is not a starting role")
		}
		return nil
	})
	r.share(base.Kinds)
	return r, nil
}

func (r *StartingRoles) check(c config.Change[SiteRole]) error {
	if c.New == nil {
		return nil
	}
	if r.hub.Load().has(c.New.Role) {
		return fault.Forbidden("The hub's policy sets the role %s, so it cannot be changed here. Give yours another name.", c.New.Role)
	}
	return c.New.check()
}

// configured lists the hub's roles, and then those of the site's that have another key.
func (r *StartingRoles) configured() (roles []StartingRole) {
	hub := r.hub.Load()
	for _, draft := range hub.Roles {
		roles = append(roles, StartingRole{draft, "hub"})
	}
	for _, own := range r.All() {
		if !hub.has(own.Role) {
			roles = append(roles, StartingRole{own.Draft, "site"})
		}
	}
	return roles
}

// In lists the roles that can be hired for, with the built-in ones worded in a language. A role takes the place of a built-in one with its key.
func (r *StartingRoles) In(language string) []StartingRole {
	roles := r.configured()
	for _, draft := range builtIn()[language] {
		if !slices.ContainsFunc(roles, func(role StartingRole) bool { return role.Role == draft.Role }) {
			roles = append(roles, StartingRole{draft, "built_in"})
		}
	}
	return roles
}
