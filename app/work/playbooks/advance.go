package playbooks

import (
	"cmp"
	"slices"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/store"
	"deskhand/app/work/mywork"
)

// stepItems are a run's work items by id, without their texts. They are the only record of how a step stands.
type stepItems map[store.ID]*mywork.Item

func itemsOf(q store.Querier, r *run) (stepItems, error) {
	all, err := mywork.Of(q, noun, r.id.String())
	items := make(stepItems, len(all))
	for i := range all {
		items[all[i].ID] = &all[i]
	}
	return items, err
}

func stuck(it *mywork.Item) bool {
	return it != nil && (it.Status == mywork.Failed || it.Status == mywork.Cancelled)
}

// ready reports whether a step has only to be started.
func (r *run) ready(s *runStep) bool {
	return r.Status != cancelled && s.Item == 0 && !slices.ContainsFunc(s.DependsOn, func(key string) bool { return r.step(key).Done.IsZero() })
}

// advance brings a run up to date with its items, starts what is ready, and stores it. Running it again changes nothing.
// It commits with the change that called for it, so a crash neither skips a step nor starts one twice.
func (f feature) advance(tx *store.Tx, r *run, c clock, long resultFiles) error {
	items, err := itemsOf(tx, r)
	if err != nil {
		return err
	}
	for i := range r.steps {
		s := &r.steps[i]
		if s.Done = (time.Time{}); items[s.Item] != nil && items[s.Item].Status == mywork.Done {
			s.Done = items[s.Item].Closed
		}
	}
	c.plan(r)
	for i := range r.steps {
		s := &r.steps[i]
		if r.ready(s) {
			err = f.start(tx, r, i, items, long)
		} else if it := items[s.Item]; it != nil && it.Status.Open() && s.Deadline != "" && !it.Due.Equal(s.firmDue()) {
			err = f.Items.EditIn(tx, it.ID, "", func(e *mywork.Edit) error { return e.Redate(s.firmDue()) })
		}
		if err != nil {
			return err
		}
	}
	f.announce(tx, f.teamAudience(r.Team, guests(r, items)...))
	r.count(items)
	return cmp.Or(f.conclude(tx, r, c.now), putRun(tx, r))
}

func (r *run) count(items stepItems) {
	r.Total, r.Done, r.Stuck, r.NextDue = len(r.steps), 0, 0, time.Time{}
	for i := range r.steps {
		s := &r.steps[i]
		if !s.Done.IsZero() {
			r.Done++
		}
		if r.Status == cancelled || !s.Done.IsZero() {
			continue
		}
		if stuck(items[s.Item]) {
			r.Stuck++
		}
		if due := s.firmDue(); !due.IsZero() && (r.NextDue.IsZero() || due.Before(r.NextDue)) {
			r.NextDue = due
		}
	}
}

// conclude closes a run whose steps are all done, and opens it again when one of them is.
func (f feature) conclude(tx *store.Tx, r *run, now time.Time) error {
	switch {
	case r.Status == done && r.Done < r.Total:
		r.Status, r.Closed = open, time.Time{}
		return f.auditRun(tx, r, audit.Entry{Action: "reopened"})
	case r.Status != open || r.Done < r.Total:
		return nil
	}
	r.Status, r.Closed = done, now
	told := []string{r.Opener}
	if team := f.team(r.Team); r.Opener == "" && team != nil {
		told = slices.Clone(team.Maintainers)
	}
	told = slices.DeleteFunc(told, func(id string) bool { return !f.sees(f.member(id), r.Team) })
	return cmp.Or(f.auditRun(tx, r, audit.Entry{Action: done}), f.Notices.Tell(tx, notify.Notice{Kind: notify.WorkEnded, Page: r.page(), At: now}, told...))
}

// followItem moves a run on with one of its items. What advance itself does to items is no news to it.
func (f feature) followItem(c *mywork.Change) error {
	if c.Item.Origin.Kind != noun || c.Event.Kind == mywork.Created || c.Event.Kind == mywork.Redate {
		return nil
	}
	r, err := loadRun(c.Tx, c.Item.Origin.ID)
	if r == nil {
		return err
	}
	if c.Event.Kind == mywork.Reopen {
		if err := reopen(c.Tx, r, c.Item.ID); err != nil {
			return err
		}
	}
	return f.advance(c.Tx, r, f.clock(), nil)
}

// reopen refuses to take up a step again that later ones stand on. Those of them that were cancelled will start anew,
// with what it delivers this time.
func reopen(q store.Querier, r *run, item store.ID) error {
	at := slices.IndexFunc(r.steps, func(s runStep) bool { return s.Item == item })
	switch {
	case r.Status == cancelled:
		return errCancelled
	case r.Erased:
		return fault.Conflict("This step's run is past its retention, so it cannot go on.")
	case at < 0:
		return fault.Conflict("This step has been given out anew. Its run's board leads to the new item.")
	}
	items, err := itemsOf(q, r)
	for i := range r.steps {
		later := &r.steps[i]
		if it := items[later.Item]; it != nil && slices.Contains(later.DependsOn, r.steps[at].Key) {
			if it.Status != mywork.Cancelled {
				return fault.Conflict("The step %q has already received what this one delivered. Cancel that step first.", later.Title)
			}
			later.Item = 0
		}
	}
	return err
}
