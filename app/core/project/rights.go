package project

import (
	"cmp"
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// Overseers is the principal of those who [Projects.Oversees].
const Overseers = "overseers"

// Oversees reports whether a member knows which confidential projects there are, and may open emergency access to one.
func (s *Projects) Oversees(m *people.Member) bool {
	return s.directory.Holds(m, people.See, people.Audit)
}

// Shows reports whether a member may read a project's name, team, budget and spending.
func (s *Projects) Shows(m *people.Member, p *Project) bool {
	switch {
	case !m.Present() || p == nil:
		return false
	case p.Confidential:
		return p.Has(m.ID) || !s.EmergencyUntil(m, p.ID).IsZero()
	}
	return s.Takes(m, p) || s.Manages(m, p) || s.directory.Holds(m, people.See)
}

// Knows reports whether a member may know that a project exists, and who is in it.
func (s *Projects) Knows(m *people.Member, p *Project) bool {
	return s.Shows(m, p) || m.Present() && p != nil && (s.Oversees(m) || p.Owner == m.ID || slices.Contains(p.Members, m.ID))
}

// Takes reports whether a member may put tasks in a project.
func (s *Projects) Takes(m *people.Member, p *Project) bool {
	return m.Present() && p != nil &&
		(p.Has(m.ID) || !p.Confidential && (s.directory.Teams.ByID(p.Team).Has(m.ID) || s.directory.Holds(m, people.Use)))
}

// Starts reports whether a member may make a project for a team or, when team is empty, for none.
func (s *Projects) Starts(m *people.Member, team string) bool {
	return s.directory.Holds(m, people.Change) || m.Present() && s.directory.Teams.ByID(team).MaintainedBy(m.ID)
}

// ErrCannotStart answers whoever [Projects.Starts] does not hold for.
var ErrCannotStart = fault.Forbidden("A project is made by its team's maintainers, admins and operators, and changed by them or its owner.")

// Manages reports whether a member may change a project. No role gives that over a confidential one:
// it is its owner's, and any member's while the owner is out of it.
func (s *Projects) Manages(m *people.Member, p *Project) bool {
	if !p.Confidential {
		return m.Present() && m.ID == p.Owner || s.Starts(m, p.Team)
	}
	return s.isIn(m, p) && (m.ID == p.Owner || !s.isIn(s.directory.Members.ByID(p.Owner), p))
}

func (s *Projects) isIn(m *people.Member, p *Project) bool { return m.Present() && p.Has(m.ID) }

// Keepers lists the ids of those who must hear what befalls a project: its owner, and the members who manage it in the owner's place.
func (s *Projects) Keepers(p *Project) []string {
	return append(slices.DeleteFunc(slices.Clone(p.Members), func(id string) bool {
		return !p.Confidential || !s.Manages(s.directory.Members.ByID(id), p)
	}), p.Owner)
}

// PrincipalsOf lists the projects whose tasks a member reads now.
func (s *Projects) PrincipalsOf(m *people.Member) (principals []string) {
	for _, p := range s.Where(func(p *Project) bool { return p.Has(m.ID) }) {
		principals = append(principals, Principal(p.ID))
	}
	if !s.Oversees(m) {
		return principals
	}
	for id := range s.emergencies.of(m.ID) {
		if !s.EmergencyUntil(m, id).IsZero() {
			principals = append(principals, Principal(id))
		}
	}
	return append(principals, Overseers)
}

func (s *Projects) check(c config.Change[Project]) error {
	if people.IsSystem(c.Actor) {
		return nil
	}
	actor := s.directory.Members.ByID(c.Actor)
	if c.New == nil {
		return s.checkDeletion(c, actor)
	}
	if err := s.checkRights(actor, c.Old, c.New); err != nil {
		return err
	}
	old, p := cmp.Or(c.Old, &Project{}), c.New
	stranger := func(id string) bool {
		return !slices.Contains(old.Members, id) && !s.directory.Members.ByID(id).Present()
	}
	regrouped := p.Confidential != old.Confidential || !slices.Equal(p.Members, old.Members)
	switch {
	case p.Team != old.Team && p.Team != "" && s.directory.Teams.ByID(p.Team) == nil:
		return fault.Invalid("team", "name one of the site's teams")
	case (c.Old == nil || p.Team != old.Team) && !s.Starts(actor, p.Team):
		return ErrCannotStart
	case p.Owner != old.Owner && !s.directory.Members.ByID(p.Owner).Present(), p.Owner == "":
		return fault.Invalid("owner", "must be an active member")
	case slices.ContainsFunc(p.Members, stranger):
		return fault.Invalid("members", "%.80q is not an active member", p.Members[slices.IndexFunc(p.Members, stranger)])
	case slices.ContainsFunc(p.Unconfirmed, func(id string) bool { return !slices.Contains(old.Unconfirmed, id) }):
		return fault.Invalid("unconfirmed", "people can only be taken off this list")
	case p.Confidential && regrouped && !slices.ContainsFunc(p.Members, func(id string) bool { return s.isIn(s.directory.Members.ByID(id), p) }):
		return fault.Invalid("members", "a confidential project needs an active member, or nobody could ever change it again")
	}
	return nil
}

func (s *Projects) checkRights(actor *people.Member, old, p *Project) error {
	lowered := old != nil && old.Level.Above(p.Level)
	switch {
	case p.LegalHold != old.Held() && !actor.Administers():
		return fault.Forbidden("Only an admin sets or lifts a legal hold.")
	case lowered && !actor.Administers():
		return fault.Forbidden("Only an admin lowers a classification.")
	case old == nil || s.Manages(actor, old):
		return nil
	}
	rest := *p
	if rest.LegalHold = old.LegalHold; lowered && old.Has(actor.ID) {
		rest.Level = old.Level
	}
	if config.Stamp(&rest, old.ID); rest.Version == old.Version && actor.Administers() {
		return nil
	}
	return unmanaged(old)
}

func unmanaged(p *Project) error {
	if p.Confidential {
		return fault.Forbidden("A confidential project is changed only from inside: by its owner, or by any member while the owner is not one.")
	}
	return fault.Forbidden("A project is changed by its owner, its team's maintainers, admins and operators.")
}

func (s *Projects) checkDeletion(c config.Change[Project], actor *people.Member) error {
	switch used, err := hasTasks(c.Tx, c.Old.ID); {
	case err != nil:
		return err
	case !s.Manages(actor, c.Old):
		return unmanaged(c.Old)
	case used || c.Old.LegalHold:
		return fault.Conflict("A project that has tasks, or is under legal hold, cannot be deleted.")
	}
	return nil
}
