package roster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
)

// Mapping says what the people of one group get.
type Mapping struct {
	config.Meta
	Name      string      `json:"name" readOnly:"true" pattern:"^[a-z0-9][a-z0-9_-]{0,63}$" patternDescription:"up to 64 small letters, digits and hyphens"`
	Directory string      `json:"directory" enum:"ldap,scim" doc:"ldap by default"`
	Group     string      `json:"group" maxLength:"1000" doc:"An LDAP group's distinguished name, or a SCIM group's id. A SCIM group's name is accepted too"`
	Role      people.Role `json:"role" enum:"admin,operator,auditor,people_admin,member" doc:"member by default"`
	Roles     []string    `json:"custom_roles" maxItems:"100" doc:"Slugs or ids"`
	Teams     []string    `json:"teams" maxItems:"1000" doc:"Slugs or ids"`
}

func (r *Roster) registerMappings() (err error) {
	r.Mappings, err = config.Bind(r.Base, config.Kind[Mapping]{
		Collection: "group_mappings", Noun: "group_mapping", KeyField: "name", Check: r.checkMapping,
		Export: func(m *Mapping) portable.Item {
			return portable.Pick(m, "directory", "group", "role").With("custom_roles", r.People.Roles.Keys(m.Roles...)).With("teams", r.People.Teams.Keys(m.Teams...))
		},
		Defaults: func(m *Mapping) {
			m.Directory, m.Group, m.Role = cmp.Or(m.Directory, people.LDAP), strings.TrimSpace(m.Group), cmp.Or(m.Role, people.Ordinary)
			m.Roles, m.Teams = r.People.Roles.IDs(m.Roles), r.People.Teams.IDs(m.Teams)
		},
		Summary: func(m *Mapping) string {
			return fmt.Sprintf("directory=%s role=%s custom_roles=%v teams=%v", m.Directory, m.Role, m.Roles, m.Teams)
		},
	})
	if err != nil {
		return err
	}
	r.Mappings.Follow(func(c config.Change[Mapping]) error {
		for _, m := range []*Mapping{c.Old, c.New} {
			if m != nil {
				if err := r.RefreshIn(c.Tx, m.Directory, 0); err != nil {
					return err
				}
			}
		}
		return nil
	})
	api.Resource(r.API, "/api/group-mappings", "group mapping", r.Mappings, people.Configure)
	return nil
}

func (r *Roster) checkMapping(c config.Change[Mapping]) (err error) {
	m := c.New
	if m == nil || people.IsSystem(c.Actor) {
		return nil
	}
	if !r.People.MayManage(r.People.Members.ByID(c.Actor), &people.Member{Role: m.Role, Roles: m.Roles}) {
		return fault.Forbidden("A group can be given only rights that you hold yourself.")
	}
	for _, version := range []*Mapping{c.Old, m} {
		if c.ByKey && version != nil && r.People.ManagesPeople(&people.Member{Role: version.Role, Roles: version.Roles}) {
			return people.ErrPeopleInPerson
		}
	}
	m.Group, err = r.sources[m.Directory].Group(c.Tx, m.Group)
	return err
}

// Mapped returns a directory's mappings, by group.
func (r *Roster) Mapped(origin string) map[string][]*Mapping {
	byGroup := map[string][]*Mapping{}
	for _, m := range r.Mappings.All() {
		if m.Directory == origin {
			byGroup[m.Group] = append(byGroup[m.Group], m)
		}
	}
	return byGroup
}

// grant is what a person's groups give. The role is empty when they give none above member.
type grant struct {
	Role  people.Role `json:"role,omitempty"`
	Roles []string    `json:"custom_roles,omitempty"`
	Teams []string    `json:"teams,omitempty"`
	// Groups are kept, mapped or not, since a document's permissions may name any.
	Groups []string `json:"groups,omitempty"`
	// OwnRole and OwnRoles were given by hand, and are the member's again when the groups' go.
	OwnRole  people.Role `json:"own_role,omitempty"`
	OwnRoles []string    `json:"own_custom_roles,omitempty"`
}

// ranks orders the roles, since a member has only one.
var ranks = []people.Role{people.PeopleAdmin, people.Auditor, people.Operator, people.Admin}

func outranks(a, b people.Role) bool { return slices.Index(ranks, a) > slices.Index(ranks, b) }

func (b *Batch) grantOf(groups, teams []string) grant {
	g := grant{Teams: slices.Clone(teams), Groups: slices.Sorted(slices.Values(groups))}
	for _, group := range groups {
		for _, m := range b.mapped[group] {
			if outranks(m.Role, g.Role) {
				g.Role = m.Role
			}
			g.Roles, g.Teams = append(g.Roles, m.Roles...), append(g.Teams, m.Teams...)
		}
	}
	slices.Sort(g.Roles)
	slices.Sort(g.Teams)
	g.Roles, g.Teams = slices.Compact(g.Roles), slices.Compact(g.Teams)
	return g
}

// replace takes from a member what the last grant gave and this one does not, and leaves what was given by hand.
func (g *grant) replace(last grant, m *people.Member) {
	own := m.Role
	if m.Role == last.Role && !outranks(last.OwnRole, last.Role) {
		own = last.OwnRole // which the groups' role has been covering
	}
	m.Role = cmp.Or(own, people.Ordinary)
	if g.Role != "" {
		g.OwnRole = own
	}
	if outranks(g.Role, own) {
		m.Role = g.Role
	}

	given := func(id string) bool { return slices.Contains(last.Roles, id) && !slices.Contains(last.OwnRoles, id) }
	m.Roles = slices.DeleteFunc(slices.Clone(m.Roles), func(id string) bool { return given(id) && !slices.Contains(g.Roles, id) })
	for _, id := range g.Roles {
		if !slices.Contains(m.Roles, id) {
			m.Roles = append(m.Roles, id)
		} else if !given(id) {
			g.OwnRoles = append(g.OwnRoles, id)
		}
	}
}
