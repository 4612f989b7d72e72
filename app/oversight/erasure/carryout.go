package erasure

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"deskhand/app/core/content"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// carryOut erases what was approved. It reports whether some task must be waited for.
func (x *Eraser) carryOut(ctx context.Context, r *Request) (waits bool, err error) {
	if r.sealed != nil {
		person, err := x.personOf(r)
		if err != nil {
			return false, err
		}
		for _, outcome := range []string{toErase, waiting} {
			if err := x.eachPage(r.ID, outcome, func(page []match) error { return x.erase(ctx, r, person, page) }); err != nil {
				return false, err
			}
		}
		if rest, err := matchesOf(x.DB, r.ID, 0, waiting, 1); len(rest) > 0 || err != nil {
			return true, err
		}
		if err := x.check(ctx, r, person); err != nil {
			return false, err
		}
	}
	if err := x.finish(ctx); err != nil {
		return false, err
	}
	return false, x.DB.Write(func(tx *store.Tx) error { return x.move(tx, r, erased, "") })
}

func (x *Eraser) erase(ctx context.Context, r *Request, person *content.Person, page []match) error {
	outcomes := make([]string, len(page))
	for i := range page {
		m := &page[i]
		if m.Task != 0 {
			continue
		}
		outcome, err := x.prospect(r, m)
		if outcomes[i] = outcome; outcome == toErase {
			outcomes[i], err = erased, x.kindOf(m).Erase(ctx, r.DecidedBy, person, m.Key)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", m.kind, err)
		}
	}
	return cmp.Or(ctx.Err(), x.DB.Write(func(tx *store.Tx) (err error) {
		for i := 0; err == nil && i < len(page); i++ {
			m := &page[i]
			if m.Task != 0 {
				outcomes[i], err = x.eraseTask(tx, m.Task, r.DecidedBy)
			}
			if err == nil && outcomes[i] != m.outcome {
				x.announce(tx)
				err = setOutcome(tx, m, outcomes[i])
			}
		}
		return err
	}))
}

// eraseTask stops a task that is open. While a write of it may have left, the task is the only record of that, and must wait.
func (x *Eraser) eraseTask(tx *store.Tx, id store.ID, actor string) (outcome string, err error) {
	t, err := task.In(tx, id)
	if err != nil || t.Erased != nil {
		return erased, err
	}
	if isHeld, err := t.UnderHold(tx); isHeld || err != nil {
		return held, err
	}
	if !t.Status.Ended() || t.Status == task.Done && t.Decision != 0 {
		if err := x.Tasks.Tasks.EditIn(tx, t, func(e *task.Edit) error { return x.Inbox.Stop(e, actor) }); err != nil {
			return "", err
		}
	}
	if !t.AtRest() {
		return waiting, nil
	}
	return erased, x.mark(tx, t, actor, task.ByRequest)
}

// check searches once more, and reports what came up after the approval. Then the request forgets the person.
func (x *Eraser) check(ctx context.Context, r *Request, person *content.Person) error {
	if err := x.clear(ctx); err != nil {
		return err
	}
	matches, err := x.find(ctx, person)
	if err != nil {
		return err
	}
	// The approver's note may name the person.
	own := slices.IndexFunc(matches, func(m match) bool { return m.Task == r.task })
	if own >= 0 {
		matches = slices.Delete(matches, own, own+1)
	}
	if err := x.note(ctx, r, matches, remains); err != nil {
		return err
	}
	return x.DB.Write(func(tx *store.Tx) (err error) {
		if own >= 0 {
			_, err = x.eraseTask(tx, r.task, r.DecidedBy)
		}
		return cmp.Or(err, x.forget(tx, r))
	})
}
