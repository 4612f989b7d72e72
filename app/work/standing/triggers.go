package standing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/schedule"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

const (
	// nextTimer's key is a standing task whose queue may be able to move.
	nextTimer = "standing.next"
	// retryTimer is apart from it, so that it never puts off a wake that came meanwhile.
	retryTimer = "standing.retry"
	lookAgain  = time.Minute
	mostQueued = 10_000
	tickKind   = "standing"
)

// Skip is a moment of a schedule that got no run.
type Skip struct {
	ID      store.ID  `json:"id"`
	Due     time.Time `json:"due"`
	Reason  string    `json:"reason" doc:"run_open, downtime, owner_left, paused, workspace_off, team_revoked or owner_revoked"`
	Earlier int       `json:"earlier,omitzero" doc:"How many more were missed before it, beyond the 10,000 that one downtime lists"`
}

func (f *feature) registerTriggers() {
	f.Ticker.Handle(tickKind, f.tick)
	f.Timers.Handle(nextTimer, f.next)
	f.Timers.Handle(retryTimer, f.next)
	f.standing.Follow(f.rearm)
	f.accounts.Follow(func(c config.Change[Account]) (err error) {
		for _, t := range f.standing.Where(func(t *Task) bool { return t.Employee == cmp.Or(c.New, c.Old).ID }) {
			err = errors.Join(err, f.wake(c.Tx, t.ID))
		}
		return err
	})
}

func auditOf(actor, action, standing, detail string) audit.Entry {
	return audit.Entry{Actor: actor, Action: action, Subject: "standing_task/" + standing, Detail: detail}
}

// rearm has the triggers follow a change, in its transaction.
func (f *feature) rearm(c config.Change[Task]) (err error) {
	if err := keepQueueRunnable(c); err != nil {
		return err
	}
	switch t := c.New; {
	case t == nil:
		return f.disarm(c.Tx, c.Actor, c.Old.ID)
	case t.Enabled && t.Schedule != "":
		_, err = f.Ticker.Set(c.Tx, tickKind, t.ID, t.Spec)
	default:
		err = f.Ticker.Clear(c.Tx, tickKind, t.ID)
	}
	return cmp.Or(err, f.wake(c.Tx, c.New.ID))
}

// keepQueueRunnable refuses a new required variable, of which the events that wait have no value.
func keepQueueRunnable(c config.Change[Task]) error {
	if c.Old == nil || c.New == nil || !slices.ContainsFunc(c.New.Variables, func(v Variable) bool { return v.Default == "" && !slices.Contains(c.Old.Variables, v) }) {
		return nil
	}
	waiting, err := queued(c.Tx, c.New.ID)
	if waiting > 0 {
		return fault.Invalid("variables", "a new one needs a default while events wait for their run")
	}
	return err
}

func (f *feature) disarm(tx *store.Tx, actor, id string) error {
	err := errors.Join(f.Ticker.Clear(tx, tickKind, id), doorOf(id).Revoke(tx, f.Log, actor))
	for _, table := range []string{"standing_events", "standing_seen", "standing_skips"} {
		err = errors.Join(err, tx.Exec(`DELETE FROM `+table+` WHERE standing = ?`, id))
	}
	open, openErr := openRun(tx, id)
	if err = errors.Join(err, openErr); err != nil || open == 0 {
		return err
	}
	run, err := task.In(tx, open)
	if err != nil {
		return err
	}
	return f.Tasks.Tasks.EditIn(tx, run, func(e *task.Edit) error { return f.Inbox.Stop(e, actor) })
}

func (f *feature) tick(tx *store.Tx, tick schedule.Tick) error {
	t, err := f.standing.In(tx, tick.Key)
	if t == nil {
		return err
	}
	open, err := openRun(tx, t.ID)
	if err == nil && len(tick.Missed) > 0 {
		err = f.skip(tx, t.ID, downtime, tick.Earlier, tick.Missed...)
	}
	switch reason := f.hindrance(t); {
	case err != nil:
	case open != 0:
		err = f.skip(tx, t.ID, runOpen, 0, tick.Due)
	case reason != "":
		err = f.skip(tx, t.ID, reason, 0, tick.Due)
	default:
		_, err = f.start(tx, t, launch{input: input{Cause: bySchedule, At: tick.Due}})
	}
	if err != nil || !tick.Next.IsZero() || !t.isOnce() {
		return err
	}
	return f.standing.Change(tx, "", t.ID, func(t *Task) { t.Enabled = false })
}

// isSpent reports whether a standing task's single moment has passed, at which it switched itself off.
func (f *feature) isSpent(t *Task) bool {
	once, err := schedule.Parse(t.Spec)
	if err != nil || !t.isOnce() {
		return false
	}
	_, err = f.Ticker.Upcoming(once, time.Time{}, 1)
	return err != nil
}

func (f *feature) skip(tx *store.Tx, id, reason string, earlier int, moments ...time.Time) error {
	entry := auditOf("", "standing_task.skipped", id, fmt.Sprintf("%s count=%d", reason, len(moments)+earlier))
	for _, due := range moments {
		if err := tx.Exec(`INSERT INTO standing_skips (standing, due, reason, earlier) VALUES (?, ?, ?, ?)`, id, due.UnixMilli(), reason, earlier); err != nil {
			return err
		}
		earlier = 0
	}
	f.announce(tx, id)
	return f.Log.Append(tx, entry)
}

func queued(q store.Querier, id string) (int, error) {
	return store.Value[int](q, `SELECT count(*) FROM standing_events WHERE standing = ?`, id)
}

func seen(q store.Querier, id, mark string) (store.ID, error) {
	return store.Value[store.ID](q, `SELECT event FROM standing_seen WHERE standing = ? AND mark = ?`, id, mark)
}

// enqueue stores an event together with its mark, so that one that comes again, or is found again after a crash, gets no second run.
func (f *feature) enqueue(tx *store.Tx, id, mark string, in *input, data []byte) (event store.ID, repeated bool, err error) {
	if event, err = seen(tx, id, mark); event != 0 || err != nil {
		return event, true, err
	}
	if waiting, err := queued(tx, id); err != nil || waiting >= mostQueued {
		return 0, false, cmp.Or(err, fault.New(http.StatusTooManyRequests, "%d events already wait for their run. Try again later.", mostQueued))
	}
	event, err = tx.Insert(`INSERT INTO standing_events (standing, input, file) VALUES (?, ?, ?)`, id, store.JSON{To: in}, data)
	if err == nil && mark != "" {
		err = tx.Exec(`INSERT INTO standing_seen VALUES (?, ?, ?)`, id, mark, event)
	}
	f.announce(tx, id)
	return event, false, errors.Join(err, f.Log.Append(tx, auditOf("", "standing_task.triggered", id, in.Cause+" event="+event.String())), f.wake(tx, id))
}

// wake has the oldest event looked at, if one waits.
func (f *feature) wake(tx *store.Tx, id string) error {
	if waits, err := store.Value[bool](tx, `SELECT 1 FROM standing_events WHERE standing = ? LIMIT 1`, id); !waits {
		return err
	}
	return f.Timers.Set(tx, nextTimer, id, f.Now())
}

// obstacle says why an event must wait, or is empty. At the cap, each would only be spent on a run that fails.
func (f *feature) obstacle(q store.Querier, t *Task) (string, error) {
	if open, err := openRun(q, t.ID); open != 0 || err != nil {
		return runOpen, err
	}
	if reached, err := f.atCap(q, t.Employee); reached || err != nil {
		return capped, err
	}
	return f.hindrance(t), nil
}

// next turns the oldest event into a run, in the one transaction that takes it off the queue.
func (f *feature) next(_ context.Context, id string) error {
	if open, err := openRun(f.DB, id); open != 0 || err != nil {
		return err // its end wakes the queue
	}
	type waiting struct {
		launch
		data []byte
	}
	first, err := store.One(f.DB, func(w *waiting) []any { return []any{&w.event, store.JSON{To: &w.input}, &w.data} },
		`SELECT id, input, file FROM standing_events WHERE standing = ? ORDER BY id LIMIT 1`, id)
	if first == nil {
		return err
	}
	if first.staged, err = f.stage(&first.input, first.data); err != nil {
		return err
	}
	defer first.staged.Close()
	return f.DB.Write(func(tx *store.Tx) error {
		t, err := f.standing.In(tx, id)
		if t == nil || !t.Enabled {
			return err
		}
		if reason, err := f.obstacle(tx, t); reason != "" || err != nil {
			return cmp.Or(err, f.Timers.Set(tx, retryTimer, id, f.Now().Add(lookAgain)))
		}
		if taken, err := store.Value[bool](tx, `DELETE FROM standing_events WHERE id = ? RETURNING 1`, first.event); !taken {
			return cmp.Or(err, f.wake(tx, id))
		}
		_, err = f.start(tx, t, first.launch)
		return err
	})
}
