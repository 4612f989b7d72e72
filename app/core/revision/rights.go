package revision

import (
	"fmt"
	"slices"

	"deskhand/app/core/audit"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
)

// Head is what the API says of any item. A feature's view embeds it beside the latest content.
type Head struct {
	ID       string `json:"id" readOnly:"true"`
	Name     string `json:"name" readOnly:"true"`
	Team     string `json:"team" doc:"The slug or id of the team that looks after it. With none, the admins do"`
	Version  string `json:"version" readOnly:"true" doc:"Send it as If-Match to refuse an edit when somebody else was first"`
	Revision Status `json:"revision" readOnly:"true"`
}

// Status is where an item stands, and what the caller can do about it.
type Status struct {
	State       State `json:"state" enum:"draft,approved,retired" doc:"Of the latest version"`
	FromHub     bool  `json:"from_hub"`
	Latest      Mark  `json:"latest"`
	Serving     *Mark `json:"serving,omitempty" doc:"The version in use, if one is"`
	CanEdit     bool  `json:"can_edit"`
	CanMaintain bool  `json:"can_maintain" doc:"May retire and delete it"`
	CanApprove  bool  `json:"can_approve" doc:"It is a draft, and the caller may approve it once it is ready"`
}

// Head describes an item to a member.
func (s *Shelf[T]) Head(m *people.Member, item *Item[T]) Head {
	status := Status{State: item.State, FromHub: item.FromHub, Latest: item.Latest.Mark}
	if item.Serving != nil {
		status.Serving = &item.Serving.Mark
	}
	if !item.FromHub {
		status.CanEdit, status.CanMaintain = s.Develops(m, item.Team), s.maintains(m, item.Team)
		status.CanApprove = status.CanMaintain && item.State == Draft && !s.barred(m, item)
	}
	return Head{ID: item.ID, Name: item.Name, Team: s.TeamOf(item), Version: item.version(), Revision: status}
}

// TeamOf gives the id of an item's team, or nothing once that team is deleted.
func (s *Shelf[T]) TeamOf(item *Item[T]) string {
	if s.services.Directory.Teams.ByID(item.Team) == nil {
		return ""
	}
	return item.Team
}

// version leaves the state out, so that an approval does not refuse an edit that was under way.
func (item *Item[T]) version() string {
	return audit.Digest(item.Latest.Digest, portable.Encode(item.Team))[:16]
}

func (item *Item[T]) detail() string {
	return fmt.Sprintf("version=%d team=%s editors=%v", item.Latest.Number, item.Team, item.Latest.Editors)
}

// Develops reports whether a member may draft for a team.
func (s *Shelf[T]) Develops(m *people.Member, team string) bool {
	t := s.services.Directory.Teams.ByID(team)
	return s.maintains(m, team) || m.Present() && t != nil && slices.Contains(t.Developers, m.ID)
}

func (s *Shelf[T]) maintains(m *people.Member, team string) bool {
	return m.Administers() || m.Present() && s.services.Directory.Teams.ByID(team).MaintainedBy(m.ID)
}

func (s *Shelf[T]) barred(m *people.Member, item *Item[T]) bool {
	return s.FourEyes && slices.Contains(item.Latest.Editors, m.ID)
}
