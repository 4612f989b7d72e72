package mywork

import (
	"cmp"
	"context"
	"log/slog"
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/people"
	"deskhand/app/core/project"
	"deskhand/app/core/store"
	"deskhand/app/oversight/leavers"
)

const (
	dueTimer = "mywork.due"
	// One timer looks after every item whose employee or person can no longer work on it.
	absenceTimer = "mywork.absent"
	// atOnce is how many items one write changes, so that others' writes wait only for a moment.
	atOnce = 64
)

func (s *Items) registerDeadlines() {
	s.Inbox.Timers.Handle(dueTimer, func(_ context.Context, key string) error {
		return s.DB.Write(func(tx *store.Tx) error { return s.flag(tx, `id = ?2`, key) })
	})
}

// flag marks open items that have passed their deadline.
func (s *Items) flag(tx *store.Tx, where, value string) error {
	late, err := store.All(tx, (*Item).fields, selectWhole+`WHERE `+where+` AND due != 0 AND due <= ?1 ORDER BY due LIMIT ?3`, s.Now().UnixMilli(), value, atOnce)
	for i := 0; err == nil && i < len(late); i++ {
		err = s.EditIn(tx, late[i].ID, "", func(e *Edit) error {
			e.Breached = true
			return e.record(Breach, "")
		})
	}
	return err
}

func (e *Edit) keepDeadline() error {
	runs := func(it *Item) bool { return it.Status.Open() && !it.Breached && !it.Due.IsZero() }
	switch timers := e.items.Inbox.Timers; {
	case runs(e.Item) && (!runs(&e.before) || !e.Due.Equal(e.before.Due)):
		return timers.Set(e.Tx, dueTimer, e.ID.String(), e.Due)
	case !runs(e.Item) && runs(&e.before):
		return timers.Cancel(e.Tx, dueTimer, e.ID.String())
	}
	return nil
}

func (s *Items) registerAbsences() {
	d, timers := s.Access.Directory, s.Inbox.Timers
	look := func(tx *store.Tx, changed bool) error {
		if !changed {
			return nil
		}
		return timers.Set(tx, absenceTimer, "", s.Now())
	}
	s.Access.Employees.Follow(func(c config.Change[employee.Employee]) error { return look(c.Tx, c.New.Paused || c.New.Deleted) })
	d.Workspaces.Follow(func(c config.Change[people.Workspace]) error { return look(c.Tx, c.Old != nil) })
	d.Teams.Follow(func(c config.Change[people.Team]) error { return look(c.Tx, c.Old != nil) })
	s.Access.Projects.Follow(func(c config.Change[project.Project]) error { return look(c.Tx, c.Old != nil) })
	d.Members.Follow(func(c config.Change[people.Member]) error {
		return look(c.Tx, c.Old.Present() && (!c.New.Present() || c.Old.Role != c.New.Role))
	})
	timers.Handle(absenceTimer, s.takeBack)
	s.Leavers.Add(leavers.Belonging{Name: "work_items", Move: s.handOver, Count: func(member string) int {
		items, err := heldBy(s.DB, member)
		if err != nil {
			slog.Error("cannot count a member's work items", "cause", err)
		}
		return len(slices.DeleteFunc(items, func(it Item) bool { return s.barrier(&it) != nil }))
	}})
}

func (s *Items) stranded(it *Item) bool {
	switch it.Status {
	case WithEmployee:
		return !s.Available(it.Employee)
	case Assigned, InProgress:
		return !s.CanTake(s.member(it.Assignee), it) && (it.Team != "" || s.CanTake(s.member(it.Requester), it))
	default:
		return false
	}
}

// takeBack moves on the items of employees who were paused, and of members who left the site or the team.
func (s *Items) takeBack(ctx context.Context, _ string) error {
	// The change that set the timer is in memory only once the writer is free again.
	if err := s.DB.Write(func(*store.Tx) error { return nil }); err != nil {
		return err
	}
	var stranded []Item
	err := store.Each(s.DB, (*Item).fields, func(it Item) error {
		if s.stranded(&it) {
			stranded = append(stranded, it)
		}
		return ctx.Err()
	}, selectBrief+`WHERE status IN ('assigned', 'in_progress', 'with_employee')`)
	return cmp.Or(err, s.editEach(stranded, (*Edit).rescue))
}

// editEach has Deskhand change items, as they are by then.
func (s *Items) editEach(items []Item, fn func(*Edit) error) (err error) {
	for batch := range slices.Chunk(items, atOnce) {
		err = cmp.Or(err, s.DB.Write(func(tx *store.Tx) (err error) {
			for i := 0; err == nil && i < len(batch); i++ {
				err = s.EditIn(tx, batch[i].ID, "", fn)
			}
			return err
		}))
	}
	return err
}

func (e *Edit) rescue() error {
	switch {
	case !e.items.stranded(e.Item):
		return nil
	case e.Status == WithEmployee:
		return e.recordLoss(paused)
	}
	e.toPeople("", left)
	return e.record(Return, "")
}

func heldBy(q store.Querier, member string) ([]Item, error) {
	return store.All(q, (*Item).fields, selectBrief+`WHERE assignee = ? AND assignee != '' AND status IN ('assigned', 'in_progress')`, member)
}

func (s *Items) handOver(tx *store.Tx, admin, from, to *people.Member) (moved bool, err error) {
	items, err := heldBy(tx, from.ID)
	for i := 0; err == nil && i < len(items); i++ {
		if s.barrier(&items[i]) == nil && s.CanTake(to, &items[i]) {
			moved, err = true, s.EditIn(tx, items[i].ID, admin.ID, func(e *Edit) error { return e.Assign(to.ID, "") })
		}
	}
	return moved, err
}
