package meetings

import (
	"cmp"
	"reflect"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

func oneLine(text string) string { return norm.NFC.String(strings.Join(strings.Fields(text), " ")) }

// tidy holds a meeting to what is true of any, whoever makes it.
func (s *Meetings) tidy(m *Meeting, host *people.Member) (err error) {
	m.Title, m.Location, m.Series, m.Agenda = oneLine(m.Title), oneLine(m.Location), oneLine(m.Series), strings.TrimSpace(m.Agenda)
	m.Start = m.Start.UTC().Truncate(time.Second)
	if m.Title == "" {
		return fault.Invalid("title", "is needed")
	}
	if m.Start.Year() < 2000 || m.Start.Year() > 2200 {
		return fault.Invalid("starts_at", "expected a time such as 2030-03-04T10:00:00-03:00")
	}
	if m.Attendees, err = s.Calendars.Addresses(m.Attendees, host); err != nil {
		return err
	}
	return config.Validate(m)
}

// check holds a meeting to what its organizer may do. old has no id for a new one.
func (s *Meetings) check(organizer *people.Member, old, m *Meeting) error {
	if err := s.tidy(m, organizer); err != nil {
		return err
	}
	d := s.Access.Directory
	team, worker, p := d.Teams.Find(m.Team), s.Access.Employees.Find(m.Employee), s.Access.Projects.Find(m.Project)
	switch {
	case m.Team != "" && (team == nil || team.ID != old.Team && !team.Has(organizer.ID) && !d.Holds(organizer, people.Change)):
		return fault.Invalid("team", "is not one of your teams")
	case m.Employee != "" && !s.Access.May(organizer, people.Use, worker):
		return fault.Invalid("employee", "name an employee to whom you can give work, or none")
	case old.ID != "" && m.Project != old.Project && (p == nil || p.ID != old.Project):
		return fault.Invalid("project", "is fixed once the meeting is made")
	case old.ID == "" && m.Project != "" && !s.Access.Projects.Takes(organizer, p):
		return fault.Invalid("project", "is not a project in which you can put work")
	case old.Level.Above(m.Level) && !organizer.Administers():
		return fault.Invalid("classification", "only an admin can lower it")
	}
	if team != nil {
		m.Team = team.ID
	}
	if worker != nil {
		m.Employee = worker.ID
	}
	if p != nil {
		m.Project = p.ID
	}
	if err := s.Calendars.ReadyToInvite(); m.Schedule && !old.Schedule && err != nil {
		return fault.Invalid("schedule", "%v", err)
	}
	if m.Schedule && (!old.Schedule || !m.Start.Equal(old.Start)) && s.isOver(m) {
		return fault.Invalid("starts_at", "is past, so nobody can be invited")
	}
	return nil
}

func (s *Meetings) isOver(m *Meeting) bool { return !m.span().End.After(s.Now()) }

func (s *Meetings) create(m *people.Member, edit config.Edit[Meeting]) (r *record, err error) {
	if err := s.DB.Reserve.Room(0); err != nil {
		return nil, err
	}
	chosen, err := edit.On(new(blank()))
	if err != nil {
		return nil, err
	}
	err = s.DB.Write(func(tx *store.Tx) error {
		if r, err = withKey(tx, m.ID, chosen.DedupeKey); r != nil && !s.sees(m, r) {
			return fault.Conflict("This dedupe key is taken.")
		} else if r != nil || err != nil {
			return err
		}
		if r, err = insert(tx, blank()); err != nil {
			return err
		}
		return s.become(tx, r, *chosen, m, m.ID, "created")
	})
	return r, err
}

func (s *Meetings) change(m *people.Member, id store.ID, edit config.Edit[Meeting]) (r *record, err error) {
	err = s.DB.Write(func(tx *store.Tx) error {
		if r, err = s.managed(tx, m, id); err != nil {
			return err
		}
		if r.Deleted {
			return errDeleted
		}
		chosen, err := edit.On(&r.Meeting)
		if err != nil {
			return err
		}
		chosen.Organizer, chosen.DedupeKey = r.Organizer, r.DedupeKey
		if reflect.DeepEqual(*chosen, r.Meeting) && !r.Unbriefed && s.sees(s.member(r.Organizer), r) {
			return nil // saving it as it is matters only to one that lacks its organizer or its briefing
		}
		return s.become(tx, r, *chosen, m, m.ID, "changed")
	})
	return r, err
}

var errDeleted = fault.Conflict("This meeting is being cancelled.")

// become makes whoever chose the organizer, so that nobody can point another's access at an agenda.
func (s *Meetings) become(tx *store.Tx, r *record, chosen Meeting, organizer *people.Member, actor, action string) error {
	old := r.Meeting
	chosen.Organizer = organizer.ID
	if err := s.check(organizer, &old, &chosen); err != nil {
		return err
	}
	s.announce(tx, r) // to those who may be losing it
	r.Meeting, r.Unbriefed = chosen, false
	if chosen.Schedule != old.Schedule || chosen.Schedule && !s.isOver(&chosen) && !reflect.DeepEqual(chosen.event(), old.event()) {
		r.Booking.ask(s.Now())
	}
	jobs, err := jobsOf(tx, r)
	for _, j := range jobs {
		err = cmp.Or(err, s.Tasks.Tasks.RaiseTo(tx, j.task, r.Level))
	}
	return cmp.Or(err, s.put(tx, r, actor, action))
}

// delete keeps a booked meeting until its attendees have been told, unless it is over or that is waived.
func (s *Meetings) delete(m *people.Member, id store.ID, untold bool) error {
	return s.DB.Write(func(tx *store.Tx) error {
		r, err := s.managed(tx, m, id)
		if err != nil {
			return err
		}
		if s.Access.Projects.ByID(r.Project).Held() {
			return fault.Conflict("Its project is under legal hold, so it cannot be deleted.")
		}
		if !r.Deleted {
			r.Deleted = true
			r.Booking.ask(s.Now())
			if err := cmp.Or(s.stopJobs(tx, r, m.ID, ""), s.audit(tx, r, audit.Entry{Actor: m.ID, Action: "deleted"})); err != nil {
				return err
			}
		}
		if untold || !r.Booking.Tried || s.isOver(&r.Meeting) {
			return s.remove(tx, r)
		}
		return cmp.Or(s.planBriefing(tx, r), s.putState(tx, r))
	})
}

// stopJobs stops the meeting's unfinished tasks of one kind, or of all.
func (s *Meetings) stopJobs(tx *store.Tx, r *record, actor, kind string) error {
	jobs, err := jobsOf(tx, r)
	for i := 0; err == nil && i < len(jobs); i++ {
		var t *task.Task
		if t, err = task.In(tx, jobs[i].task); err == nil && !t.Status.Ended() && (kind == "" || kind == jobs[i].kind) {
			err = s.Tasks.Tasks.EditIn(tx, t, func(e *task.Edit) error { return s.Inbox.Stop(e, actor) })
		}
	}
	return err
}
