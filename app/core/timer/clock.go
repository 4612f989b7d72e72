package timer

import (
	"sync"
	"time"

	"deskhand/app/core/store"
)

const (
	longestStep = 31 * 24 * time.Hour
	// noteEvery spares an idle site's disk. The limit above is only that exact.
	noteEvery = time.Hour
)

// clock remembers what time it last was, across restarts too. A dead battery or a mistyped year must not age the data.
type clock struct {
	sync.Mutex
	loaded bool
	// leaptFrom is zero unless a leap waits to be confirmed.
	seen, leaptFrom int64
}

// HandleDestructive is Handle for a kind that destroys data. After a leap of the clock, its timers wait for [Timers.Confirm].
func (t *Timers) HandleDestructive(kind string, handler Handler) {
	t.Handle(kind, handler)
	t.destructive = append(t.destructive, kind)
}

// Reading is the time, and whether it can be believed.
type Reading struct {
	Now time.Time `json:"now"`
	// LeaptFrom is zero for a clock that can be believed.
	LeaptFrom time.Time `json:"leapt_from,omitzero" doc:"What the clock said before it leapt by more than a month. While it is set, nothing is erased"`
}

// Sure reports whether data may be destroyed by this time.
func (r Reading) Sure() bool { return r.LeaptFrom.IsZero() }

// Read looks at the clock. It may write, so it is never called in a transaction.
func (t *Timers) Read() (Reading, error) {
	c := &t.clock
	c.Lock()
	defer c.Unlock()
	if !c.loaded {
		if _, err := store.One(t.db, func(*struct{}) []any { return []any{&c.seen, &c.leaptFrom} }, `SELECT seen, leapt_from FROM clock`); err != nil {
			return Reading{}, err
		}
		c.loaded = true
	}
	reading := Reading{Now: t.now().UTC()}
	if step := reading.Now.Sub(time.UnixMilli(c.seen)).Abs(); step > noteEvery {
		leaptFrom := c.leaptFrom
		if step > longestStep && leaptFrom == 0 {
			leaptFrom = c.seen
		}
		if err := t.note(reading.Now, leaptFrom, func(*store.Tx) error { return nil }); err != nil {
			return reading, err
		}
	}
	if c.leaptFrom != 0 {
		reading.LeaptFrom = time.UnixMilli(c.leaptFrom).UTC()
	}
	return reading, nil
}

// Confirm believes the clock as it was read, in one transaction with record.
func (t *Timers) Confirm(reading Reading, record func(*store.Tx) error) error {
	t.clock.Lock()
	defer t.clock.Unlock()
	defer t.Wake()
	return t.note(reading.Now, 0, record)
}

func (t *Timers) note(now time.Time, leaptFrom int64, with func(*store.Tx) error) error {
	err := t.db.Write(func(tx *store.Tx) error {
		if err := with(tx); err != nil {
			return err
		}
		return tx.Exec(`REPLACE INTO clock (id, seen, leapt_from) VALUES (1, ?, ?)`, now.UnixMilli(), leaptFrom)
	})
	if err == nil {
		t.clock.seen, t.clock.leaptFrom = now.UnixMilli(), leaptFrom
	}
	return err
}
