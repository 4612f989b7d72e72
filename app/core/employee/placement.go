package employee

import (
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// The reasons why an employee is suspended.
const (
	WorkspaceOff = "workspace_off"
	TeamRevoked  = "team_revoked"
	OwnerRevoked = "owner_revoked"
)

// Suspension says why an employee's place in the organisation lets it do nothing, or is empty.
func (r *Roster) Suspension(e *Employee) string {
	switch w := r.directory.Workspaces.ByID(e.Workspace); {
	case w == nil || w.EmployeesOff:
		return WorkspaceOff
	case e.Access == Team && !w.Grants(e.Team):
		return TeamRevoked
	case e.Access == Private && !r.directory.Belongs(r.directory.Members.ByID(e.Manager), w):
		return OwnerRevoked
	}
	return ""
}

// CanManage reports whether a member can be an employee's manager: they are in its team, or may change it anyway.
func (r *Roster) CanManage(member string, e *Employee) bool {
	m := r.directory.Members.ByID(member)
	return m.Present() && (e.Access == Private || r.directory.Teams.ByID(e.Team).Has(member) ||
		r.directory.HoldsIn(m, r.directory.Workspaces.ByID(e.Workspace), people.Change))
}

// Place turns the slugs of a team and a workspace into ids, and fills in the workspace where only one can be meant.
func (r *Roster) Place(e *Employee) {
	if team := r.directory.Teams.Find(e.Team); team != nil {
		e.Team = team.ID
	}
	if w := r.directory.Workspaces.Find(e.Workspace); w != nil {
		e.Workspace = w.ID
	}
	if e.Workspace != "" || e.Deleted {
		return
	}
	possible := r.directory.Workspaces.All()
	if len(possible) > 1 {
		possible = slices.DeleteFunc(possible, func(w *people.Workspace) bool { return !w.Grants(e.Team) })
	}
	if len(possible) == 1 {
		e.Workspace = possible[0].ID
	}
}

func (r *Roster) checkOpening(e *Employee) error {
	granted := slices.ContainsFunc(r.directory.Workspaces.All(), func(w *people.Workspace) bool { return w.Grants(e.Team) })
	if e.Access == Team && !granted {
		return fault.Invalid("team", "has access to no workspace; a workspace admin can grant it")
	}
	if r.directory.Workspaces.ByID(e.Workspace) == nil {
		return fault.Invalid("workspace", "name one of the site's workspaces")
	}
	switch r.Suspension(e) {
	case WorkspaceOff:
		return fault.Invalid("workspace", "has digital employees turned off")
	case TeamRevoked:
		return fault.Invalid("team", "has no access to the workspace; a workspace admin can grant it")
	}
	return nil
}

// keepPlaces refuses to delete a team or a workspace from under its employees.
func (r *Roster) keepPlaces() {
	taken := func(id string) bool {
		return slices.ContainsFunc(r.All(), func(e *Employee) bool { return e.Exists() && (e.Team == id || e.Workspace == id) })
	}
	r.directory.Teams.Vet(func(c config.Change[people.Team]) error {
		if c.New == nil && taken(c.Old.ID) {
			return fault.Conflict("This team has employees. Delete them first.")
		}
		return nil
	})
	r.directory.Workspaces.Vet(func(c config.Change[people.Workspace]) error {
		if c.New == nil && taken(c.Old.ID) {
			return fault.Conflict("This workspace has employees, perhaps private ones. They must be deleted first; until then you can turn them off.")
		}
		return nil
	})
}
