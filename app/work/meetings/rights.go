package meetings

import (
	"cmp"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// sees holds for its attendees and, if it has a team, for that team and whoever sees all teams' work.
// A confidential project, and the label of a task that made it, narrow that.
func (s *Meetings) sees(m *people.Member, r *record) bool {
	d, p := s.Access.Directory, s.Access.Projects.ByID(r.Project)
	return m.Present() && (p == nil || !p.Confidential || p.Has(m.ID)) && s.Access.ReadsLabel(m, label.Label{Sources: r.Sources}) &&
		(slices.Contains(r.Members, m.ID) || r.Team != "" && (d.Teams.ByID(r.Team).Has(m.ID) || d.Holds(m, people.See)))
}

// manages passes to the attendees once the organizer can no longer see the meeting.
func (s *Meetings) manages(m *people.Member, r *record) bool {
	d := s.Access.Directory
	return s.sees(m, r) && (m.ID == r.Organizer || r.Team != "" && (d.Teams.ByID(r.Team).MaintainedBy(m.ID) || d.Holds(m, people.Change)) ||
		slices.Contains(r.Members, m.ID) && !s.sees(s.member(r.Organizer), r))
}

// takesPart is what it takes to send a transcript or ask for a briefing.
func (s *Meetings) takesPart(m *people.Member, r *record) bool {
	return !r.Deleted && (s.manages(m, r) || s.sees(m, r) && slices.Contains(r.Members, m.ID))
}

// viewers lists those who see it, other than by a role.
func (s *Meetings) viewers(r *record) []string {
	ids := slices.Clone(r.Members)
	if team := s.Access.Directory.Teams.ByID(r.Team); team != nil {
		ids = slices.Concat(ids, team.Maintainers, team.Developers, team.Members)
	}
	return slices.DeleteFunc(ids, func(id string) bool { return !s.sees(s.member(id), r) })
}

// isOpenToRoles reports whether everybody who sees all teams' work sees it.
func (s *Meetings) isOpenToRoles(r *record) bool {
	p := s.Access.Projects.ByID(r.Project)
	return r.Team != "" && len(r.Sources) == 0 && (p == nil || !p.Confidential)
}

func (s *Meetings) audience(r *record) []string {
	audience := []string{}
	if s.isOpenToRoles(r) {
		audience = append(audience, string(people.See))
	}
	for _, id := range s.viewers(r) {
		audience = append(audience, people.Principal(id))
	}
	return audience
}

func (s *Meetings) seen(q store.Querier, m *people.Member, id any) (*record, error) {
	r, err := load(q, id)
	if r == nil || !s.sees(m, r) {
		return nil, cmp.Or(err, fault.NotFound(noun))
	}
	return r, nil
}

func (s *Meetings) managed(q store.Querier, m *people.Member, id store.ID) (*record, error) {
	r, err := s.seen(q, m, id)
	if err == nil && !s.manages(m, r) {
		return nil, fault.Forbidden("A meeting is changed by its organizer and, if it has a team, by that team's maintainers and admins.")
	}
	return r, err
}

// label is that of whatever holds a meeting's words. Its tasks go to an employee whose whole team sees them,
// so the meeting counts as a restricted source that only its own readers have.
func (r *record) label() label.Label {
	readers := &label.Readers{Members: r.Members}
	if r.Team != "" {
		readers.Teams = []string{r.Team}
	}
	return label.Label{Level: r.Level, Sources: r.Sources}.Join(label.Label{Sources: []label.Source{{Host: r.subject(), Readers: readers}}})
}

// without takes one meeting out of a label's sources.
func without(l label.Label, r *record) label.Label {
	l.Sources = slices.DeleteFunc(slices.Clone(l.Sources), func(source label.Source) bool { return source.Host == r.subject() })
	return l
}

// reads reports whether somebody who sees a meeting may read what one of its tasks made.
// A meeting among the sources counts by who sees it now, so that a person who is added later can catch up.
func (s *Meetings) reads(q store.Querier, m *people.Member, t *task.Task) bool {
	return s.Access.Reads(m, &t.Scope) || s.Access.Admits(m.ID, &t.Scope) && !slices.ContainsFunc(t.Sources, func(source label.Source) bool {
		if s.Access.ReadsLabel(m, label.Label{Sources: []label.Source{source}}) {
			return false
		}
		id, isMeeting := strings.CutPrefix(source.Host, noun+"/")
		_, err := s.seen(q, m, id)
		return !isMeeting || err != nil
	})
}

func (s *Meetings) titleFor(m *people.Member, id string) (string, error) {
	r, err := load(s.DB, id)
	if r == nil || !s.sees(m, r) {
		return "", err
	}
	return r.Title, nil
}
