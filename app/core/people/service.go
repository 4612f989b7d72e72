package people

import (
	"slices"
	"strings"
)

// Grant is what an employee's service account holds.
type Grant struct {
	Role   Role     `json:"role" enum:"admin,operator,auditor,people_admin,member" doc:"member by default"`
	Roles  []string `json:"custom_roles" maxItems:"100" doc:"Ids or slugs"`
	Teams  []string `json:"teams" maxItems:"1000" doc:"Ids or slugs"`
	Groups []string `json:"groups" maxItems:"1000" doc:"Groups of the company's directory, as documents' permissions name them"`
}

const accountPrefix = "account:"

// AccountOf is the id of an employee's service account.
func AccountOf(employee string) string { return accountPrefix + employee }

// IsAccount reports whether an id is a service account's. No member has such an id, so whatever looks members up,
// to sign them in, count their votes, mail them or list them, finds nobody.
func IsAccount(id string) bool { return strings.HasPrefix(id, accountPrefix) }

// Acting returns whoever's access a task works with: a member, or a service account in a member's shape.
func (d *Directory) Acting(id string) *Member {
	if employee, ok := strings.CutPrefix(id, accountPrefix); ok {
		return d.GrantOf(employee).holder(id)
	}
	return d.Members.ByID(id)
}

func (g *Grant) holder(id string) *Member {
	m := &Member{Role: g.Role, Roles: g.Roles, Active: true, grant: g}
	m.ID = id
	return m
}

// InTeam reports whether a member or a service account is in a team.
func (d *Directory) InTeam(m *Member, team string) bool {
	if m.grant != nil {
		return slices.Contains(m.grant.Teams, team)
	}
	return d.Teams.ByID(team).Has(m.ID)
}

// GroupsOf names the directory's groups that a member or a service account is in.
func (d *Directory) GroupsOf(m *Member) []string {
	if m.grant != nil {
		return m.grant.Groups
	}
	return d.Groups(m.ID)
}

// Covers reports whether a member holds all that a grant gives. An admin can join any team, but no group of the directory.
func (d *Directory) Covers(m *Member, g *Grant) bool {
	return d.Holds(m, d.Rights(g.holder(""))...) &&
		(m.Administers() || !slices.ContainsFunc(g.Teams, func(team string) bool { return d.Teams.ByID(team) != nil && !d.InTeam(m, team) })) &&
		!slices.ContainsFunc(g.Groups, func(group string) bool { return !slices.Contains(d.GroupsOf(m), group) })
}
