package people

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
)

// Right is something that a member may do across the site.
type Right string

// The rights. The first four are over every team's employees, and never over a private one.
const (
	See          Right = "see"
	Use          Right = "use"
	Change       Right = "change"
	Delete       Right = "delete"
	ManagePeople Right = "manage_people"
	Audit        Right = "audit"
	Configure    Right = "configure"
)

// OverEmployees are the rights that an operator holds everywhere, and a workspace's admin in that workspace.
var OverEmployees = []Right{See, Use, Change, Delete}

var everyRight = append(slices.Clone(OverEmployees), ManagePeople, Audit, Configure)

// Rights lists what a built-in role gives.
func (r Role) Rights() []Right { return builtIn[r] }

var builtIn = map[Role][]Right{
	Owner: everyRight, Admin: everyRight, Operator: OverEmployees, Auditor: {See, Audit}, PeopleAdmin: {ManagePeople},
}

// CustomRole is rights that members hold on top of their built-in role.
type CustomRole struct {
	config.Meta
	Slug   string  `json:"slug" readOnly:"true" pattern:"^[a-z0-9][a-z0-9_-]{0,63}$" patternDescription:"up to 64 small letters, digits and hyphens"`
	Name   string  `json:"name" maxLength:"200"`
	Rights []Right `json:"rights" enum:"see,use,change,delete,manage_people,audit"`
}

func (d *Directory) roleKind() config.Kind[CustomRole] {
	return config.Kind[CustomRole]{
		Collection: "roles", Noun: "role", KeyField: "slug", Export: config.Exporting[CustomRole]("name", "rights"),
		Defaults: func(r *CustomRole) { r.Name = cmp.Or(strings.TrimSpace(r.Name), r.Slug) },
		Summary:  func(r *CustomRole) string { return fmt.Sprintf("rights=%v", r.Rights) },
		Check: func(c config.Change[CustomRole]) error {
			for _, role := range []*CustomRole{c.Old, c.New} {
				if role != nil && !d.Holds(d.Members.ByID(c.Actor), role.Rights...) {
					return fault.Forbidden("This role has a right that you do not hold, so you cannot make or change it.")
				}
			}
			return nil
		},
	}
}

// Holds reports whether a member is active and has all of the rights.
func (d *Directory) Holds(m *Member, rights ...Right) bool {
	return m.Present() && !slices.ContainsFunc(rights, func(right Right) bool { return !d.grants(m, right) })
}

func (d *Directory) grants(m *Member, right Right) bool {
	return slices.Contains(m.Role.Rights(), right) || slices.ContainsFunc(m.Roles, func(id string) bool {
		role := d.Roles.ByID(id)
		return role != nil && slices.Contains(role.Rights, right)
	})
}

// Rights lists what a member's roles give, or would give if the member were active.
func (d *Directory) Rights(m *Member) []Right {
	return slices.DeleteFunc(slices.Clone(everyRight), func(right Right) bool { return !d.grants(m, right) })
}

// MayManage reports whether actor may make, change or let in a member such as m:
// actor manages people and holds all that m does. Only an owner manages an owner.
func (d *Directory) MayManage(actor, m *Member) bool {
	return d.Holds(actor, append(d.Rights(m), ManagePeople)...) && (m.Role != Owner || actor.Is(Owner))
}
