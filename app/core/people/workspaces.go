package people

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/portable"
)

// Workspace is a part of the organisation with employees of its own. A site starts with one.
type Workspace struct {
	config.Meta
	Slug          string   `json:"slug" readOnly:"true" pattern:"^[a-z0-9][a-z0-9_-]{0,63}$" patternDescription:"up to 64 small letters, digits and hyphens"`
	Name          string   `json:"name" maxLength:"200"`
	EmployeesOff  bool     `json:"employees_off" doc:"Its employees are suspended, and none can be hired"`
	Everyone      bool     `json:"everyone" doc:"Every member is a collaborator"`
	Admins        []string `json:"admins" doc:"Member ids. They hold see, use, change and delete in this workspace"`
	Collaborators []string `json:"collaborators" doc:"Member ids"`
	Teams         []string `json:"teams" doc:"The teams that are granted this workspace, whose members are collaborators. Slugs are accepted too"`
}

// Grants reports whether a team has access to the workspace. A nil workspace grants nothing.
func (w *Workspace) Grants(team string) bool { return w != nil && slices.Contains(w.Teams, team) }

// AdministeredBy reports whether a member is named as one of the workspace's admins.
func (w *Workspace) AdministeredBy(member string) bool {
	return w != nil && slices.Contains(w.Admins, member)
}

// HoldsIn reports whether a member has rights over the employees of a workspace's teams.
func (d *Directory) HoldsIn(m *Member, w *Workspace, rights ...Right) bool {
	return d.Holds(m, rights...) || m.Present() && w.AdministeredBy(m.ID)
}

// Belongs reports whether a member has access to a workspace.
func (d *Directory) Belongs(m *Member, w *Workspace) bool {
	return m.Present() && w != nil && (w.Everyone || slices.Contains(w.Collaborators, m.ID) ||
		slices.ContainsFunc(OverEmployees, func(right Right) bool { return d.HoldsIn(m, w, right) }) ||
		slices.ContainsFunc(w.Teams, func(team string) bool { return d.Teams.ByID(team).Has(m.ID) }))
}

// Runs reports whether a member may say who has access to a workspace.
func (d *Directory) Runs(m *Member, w *Workspace) bool {
	return m.Administers() || m.Present() && w.AdministeredBy(m.ID)
}

func (d *Directory) workspaceKind() config.Kind[Workspace] {
	return config.Kind[Workspace]{
		Export: func(w *Workspace) portable.Item {
			return portable.Pick(w, "name", "employees_off", "everyone").With("teams", d.Teams.Keys(w.Teams...))
		},
		Collection: "workspaces", Noun: "workspace", KeyField: "slug", Check: d.checkWorkspace,
		Defaults: func(w *Workspace) {
			w.Name = cmp.Or(strings.TrimSpace(w.Name), w.Slug)
			w.Admins, w.Collaborators, w.Teams = d.Members.IDs(w.Admins), d.Members.IDs(w.Collaborators), d.Teams.IDs(w.Teams)
		},
		Summary: func(w *Workspace) string {
			return fmt.Sprintf("employees_off=%t everyone=%t admins=%v collaborators=%v teams=%v", w.EmployeesOff, w.Everyone, w.Admins, w.Collaborators, w.Teams)
		},
	}
}

func (d *Directory) checkWorkspace(c config.Change[Workspace]) error {
	actor := d.Members.ByID(c.Actor)
	switch {
	case c.New == nil && len(d.Workspaces.All()) == 1:
		return fault.Conflict("A site keeps at least one workspace.")
	case IsSystem(c.Actor) || actor.Administers():
		return nil
	case c.Old == nil || c.New == nil || c.Old.EmployeesOff != c.New.EmployeesOff:
		return fault.Forbidden("Only the site's admins add and delete workspaces, and turn their employees on or off.")
	case !d.Runs(actor, c.Old):
		return fault.Forbidden("Only a workspace's admins, and the site's, change it.")
	}
	return nil
}

// grantOnlyWorkspace spares a one-workspace site the idea of grants.
func (d *Directory) grantOnlyWorkspace(c config.Change[Team]) error {
	all := d.Workspaces.All()
	if c.Old != nil || len(all) != 1 {
		return nil
	}
	_, err := d.Workspaces.SaveIn(c.Tx, config.Edit[Workspace]{Key: all[0].Slug, Apply: func(w *Workspace) error {
		w.Teams = append(w.Teams, c.New.ID)
		return nil
	}})
	return err
}
