// Package people holds the site's members, their roles, teams and workspaces.
package people

import (
	"slices"
	"strings"

	"deskhand/app/core/config"
)

// Role is what a member may do across the site.
type Role string

// The roles.
const (
	Owner       Role = "owner"
	Admin       Role = "admin"
	Operator    Role = "operator"
	Auditor     Role = "auditor"
	PeopleAdmin Role = "people_admin"
	Ordinary    Role = "member"
)

// The company directories. Each is both an origin of members and the actor of its own changes.
const (
	LDAP = "ldap"
	SCIM = "scim"
)

// IsSystem reports whether a change is made by Deskhand or a directory, whose rights are not a member's.
func IsSystem(actor string) bool { return actor == "" || actor == LDAP || actor == SCIM }

// Member is a person who signs in.
type Member struct {
	config.Meta
	Email     string   `json:"email" maxLength:"255"`
	Name      string   `json:"name" minLength:"1" maxLength:"200"`
	Role      Role     `json:"role" enum:"owner,admin,operator,auditor,people_admin,member"`
	Roles     []string `json:"custom_roles" maxItems:"100" doc:"Ids of the custom roles that add to the role. Slugs are accepted too"`
	Active    bool     `json:"active"`
	Origin    string   `json:"origin" enum:",ldap,scim" doc:"The company directory that keeps this member. Empty for a local one"`
	Language  string   `json:"language" enum:",en,pt-BR" doc:"Empty means the site's"`
	Deputy    string   `json:"deputy" doc:"Id of the member who may decide in this one's place while they are away"`
	AwayUntil string   `json:"away_until" doc:"The last day away, as YYYY-MM-DD in the site's time zone"`

	// grant is set only on a service account.
	grant *Grant
}

// Is reports whether the member is active and has one of the roles. A nil member has none.
func (m *Member) Is(roles ...Role) bool { return m.Present() && slices.Contains(roles, m.Role) }

// Present reports whether the member exists and is active.
func (m *Member) Present() bool { return m != nil && m.Active }

// Administers reports whether the member is an active owner or admin.
func (m *Member) Administers() bool { return m.Is(Owner, Admin) }

// SameAbsence reports whether two versions of a member have the same deputy and days away.
func (m *Member) SameAbsence(other *Member) bool {
	return m.Deputy == other.Deputy && m.AwayUntil == other.AwayUntil
}

// StandInDomain ends the address of a directory's member who has none. Nobody can own a name under .invalid.
const StandInDomain = "@directory.invalid"

// Mailable reports whether the member is active, and has an address that is no stand-in.
func (m *Member) Mailable() bool { return m.Present() && !strings.HasSuffix(m.Email, StandInDomain) }

// Directory finds members, roles, teams and workspaces.
type Directory struct {
	Members    *config.Set[Member]
	Roles      *config.Set[CustomRole]
	Teams      *config.Set[Team]
	Workspaces *config.Set[Workspace]
	// Groups names the groups that the company's directory has a member in. It is set while wiring.
	Groups func(member string) []string
	// GrantOf gives what an employee's service account holds. It is set while wiring.
	GrantOf func(employee string) *Grant

	bars []func(*Member) error
}

// Load binds the directory.
func Load(base config.Base) (d *Directory, err error) {
	d = &Directory{}
	if d.Roles, err = config.Bind(base, d.roleKind()); err != nil {
		return nil, err
	}
	d.Members, err = config.Bind(base, config.Kind[Member]{
		Collection: "users", Noun: "member", KeyField: "email", Renames: true,
		Defaults: d.memberDefaults, Check: d.checkMember, Summary: memberSummary,
	})
	if err != nil {
		return nil, err
	}
	d.Members.Follow(mirrorSuperuser)
	d.Teams, err = config.Bind(base, config.Kind[Team]{
		Collection: "teams", Noun: "team", KeyField: "slug", Defaults: teamDefaults, Summary: teamSummary, Difference: teamDifference,
		Export: config.Exporting[Team]("name"),
	})
	if err != nil {
		return nil, err
	}
	d.Teams.Follow(d.grantOnlyWorkspace)
	d.Workspaces, err = config.Bind(base, d.workspaceKind())
	return d, err
}

// NormalEmail is the spelling that an address is stored and looked up in.
func NormalEmail(address string) string { return strings.ToLower(strings.TrimSpace(address)) }

// Find returns the member with this id or e-mail address, or nil.
func (d *Directory) Find(idOrEmail string) *Member { return d.Members.Find(NormalEmail(idOrEmail)) }

// Admins returns the ids of the active owners and admins.
func (d *Directory) Admins() (ids []string) {
	for _, m := range d.Members.All() {
		if m.Administers() {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// Principal names one member in an audience.
func Principal(id string) string { return "member/" + id }
