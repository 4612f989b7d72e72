package mywork

import (
	"slices"

	"deskhand/app/core/people"
	"deskhand/app/core/project"
)

func (s *Items) member(id string) *people.Member { return s.Access.Directory.Members.ByID(id) }
func (s *Items) team(it *Item) *people.Team      { return s.Access.Directory.Teams.ByID(it.Team) }

// barrier is the item's project while that is confidential, or nil.
func (s *Items) barrier(it *Item) *project.Project {
	if p := s.Access.Projects.ByID(it.Project); p != nil && p.Confidential {
		return p
	}
	return nil
}

func (s *Items) admits(m *people.Member, it *Item) bool {
	p := s.barrier(it)
	return m.Present() && (p == nil || p.Has(m.ID))
}

// Sees reports whether a member may know of an item and its status.
func (s *Items) Sees(m *people.Member, it *Item) bool {
	return s.admits(m, it) && (m.ID == it.Requester || slices.Contains(it.Readers, m.ID) || s.inside(m, it))
}

// inside tells those on the side of the work from those who only wait for it, and are not shown drafts.
func (s *Items) inside(m *people.Member, it *Item) bool {
	if it.Team == "" {
		return m.ID == it.Assignee || m.ID == it.Requester
	}
	return m.ID == it.Assignee || s.SeesTeam(m, it.Team)
}

// SeesTeam reports whether a member sees a team's items.
func (s *Items) SeesTeam(m *people.Member, team string) bool {
	return s.Works(m, team) || s.Access.Directory.Holds(m, people.See)
}

// ReadsRequest reports whether a member may read an item's title, body and given files.
func (s *Items) ReadsRequest(m *people.Member, it *Item) bool {
	return s.Sees(m, it) && s.Access.ReadsLabel(m, it.asked)
}

// Reads reports whether a member may read its result, history and other files too.
func (s *Items) Reads(m *people.Member, it *Item) bool {
	return s.Sees(m, it) && s.Access.ReadsLabel(m, it.Label)
}

// Works reports whether a member may take up a team's items.
func (s *Items) Works(m *people.Member, team string) bool {
	return m.Present() && team != "" && (s.Access.Directory.Teams.ByID(team).Has(m.ID) || s.Access.Directory.Holds(m, people.Change))
}

// CanTake reports whether an item could be given to a member. A queue's items stay in its team.
func (s *Items) CanTake(m *people.Member, it *Item) bool {
	return s.admits(m, it) && s.Access.ReadsLabel(m, it.Label) && (it.Queue == "" || s.Works(m, it.Team))
}

func (s *Items) manages(m *people.Member, it *Item) bool {
	if it.Team == "" {
		return m.ID == it.Requester
	}
	return s.team(it).MaintainedBy(m.ID) || s.Access.Directory.Holds(m, people.Change)
}

// approves holds the rule that nobody approves their own evidence.
func (s *Items) approves(m *people.Member, it *Item) bool {
	return s.Reads(m, it) && s.manages(m, it) && !slices.Contains(it.Workers, m.ID)
}

// approvers lists those who are asked: the maintainers who may approve or, where none is left, the admins.
func (s *Items) approvers(it *Item) []string {
	asked := []string{it.Requester}
	if team := s.team(it); team != nil {
		asked = slices.Clone(team.Maintainers)
	}
	barred := func(id string) bool { return !s.approves(s.member(id), it) }
	if asked = slices.DeleteFunc(asked, barred); len(asked) > 0 {
		return asked
	}
	return slices.DeleteFunc(s.Access.Directory.Admins(), barred)
}

// may reports whether a member who sees an item has the right to an action, whatever its status.
func (s *Items) may(m *people.Member, it *Item, action string) bool {
	reads, holds, manages := s.Reads(m, it), m.ID == it.Assignee, s.manages(m, it)
	takes := it.Status == Waiting && (manages || s.Works(m, it.Team))
	switch action {
	case Cancel:
		return manages || m.ID == it.Requester && it.Origin.Kind == "queue"
	case Assign:
		return manages || reads && (holds || it.Assignee == "" && s.Works(m, it.Team))
	case Release:
		return (manages || holds) && (it.Team != "" || it.Assignee != it.Requester)
	case Start, Finish, Attach:
		return reads && (holds || takes)
	case Detach:
		return reads && (holds || takes || manages)
	case Approve, Reject:
		return s.approves(m, it)
	case Reopen:
		return reads && (manages || holds && it.Status == Done || m.ID == it.Requester && it.Origin.Kind == "queue" || it.Status == Failed && s.Works(m, it.Team))
	case AskCheck:
		return reads && (holds || manages)
	}
	return reads && (holds || m.ID == it.Requester || slices.Contains(it.Readers, m.ID) || s.Works(m, it.Team))
}

// actions lists what a member can do to an item now.
func (s *Items) actions(m *people.Member, it *Item) (can []string) {
	for _, action := range []string{Start, Finish, Approve, Reject, Assign, Release, Reopen, Cancel, Attach, Detach, Note, AskCheck} {
		if !it.Erased && slices.Contains(from[action], it.Status) && s.may(m, it, action) {
			can = append(can, action)
		}
	}
	return can
}

// audience is who hears that an item changed.
func (s *Items) audience(it *Item) (audience []string) {
	members := append([]string{it.Requester, it.Assignee}, it.Readers...)
	if team := s.team(it); team != nil {
		members = slices.Concat(members, team.Maintainers, team.Developers, team.Members)
	}
	p := s.barrier(it)
	if audience = []string{}; p == nil && it.Team != "" {
		audience = append(audience, string(people.See))
	}
	for _, id := range members {
		if id != "" && (p == nil || p.Has(id)) {
			audience = append(audience, people.Principal(id))
		}
	}
	return audience
}
