package schedule

import (
	"slices"
	"time"

	"deskhand/app/core/calendar"
	"deskhand/app/core/store"
)

// row is where one schedule stands.
type row struct {
	kind, key string
	Spec
	// after is the time up to which every moment is dealt with.
	after, next time.Time
	// seen is what the clock said when next was worked out.
	seen  time.Time
	spent spans
}

const selectRows = `SELECT kind, key, schedule, timezone, after, next, seen, spent FROM schedules `

func (r *row) fields() []any {
	return []any{&r.kind, &r.key, &r.Schedule, &r.Timezone, store.Millis{To: &r.after}, store.Millis{To: &r.next}, store.Millis{To: &r.seen}, store.JSON{To: &r.spent}}
}

func load(q store.Querier, kind, key string) (*row, error) {
	return store.One(q, (*row).fields, selectRows+`WHERE kind = ? AND key = ?`, kind, key)
}

func (r *row) save(tx *store.Tx) error {
	return tx.Exec(`REPLACE INTO schedules (kind, key, schedule, timezone, after, next, seen, spent) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		r.kind, r.key, r.Schedule, r.Timezone, r.after.UnixMilli(), r.next.UnixMilli(), r.seen.UnixMilli(), store.JSON{To: r.spent})
}

// advance deals with every moment that has come. The tick's Due is zero when none has.
func (r *row) advance(s Schedule, days *calendar.Days, now time.Time) Tick {
	var come []time.Time
	count := 0
	for at := r.spent.next(s, r.after, days); !at.IsZero() && !at.After(now); at = r.spent.next(s, at, days) {
		come, count = append(come[max(0, len(come)-mostMissed):], at), count+1
	}
	if count == 0 {
		return Tick{}
	}
	tick := Tick{Key: r.key, Due: come[len(come)-1], Missed: slices.Clip(come[:len(come)-1]), Earlier: count - len(come)}
	from := r.after
	if count > 1 && tick.Due.Sub(come[0]) > correction {
		from = tick.Due
	}
	r.spent, r.after = r.spent.with(from, tick.Due), tick.Due
	if _, monthly := s.rule.(businessMonthly); monthly {
		// The month has had its turn, even if the calendar now moves its day.
		r.after = s.when(monthAfter(reading(tick.Due), 1)).Add(-time.Second)
	}
	return tick
}
