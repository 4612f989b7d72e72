package meetings

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/formats/text"
)

const (
	briefingTimer   = "meeting.briefing"
	briefingSection = "You are preparing the briefing for a meeting. Your final answer is the briefing, in Markdown and in the language of the meeting's title. " +
		"Its parts are the goal, the agenda, the numbers that matter, the open questions, and what is still open from earlier meetings. " +
		"Look numbers up with your tools, and say where each is from. Invent none: say what you could not find."
	// earlierBytes and earlierActions bound what a briefing is told of earlier meetings.
	earlierBytes, earlierActions = 4000, 50
)

func (m *Meeting) briefingAt() time.Time { return m.Start.Add(-time.Duration(m.PrepHours) * time.Hour) }

// owesBriefing holds until one was asked for in its time. So a meeting that moves well on gets a fresh one.
func (s *Meetings) owesBriefing(r *record) bool {
	return !r.Deleted && !r.Unbriefed && r.Employee != "" && r.PrepHours > 0 && r.Briefed.Before(r.briefingAt()) && s.Now().Before(r.Start)
}

func (s *Meetings) planBriefing(tx *store.Tx, r *record) error {
	if !s.owesBriefing(r) {
		return s.Timers.Cancel(tx, briefingTimer, r.ID)
	}
	return s.Timers.Set(tx, briefingTimer, r.ID, r.briefingAt())
}

func (s *Meetings) briefingDue(_ context.Context, key string) error {
	return s.DB.Write(func(tx *store.Tx) error {
		r, err := load(tx, key)
		if r == nil || !s.owesBriefing(r) || s.Now().Before(r.briefingAt()) {
			return err
		}
		if err := s.brief(tx, r, s.member(r.Organizer)); !errors.Is(err, errNoEmployee) {
			return err
		}
		r.Unbriefed = true
		told := r.Members
		if s.sees(s.member(r.Organizer), r) {
			told = []string{r.Organizer}
		}
		return cmp.Or(s.putState(tx, r), s.tell(tx, r, notify.MeetingStuck, told...))
	})
}

// briefNow leaves a briefing that is being made alone, so that a second click costs nothing.
func (s *Meetings) briefNow(m *people.Member, id store.ID) error {
	return s.DB.Write(func(tx *store.Tx) error {
		r, err := s.seen(tx, m, id)
		if err != nil {
			return err
		}
		if !s.takesPart(m, r) {
			return fault.Forbidden("Only those who take part in a meeting can ask for its briefing.")
		}
		last, err := latest(tx, r, forBriefing)
		if last != 0 {
			var t *task.Task
			if t, err = task.In(tx, last); err == nil && !t.Status.Ended() {
				return nil
			}
		}
		if err != nil {
			return err
		}
		return s.brief(tx, r, m)
	})
}

func (s *Meetings) brief(tx *store.Tx, r *record, requester *people.Member) error {
	if !requester.Present() {
		return errNoEmployee
	}
	earlier, more, err := s.earlier(tx, requester, r)
	if err != nil {
		return err
	}
	_, err = s.start(tx, r, order{
		kind: forBriefing, requester: requester, title: s.Calendars.Say("Briefing", "Preparação"), section: briefingSection, more: more,
		begin: func(e *task.Edit) error {
			e.Say(requester.ID, s.Calendars.Say("Prepare the briefing for the meeting that follows.", "Prepare o material da reunião a seguir."), nil)
			e.Hear(s.facts(r) + earlier)
			return nil
		},
	})
	if err != nil {
		return err
	}
	r.Briefed, r.Unbriefed = s.Now(), false
	return s.putState(tx, r)
}

// earlier tells what the series has left, as far as a member may read it, and gives the label of that.
func (s *Meetings) earlier(tx *store.Tx, m *people.Member, r *record) (string, label.Label, error) {
	var words strings.Builder
	var more label.Label
	zone := s.Calendars.Zone()
	previous, err := s.neighbour(tx, m, r, before)
	if err != nil {
		return "", more, err
	}
	if previous != nil {
		minutes, t, err := s.minutesFor(tx, m, previous, func(id store.ID) (*task.Task, error) { return task.In(tx, id) })
		if err != nil {
			return "", more, err
		}
		if minutes != nil {
			more = more.Join(without(t.Label, previous)).Join(previous.label())
			fmt.Fprintf(&words, "\n\nMinutes of the previous meeting, on %s:\n%s", previous.Start.In(zone).Format(time.DateOnly), text.Head(minutes.Summary, earlierBytes))
			words.WriteString(text.Head(bullets("\n\nDecided then:", minutes.Decisions), earlierBytes))
		}
	}
	open, err := s.stillOpen(tx, m, r)
	var lines []string
	for _, a := range open[:min(len(open), earlierActions)] {
		more = more.Join(a.label).Join(a.from.label())
		line := fmt.Sprintf("%s (%s, due %s", a.Title, a.Owner, a.Due.In(zone).Format(time.DateOnly))
		if a.Due.Before(s.Now()) {
			line += ", overdue"
		}
		lines = append(lines, line+")")
	}
	if len(open) > earlierActions {
		lines = append(lines, fmt.Sprintf("and %d more, which the meeting's page lists", len(open)-earlierActions))
	}
	return words.String() + bullets("\n\nActions that are still open:", lines), more, err
}

func bullets(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return heading + "\n- " + strings.Join(lines, "\n- ")
}
