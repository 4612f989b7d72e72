package mywork

import (
	"cmp"
	"slices"

	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Filter chooses a page of items, in the order in which they are taken, and then the closed ones.
type Filter struct {
	// Queue is an id, or empty for any item.
	Queue string
	// Statuses is empty for any.
	Statuses []Status
	// Mine keeps what is with the member: theirs, what waits for their approval, and what waits for their team outside any queue.
	Mine bool
	// Requested keeps what they asked for.
	Requested bool
	// After is the Turn of the last item of the page before.
	After int64
	Limit int
}

// way is one index by which a member's items are found.
type way struct {
	// where compares a column with the values in ?1.
	where    string
	values   []string
	statuses []Status
}

const (
	byAssignee  = `INDEXED BY work_items_assignee WHERE assignee != '' AND assignee IN (SELECT value FROM json_each(?1))`
	byRequester = `INDEXED BY work_items_requester WHERE requester != '' AND requester IN (SELECT value FROM json_each(?1))`
	byQueue     = `INDEXED BY work_items_queue WHERE queue != '' AND queue IN (SELECT value FROM json_each(?1))`
	byTeam      = `INDEXED BY work_items_team WHERE team IN (SELECT value FROM json_each(?1)) AND (queue = '') IN (0, 1)`
	besideQueue = `INDEXED BY work_items_team WHERE team IN (SELECT value FROM json_each(?1)) AND (queue = '') = 1`
)

func (s *Items) ways(m *people.Member, f *Filter) []way {
	d, me := s.Access.Directory, []string{m.ID}
	var own, seen, kept []string
	for _, team := range d.Teams.All() {
		if team.Has(m.ID) {
			own = append(own, team.ID)
		}
		if s.SeesTeam(m, team.ID) {
			seen = append(seen, team.ID)
		}
		if team.MaintainedBy(m.ID) || m.Administers() {
			kept = append(kept, team.ID)
		}
	}
	only := func(statuses ...Status) []Status {
		return slices.DeleteFunc(statuses, func(status Status) bool { return !slices.Contains(f.Statuses, status) })
	}
	switch {
	case f.Requested:
		return []way{{byRequester, me, f.Statuses}}
	case f.Mine:
		return []way{{byAssignee, me, f.Statuses}, {besideQueue, own, only(Waiting, Failed)}, {byTeam, kept, only(InReview)}, {byRequester, me, only(InReview, Failed)}}
	case f.Queue != "":
		return []way{{byQueue, []string{f.Queue}, f.Statuses}}
	}
	return []way{{byAssignee, me, f.Statuses}, {byRequester, me, f.Statuses}, {byTeam, seen, f.Statuses}}
}

func (s *Items) isWith(m *people.Member, it *Item) bool {
	switch {
	case m.ID == it.Assignee:
		return true
	case it.Status == InReview:
		return slices.Contains(s.approvers(it), m.ID)
	}
	return s.Reads(m, it) && (it.Team == "" || it.Queue == "" && s.team(it).Has(m.ID))
}

// List returns the items that a member sees, without their texts. With a Queue alone, they should see its team's work.
func (s *Items) List(q store.Querier, m *people.Member, f Filter) (page []Item, _ error) {
	if len(f.Statuses) == 0 {
		f.Statuses = slices.Concat(open, closed)
	}
	keep := func(it *Item) bool {
		return s.Sees(m, it) && (f.Queue == "" || it.Queue == f.Queue) && (!f.Mine || s.isWith(m, it))
	}
	for _, w := range s.ways(m, &f) {
		found, err := w.walk(q, f.After, f.Limit, keep)
		if err != nil {
			return nil, err
		}
		page = append(page, found...)
	}
	slices.SortFunc(page, func(a, b Item) int { return cmp.Compare(a.turn(), b.turn()) })
	page = slices.CompactFunc(page, func(a, b Item) bool { return a.ID == b.ID })
	return page[:min(len(page), f.Limit)], nil
}

func (w way) walk(q store.Querier, after int64, limit int, keep func(*Item) bool) (found []Item, _ error) {
	for size := limit; len(w.values) > 0 && len(w.statuses) > 0; size = max(size, atOnce) {
		items, err := store.All(q, (*Item).fields, selectBrief+`WHERE id IN (SELECT id FROM work_items `+w.where+`
			AND status IN (SELECT value FROM json_each(?2)) AND turn > ?3 ORDER BY turn LIMIT ?4) ORDER BY turn`,
			store.JSON{To: w.values}, store.JSON{To: w.statuses}, after, size)
		for i := range items {
			if after = items[i].turn(); keep(&items[i]) {
				found = append(found, items[i])
			}
		}
		if err != nil || len(items) < size || len(found) >= limit {
			return found, err
		}
	}
	return nil, nil
}

// TakeNext starts, for a member, the first of a queue's waiting items that they may read. It gives nil when there is none.
func (s *Items) TakeNext(tx *store.Tx, m *people.Member, queue string) (taken *Item, _ error) {
	if err := s.flag(tx, `queue = ?2`, queue); err != nil { // their timers may not have fired yet
		return nil, err
	}
	next, err := way{byQueue, []string{queue}, []Status{Waiting}}.walk(tx, 0, 1, func(it *Item) bool { return s.CanTake(m, it) })
	if err != nil || len(next) == 0 {
		return nil, err
	}
	err = s.EditIn(tx, next[0].ID, m.ID, func(e *Edit) error {
		taken = e.Item
		return e.Start()
	})
	return taken, err
}

// Tally counts a queue's items that are alike. The database keeps it, so reading costs the same however many there are.
type Tally struct {
	Category string
	Status   Status
	Handling string
	Breached bool
	Items    int64
	// Millis is the time from arrival to completion, summed over those that are done.
	Millis int64
}

// Tallies returns a queue's.
func Tallies(q store.Querier, queue string) ([]Tally, error) {
	return store.All(q, func(t *Tally) []any {
		return []any{&t.Category, &t.Status, &t.Handling, &t.Breached, &t.Items, &t.Millis}
	},
		`SELECT category, status, handling, breached, items, took FROM work_tallies WHERE queue = ? AND items > 0`, queue)
}
