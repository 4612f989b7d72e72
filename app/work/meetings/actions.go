package meetings

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"deskhand/app/connectors/booking"
	"deskhand/app/core/audit"
	"deskhand/app/core/authority"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
	"deskhand/app/work/meetings/calendars"
	"deskhand/app/work/mywork"
)

const (
	// usualDays is how many business days an action gets when the meeting gave it no deadline.
	usualDays     = 5
	longestAction = 300
	// employeeMark tells an employee from a person of the same name.
	employeeMark = "employee:"
)

// assignment is an action with its owner found.
type assignment struct {
	Title string `json:"title"`
	Owner string `json:"owner"`
	Due   string `json:"due"`
	// One of Member, which is an address, and Employee, which is a slug, is set.
	Member   string `json:"member,omitempty"`
	Employee string `json:"employee,omitempty"`
	// FollowUp is the owner who was named, if that is nobody here. The member sees to it that they do it.
	FollowUp string `json:"follow_up_with,omitempty"`
}

func (s *Meetings) assign(t *task.Task, r *record, one agreed) (a assignment, err error) {
	if a.Title = oneLine(one.Title); a.Title == "" || len([]rune(a.Title)) > longestAction {
		return a, fault.Invalid("title", "expected from 1 to %d characters", longestAction)
	}
	if a.Due, err = s.deadline(t, r, strings.TrimSpace(one.Due)); err != nil {
		return a, err
	}
	name := oneLine(one.Owner)
	members, workers := s.owners(t, r, name)
	switch {
	case len(members)+len(workers) > 1:
		choices := calendars.Choices(members)
		for _, worker := range workers {
			choices = append(choices, employeeMark+worker.Slug)
		}
		return a, calendars.Ambiguous("owner", name, choices)
	case len(workers) == 1:
		a.Owner, a.Employee = workers[0].Name, workers[0].Slug
	case len(members) == 1 && s.Access.Admits(members[0].ID, &t.Scope) && s.Access.ReadsLabel(members[0], without(t.Label, r)):
		a.Owner, a.Member = members[0].Name, members[0].Email
	default:
		keeper := s.keeper(t, r)
		a.Owner, a.Member, a.FollowUp = keeper.Name, keeper.Email, string([]rune(name)[:min(len([]rune(name)), longestAction)])
	}
	return a, nil
}

// keeper answers for the actions: the organizer, if they may read them, and else whoever sent the transcript.
func (s *Meetings) keeper(t *task.Task, r *record) *people.Member {
	if organizer := s.member(r.Organizer); s.sees(organizer, r) && s.Access.ReadsLabel(organizer, without(t.Label, r)) {
		return organizer
	}
	return s.member(t.Requester)
}

// owners lists whom a name can mean. Those who attended come before other members, who count only by their full name.
func (s *Meetings) owners(t *task.Task, r *record, name string) (members []*people.Member, workers []*employee.Employee) {
	if address := calendars.Address(name); address != "" {
		if m := s.Access.Directory.Find(address); m.Present() {
			members = append(members, m)
		}
		return members, nil
	}
	wanted, marked := strings.CutPrefix(folded(name), employeeMark)
	for _, worker := range s.Access.Employees.All() {
		if (worker.Slug == wanted || !marked && folded(worker.Name) == wanted) && s.Access.May(s.member(t.Requester), people.Use, worker) {
			workers = append(workers, worker)
		}
	}
	var attended []*people.Member
	for _, id := range r.Members {
		attended = append(attended, s.member(id))
	}
	full, partly := calendars.Named(attended, name)
	switch {
	case full != nil:
		return full, workers
	case partly != nil:
		return partly, workers
	case workers == nil && strings.Contains(name, " "):
		members, _ = calendars.Named(s.Access.Directory.Members.All(), name)
	}
	return members, workers
}

// deadline counts from the meeting or, for a transcript that came later, from that day.
func (s *Meetings) deadline(t *task.Task, r *record, typed string) (string, error) {
	day := s.dayOf(r.Start)
	if typed != "" {
		due, err := time.Parse(time.DateOnly, typed[:min(len(typed), len(time.DateOnly))])
		if err != nil || due.Before(day) || due.After(day.AddDate(10, 0, 0)) {
			return "", fault.Invalid("due", "expected YYYY-MM-DD, not before the meeting on %s; leave it out if none was agreed", day.Format("Monday "+time.DateOnly))
		}
		return due.Format(time.DateOnly), nil
	}
	if t.Created.After(r.Start) {
		day = s.dayOf(t.Created)
	}
	return s.Calendars.Business.Days().After(day, usualDays).Format(time.DateOnly), nil
}

func (s *Meetings) outranks(slug, other string) bool {
	levels, worker := []authority.Level{authority.Intern, authority.Regular, authority.Senior}, s.Access.Employees.ByKey(slug)
	return worker != nil && slices.Index(levels, worker.Level) > slices.Index(levels, s.Access.Employees.ByID(other).Level)
}

// giveOut makes a work item of each action that has none yet, so that minutes can be recorded again.
// An action goes to its owner without the rest of the meeting, which that owner may not see.
func (s *Meetings) giveOut(e *task.Edit, r *record, actions []assignment, instructors []string) error {
	items, err := mywork.Of(e.Tx, noun, r.ID)
	zone, closes := s.Calendars.Zone(), booking.Minutes(s.Calendars.Business.Only().Closes)
	for i := 0; err == nil && i < len(actions); i++ {
		a := actions[i]
		key := r.keyOf(a)
		if slices.ContainsFunc(items, func(it mywork.Item) bool { return it.Origin.Key == key }) {
			continue
		}
		day, _ := time.Parse(time.DateOnly, a.Due) // it was checked
		n := mywork.New{Terms: mywork.Terms{
			Origin: mywork.Origin{Kind: noun, ID: r.ID, Key: key}, Title: a.Title, Due: time.Date(day.Year(), day.Month(), day.Day(), 0, closes, 0, 0, zone),
			Requester: s.keeper(e.Task, r).ID, Readers: r.Members, Authors: instructors, Outside: true, Project: e.Project, Label: without(e.Label, r),
		}}
		assignee := s.Access.Directory.Find(a.Member)
		if worker := s.Access.Employees.ByKey(a.Employee); worker != nil {
			n.Employee, n.Body = worker.ID, s.Calendars.Say("It was agreed at a meeting, and is due on ", "Foi combinado em uma reunião, e o prazo é ")+a.Due+"."
		} else if assignee != nil {
			n.Assignee = assignee.ID
		}
		if a.FollowUp != "" {
			n.Body = s.Calendars.Say("Follow this up with its owner: ", "Acompanhe com o responsável: ") + a.FollowUp
		}
		if n.Employee != "" || s.sees(assignee, r) {
			n.Origin.Page = r.page()
		}
		if s.sees(assignee, r) {
			n.Origin.Title = r.Title
		}
		var made *mywork.Item
		if made, err = s.Items.Create(e.Tx, e.Employee, n); err == nil {
			items = append(items, *made)
		}
	}
	return err
}

func (r *record) keyOf(a assignment) string {
	return audit.Digest(r.salt, []byte(strings.TrimRight(folded(a.Title), ".")+"\n"+cmp.Or(folded(a.FollowUp), a.Member, a.Employee)))[:16]
}
