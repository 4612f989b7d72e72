package mywork

import (
	"cmp"
	"strconv"

	"deskhand/app/core/api"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Card is an item as a member sees it in a list.
type Card struct {
	ID store.ID `json:"id"`
	Terms
	Progress
	EmployeeName string      `json:"employee_name,omitempty"`
	Waits        task.Status `json:"waits,omitempty" enum:"waiting_human,waiting_external,waiting_task" doc:"Its task's status, while the employee who has it cannot go on"`
	Readable     bool        `json:"readable" doc:"When false, it holds something that the caller may not read, and what came of it is left out"`
	Actions      []string    `json:"actions" enum:"start,done,approve,reject,assign,release,reopen,cancel,attach,detach,note,review_request" doc:"What the caller can do now"`
	turn         int64
}

// View is a whole item as a member sees it.
type View struct {
	Card
	Texts
	Given     []file.File `json:"given_files" doc:"Those that came with it"`
	Files     []file.File `json:"files" doc:"Those that were added"`
	Approvers []string    `json:"approvers,omitempty" doc:"While it is in review: ids of the members who are asked"`
	Checklist *Review     `json:"review,omitzero"`
}

// CardOf is an item as a member who sees it does.
func (s *Items) CardOf(m *people.Member, it *Item) Card {
	c := Card{ID: it.ID, Terms: it.Terms, Progress: it.Progress, Waits: s.Waits(it), Readable: s.Reads(m, it), Actions: s.actions(m, it), turn: it.turn()}
	if c.Review, c.Earlier, c.Readers, c.Authors = 0, nil, nil, nil; !c.Readable {
		c.Label = label.Label{}
	}
	if !s.ReadsRequest(m, it) {
		c.Title, c.Origin = "", Origin{Kind: it.Origin.Kind}
	}
	if worker := s.Access.Employees.ByID(it.Employee); worker != nil && (worker.Team != "" || worker.Manager == m.ID) {
		c.EmployeeName = worker.Name
	}
	return c
}

// Cards lists a page for a member.
func (s *Items) Cards(m *people.Member, f Filter) (api.Page[Card], error) {
	f.Limit++
	items, err := s.List(s.DB, m, f)
	cards := make([]Card, len(items))
	for i := range items {
		cards[i] = s.CardOf(m, &items[i])
	}
	return api.PageOf(cards, f.Limit-1, func(c Card) string { return strconv.FormatInt(c.turn, 10) }), err
}

// seen returns an item for a member who may know of it.
func (s *Items) seen(q store.Querier, m *people.Member, id store.ID) (*Item, error) {
	it, err := Get(q, id)
	if err == nil && !s.Sees(m, it) {
		return nil, errNoItem
	}
	return it, err
}

// ViewOf is an item for a member. It reads the item last: a label can rise between two reads, but never falls.
func (s *Items) ViewOf(m *people.Member, id store.ID) (*api.Versioned[View], error) {
	given, givenErr := Given(s.DB, id)
	delivered, deliveredErr := Delivered(s.DB, id)
	it, err := s.seen(s.DB, m, id)
	if err = cmp.Or(err, givenErr, deliveredErr); err != nil {
		return nil, err
	}
	v := &View{Card: s.CardOf(m, it)}
	if s.ReadsRequest(m, it) {
		v.Body, v.Criteria, v.Given = it.Body, it.Criteria, given
	}
	if v.Readable && (s.inside(m, it) || it.Status == Done) {
		v.Result, v.Files = it.Result, delivered
	}
	if v.Readable && s.inside(m, it) {
		v.Texts = it.Texts
	}
	for _, files := range [][]file.File{v.Given, v.Files} {
		for i := range files {
			files[i].Level = cmp.Or(files[i].Level, v.Level, it.asked.Level)
		}
	}
	if it.Status == InReview {
		v.Approvers = s.approvers(it)
	}
	if it.Task != 0 {
		if t, err := s.Tasks.Tasks.Get(it.Task); err != nil || !s.Access.Sees(m, &t.Scope) {
			v.Task = 0
		}
	}
	v.Checklist, err = s.reviewFor(m, it)
	return &api.Versioned[View]{ETag: `"` + strconv.Itoa(it.Version) + `"`, Body: v}, err
}
