package meetings

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/work/meetings/calendars"
)

// View is a meeting as a member sees it in a list.
type View struct {
	Meeting
	EmployeeName string   `json:"employee_name,omitempty" readOnly:"true"`
	Booking      *Booking `json:"booking,omitzero" readOnly:"true"`
	Cancelling   bool     `json:"cancelling" readOnly:"true" doc:"It was deleted, and stays until its attendees have been told"`
	CanChange    bool     `json:"can_change" readOnly:"true"`
	TakesPart    bool     `json:"takes_part" readOnly:"true" doc:"The caller may send the transcript, and ask for the briefing"`
}

// Work is the latest task of one kind.
type Work struct {
	Status   task.Status `json:"status" enum:"queued,running,waiting_human,waiting_external,waiting_task,done,failed,stopped"`
	Task     store.ID    `json:"task,omitzero" doc:"Missing if the caller cannot open it"`
	Readable bool        `json:"readable" doc:"False when it holds something that the caller may not read"`
	Text     string      `json:"text,omitempty" doc:"Its answer, which for a briefing is the briefing"`
	Error    string      `json:"error,omitempty"`
}

// Detail is a meeting with all that has come of it.
type Detail struct {
	View
	Outsiders  []string  `json:"outsiders" readOnly:"true" doc:"The attendees from outside the company"`
	BriefingAt time.Time `json:"briefing_at,omitzero" readOnly:"true" doc:"When the next briefing will be made"`
	Unbriefed  bool      `json:"unbriefed" readOnly:"true" doc:"None could be made, since the organizer can no longer give its employee work"`
	Briefing   *Work     `json:"briefing,omitzero" readOnly:"true"`
	Writing    *Work     `json:"minutes_task,omitzero" readOnly:"true"`
	Recorded   *Minutes  `json:"minutes,omitzero" readOnly:"true"`
	Actions    []Action  `json:"actions" readOnly:"true"`
	StillOpen  []Action  `json:"open_actions" readOnly:"true" doc:"From earlier meetings of the series"`
	Previous   *Link     `json:"previous,omitzero" readOnly:"true"`
	Next       *Link     `json:"next,omitzero" readOnly:"true"`
}

func (s *Meetings) view(m *people.Member, r *record) View {
	v := View{Meeting: r.Meeting, Cancelling: r.Deleted, CanChange: s.manages(m, r), TakesPart: s.takesPart(m, r)}
	if worker := s.Access.Employees.ByID(r.Employee); worker != nil {
		v.EmployeeName = worker.Name
	}
	if r.Booking.Status != "" {
		v.Booking = &r.Booking.Booking
	}
	return v
}

func (s *Meetings) show(m *people.Member, id store.ID) (*shown, error) {
	r, err := s.seen(s.DB, m, id)
	if err != nil {
		return nil, err
	}
	d := &Detail{View: s.view(m, r), Outsiders: s.Calendars.Outsiders(r.Attendees), Unbriefed: r.Unbriefed}
	if s.owesBriefing(r) {
		d.BriefingAt = r.briefingAt()
	}
	var errs [7]error
	var previous, next *record
	d.Briefing, errs[0] = s.work(m, r, forBriefing)
	d.Writing, errs[1] = s.work(m, r, forMinutes)
	d.Recorded, _, errs[2] = s.minutesFor(s.DB, m, r, s.Tasks.Tasks.Get)
	d.Actions, errs[3] = s.actionsOf(s.DB, m, r)
	d.StillOpen, errs[4] = s.stillOpen(s.DB, m, r)
	previous, errs[5] = s.neighbour(s.DB, m, r, before)
	next, errs[6] = s.neighbour(s.DB, m, r, after)
	d.Previous, d.Next = previous.link(), next.link()
	return &shown{ETag: `"` + d.Version + `"`, Body: d}, cmp.Or(errs[:]...)
}

// latest is the id of a meeting's newest task of a kind, or zero.
func latest(q store.Querier, r *record, kind string) (store.ID, error) {
	return store.Value[store.ID](q, `SELECT task FROM meeting_tasks WHERE meeting = ? AND kind = ? ORDER BY task DESC LIMIT 1`, r.id, kind)
}

func (s *Meetings) work(m *people.Member, r *record, kind string) (*Work, error) {
	id, err := latest(s.DB, r, kind)
	if id == 0 {
		return nil, err
	}
	t, err := s.Tasks.Tasks.Get(id)
	if err != nil {
		return nil, err
	}
	w := &Work{Status: t.Status, Readable: s.reads(s.DB, m, t)}
	if w.Readable {
		w.Text, w.Error = t.Result, t.Error
	}
	if s.Access.Reads(m, &t.Scope) {
		w.Task = t.ID
	}
	return w, nil
}

type listing struct {
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"1000"`
	After  string `query:"after"`
	When   string `query:"when" enum:"upcoming,past" doc:"Those that are not over, soonest first, or those that are. By default all, latest first"`
	Series string `query:"series"`
}

// reach gives the condition that leaves few meetings which a member does not see. It takes the first three arguments.
func (s *Meetings) reach(m *people.Member) (string, []any) {
	teams := []string{}
	for _, team := range s.Access.Directory.Teams.Where(func(team *people.Team) bool { return team.Has(m.ID) }) {
		teams = append(teams, team.ID)
	}
	return `(EXISTS (SELECT 1 FROM meeting_members p WHERE p.member = ?1 AND p.meeting = meetings.id) OR team != '' AND ?2 OR team IN (SELECT value FROM json_each(?3)))`,
		[]any{m.ID, s.Access.Directory.Holds(m, people.See), store.JSON{To: teams}}
}

func (s *Meetings) list(_ context.Context, m *people.Member, in *listing) (*api.Body[api.Page[View]], error) {
	now := s.Now()
	order, starts, id := `(starts, id) < (?4, ?5) AND (?6 = '' OR series = ?6) ORDER BY starts DESC, id DESC`, int64(math.MaxInt64), store.ID(0)
	switch in.When {
	case "upcoming":
		order, starts = `(starts, id) > (?4, ?5) AND (?6 = '' OR series = ?6) ORDER BY starts, id`, now.Add(-calendars.MostMinutes*time.Minute).UnixMilli()
	case "past":
		starts = now.UnixMilli()
	}
	if _, err := fmt.Sscanf(in.After, "%d.%d", &starts, &id); err != nil && in.After != "" {
		return nil, fault.Invalid("after", "expected the next of an earlier page")
	}
	reach, arguments := s.reach(m)
	views := []View{}
	for batch := in.Limit + 1; len(views) <= in.Limit; {
		records, err := store.All(s.DB, (*record).fields, selectRecords+`WHERE `+reach+` AND `+order+` LIMIT ?7`, append(arguments, starts, id, seriesKey(in.Series), batch)...)
		if err != nil {
			return nil, err
		}
		for i := range records {
			r := &records[i]
			if starts, id = r.Start.UnixMilli(), r.id; s.sees(m, r) && (in.When == "" || s.isOver(&r.Meeting) == (in.When == "past")) {
				views = append(views, s.view(m, r))
			}
		}
		if len(records) < batch {
			break
		}
	}
	return api.Answer(api.PageOf(views, in.Limit, func(v View) string { return fmt.Sprintf("%d.%s", v.Start.UnixMilli(), v.ID) }), nil)
}

// Choices is what the form of a meeting needs.
type Choices struct {
	Calendar string   `json:"calendar" enum:"none,microsoft,google,caldav"`
	CanBook  bool     `json:"can_book"`
	Series   []string `json:"series" doc:"Those of the caller's latest meetings"`
}

func (s *Meetings) choices(_ context.Context, m *people.Member, _ *api.None) (*api.Body[Choices], error) {
	choices := Choices{Calendar: s.Calendars.Kind(), CanBook: s.Calendars.ReadyToInvite() == nil}
	reach, arguments := s.reach(m)
	records, err := store.All(s.DB, (*record).fields, selectRecords+`WHERE `+reach+` AND series != '' ORDER BY starts DESC LIMIT 200`, arguments...)
	for i := range records {
		if r := &records[i]; s.sees(m, r) && !slices.ContainsFunc(choices.Series, func(name string) bool { return folded(name) == folded(r.Series) }) {
			choices.Series = append(choices.Series, r.Series)
		}
	}
	return api.Answer(choices, err)
}
