package meetings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/access"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/work/meetings/calendars"
)

// order is the work that an employee is given for a meeting.
type order struct {
	kind, mark string
	requester  *people.Member
	// employee takes the place of the meeting's.
	employee       string
	title, section string
	// more is the label of what it is told beyond the meeting.
	more  label.Label
	begin func(*task.Edit) error
}

var errNoEmployee = fault.Invalid("employee", "name an employee to whom you can give work")

// start gives the order as the requester's task. It waits, like any, while its employee is paused.
func (s *Meetings) start(tx *store.Tx, r *record, o order) (*task.Task, error) {
	worker := s.Access.Employees.Find(cmp.Or(o.employee, r.Employee))
	if !s.Access.May(o.requester, people.Use, worker) || !s.sees(o.requester, r) {
		return nil, errNoEmployee
	}
	state := task.State{
		Scope: access.Scope{Employee: worker.ID, Requester: o.requester.ID, Workspace: worker.Workspace, Team: worker.Team, Label: r.label().Join(o.more)},
		Title: o.title + ": " + r.Title, Brief: task.Brief{Section: o.section},
	}
	if s.Access.Projects.ByID(r.Project) != nil {
		state.Project = r.Project
	}
	if err := s.stopJobs(tx, r, o.requester.ID, o.kind); err != nil {
		return nil, err
	}
	t, err := s.Tasks.Tasks.CreateIn(tx, state, o.begin)
	if err != nil {
		return nil, err
	}
	s.announce(tx, r)
	return t, cmp.Or(tx.Exec(`INSERT INTO meeting_tasks (task, meeting, kind, mark) VALUES (?, ?, ?, ?)`, t.ID, r.id, o.kind, o.mark),
		s.audit(tx, r, audit.Entry{Actor: o.requester.ID, Action: o.kind + "_asked", Detail: "task=" + t.ID.String()}))
}

// facts is a meeting as its employee is told of it. It goes in as data, since a model or another member may have written it.
func (s *Meetings) facts(r *record) string {
	zone, attendees := s.Calendars.Zone(), slices.Clone(r.Attendees)
	for i, address := range attendees {
		if m := s.Access.Directory.Find(address); m != nil {
			attendees[i] = calendars.Choices([]*people.Member{m})[0]
		}
	}
	text := fmt.Sprintf("Meeting: %s\nWhen: %s (%s), %d minutes\nAttendees: %s",
		r.Title, r.Start.In(zone).Format("Monday 2006-01-02 15:04"), zone, r.Minutes, strings.Join(attendees, ", "))
	for _, part := range [][2]string{{"Series: ", r.Series}, {"Agenda:\n", r.Agenda}} {
		if part[1] != "" {
			text += "\n" + part[0] + part[1]
		}
	}
	return text
}

// followTask keeps a meeting's page live, and tells the attendees of a briefing.
func (s *Meetings) followTask(e *task.Edit, entry *task.Entry) error {
	if e.Brief.Section != briefingSection && e.Brief.Section != minutesSection {
		return nil
	}
	r, err := meetingOf(e.Tx, e.Task)
	if r == nil {
		return err
	}
	s.announce(e.Tx, r)
	if entry.Kind != task.Ended || entry.Status != task.Done || e.Brief.Section != briefingSection {
		return nil
	}
	return s.tellReaders(e, r, notify.BriefingReady)
}

// tellReaders leaves out the requester, who hears of the task itself.
func (s *Meetings) tellReaders(e *task.Edit, r *record, kind notify.Kind) error {
	return s.tell(e.Tx, r, kind, slices.DeleteFunc(slices.Clone(r.Members), func(id string) bool {
		return id == e.Requester || !s.member(id).Present() || !s.reads(e.Tx, s.member(id), e.Task)
	})...)
}

func (s *Meetings) tell(tx *store.Tx, r *record, kind notify.Kind, members ...string) error {
	members = slices.DeleteFunc(slices.Clone(members), func(id string) bool { return !s.sees(s.member(id), r) })
	return s.Inbox.Notices.Tell(tx, notify.Notice{Kind: kind, Page: r.page(), At: s.Now()}, members...)
}
