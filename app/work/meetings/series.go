package meetings

import (
	"cmp"
	"slices"
	"time"

	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/work/mywork"
)

// The two ways along a series, as the ends of a query.
const (
	before = ` AND (starts, id) < (?4, ?1) ORDER BY starts DESC, id DESC`
	after  = ` AND (starts, id) > (?4, ?1) ORDER BY starts, id`
	// sameSeries needs more than the name, or a stranger's meeting could add to a briefing.
	sameSeries = `WHERE series = (SELECT series FROM meetings WHERE id = ?1) AND (organizer IN (SELECT value FROM json_each(?2)) OR team = ?3 AND team != '')`
)

// organizersOf lists a meeting's organizer, and the leavers whose series they attended and now carry on.
func (s *Meetings) organizersOf(q store.Querier, r *record) ([]string, error) {
	ids, err := store.All(q, store.Column[string], `SELECT DISTINCT organizer FROM meetings WHERE series = ?1 AND organizer != ?2
		AND EXISTS (SELECT 1 FROM meeting_members p WHERE p.meeting = meetings.id AND p.member = ?2)`, seriesKey(r.Series), r.Organizer)
	return append(slices.DeleteFunc(ids, func(id string) bool { return s.member(id).Present() }), r.Organizer), err
}

// inSeries lists other meetings of a series that a member sees. Nothing passes out of a project, which may become confidential.
func (s *Meetings) inSeries(q store.Querier, m *people.Member, r *record, end string) ([]record, error) {
	if r.Series == "" {
		return nil, nil
	}
	organizers, err := s.organizersOf(q, r)
	if err != nil {
		return nil, err
	}
	others, err := store.All(q, (*record).fields, selectRecords+sameSeries+end, r.id, store.JSON{To: organizers}, r.Team, r.Start.UnixMilli())
	return slices.DeleteFunc(others, func(other record) bool {
		return other.Deleted || other.Project != "" && other.Project != r.Project || !s.sees(m, &other)
	}), err
}

// neighbour gives the nearest one way, or nil.
func (s *Meetings) neighbour(q store.Querier, m *people.Member, r *record, way string) (*record, error) {
	others, err := s.inSeries(q, m, r, way+` LIMIT 20`)
	if len(others) == 0 {
		return nil, err
	}
	return &others[0], nil
}

// Action is a work item that a meeting gave rise to.
type Action struct {
	Item    store.ID      `json:"work_item"`
	Title   string        `json:"title"`
	Owner   string        `json:"owner" doc:"The name of the member or employee who has it"`
	Due     time.Time     `json:"due"`
	Status  mywork.Status `json:"status" enum:"waiting,assigned,in_progress,with_employee,in_review,done,failed,cancelled"`
	Open    bool          `json:"open"`
	CanOpen bool          `json:"can_open" doc:"The caller sees the work item itself"`
	Meeting Link          `json:"meeting"`

	label label.Label
	from  *record
}

// Link names a meeting.
type Link struct {
	ID    string    `json:"id"`
	Title string    `json:"title"`
	Start time.Time `json:"starts_at"`
}

func (r *record) link() *Link {
	if r == nil {
		return nil
	}
	return &Link{r.ID, r.Title, r.Start}
}

// actionsOf lists those of a meeting's actions that somebody who sees it may read.
func (s *Meetings) actionsOf(q store.Querier, m *people.Member, r *record) (actions []Action, _ error) {
	items, err := mywork.Of(q, noun, r.ID)
	for i := range items {
		it := &items[i]
		if it.Erased || !s.Items.ReadsRequest(m, it) && !s.Access.ReadsLabel(m, it.Label) {
			continue
		}
		a := Action{Item: it.ID, Title: it.Title, Due: it.Due, Status: it.Status, Open: it.Status.Open(), CanOpen: s.Items.Sees(m, it), Meeting: *r.link(), label: it.Asked(), from: r}
		if holder := s.member(it.Assignee); holder != nil {
			a.Owner = holder.Name
		} else if worker := s.Access.Employees.ByID(it.Employee); worker != nil {
			a.Owner = worker.Name
		}
		actions = append(actions, a)
	}
	return actions, err
}

// stillOpen lists the open actions of all earlier meetings of the series, the most pressing first.
func (s *Meetings) stillOpen(q store.Querier, m *people.Member, r *record) (open []Action, _ error) {
	earlier, err := s.inSeries(q, m, r, ` AND open_actions > 0`+before)
	for i := range earlier {
		actions, actionsErr := s.actionsOf(q, m, &earlier[i])
		open, err = append(open, slices.DeleteFunc(actions, func(a Action) bool { return !a.Open })...), cmp.Or(err, actionsErr)
	}
	slices.SortStableFunc(open, func(a, b Action) int { return a.Due.Compare(b.Due) })
	return open, err
}

// followAction counts a meeting's open actions, so that a long series need not be read whole.
func (s *Meetings) followAction(c *mywork.Change) error {
	if c.Item.Origin.Kind != noun {
		return nil
	}
	r, err := load(c.Tx, c.Item.Origin.ID)
	if r == nil {
		return err
	}
	s.announce(c.Tx, r)
	if c.Before.Open() == c.Event.Status.Open() {
		return nil
	}
	return c.Tx.Exec(`UPDATE meetings SET open_actions = open_actions + iif(?, 1, -1) WHERE id = ?`, c.Event.Status.Open(), r.id)
}
