package schedule

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pocketbase/pocketbase/core"
	_ "github.com/pocketbase/pocketbase/migrations"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/audit"
	"deskhand/app/core/calendar"
	"deskhand/app/core/config"
	"deskhand/app/core/live"
	"deskhand/app/core/portable"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/timer"
	_ "deskhand/pb_migrations"
)

var newYear = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func thousand(random *rand.Rand) (specs []Spec) {
	for i := range 1000 {
		hour, minute := random.IntN(24), random.IntN(60)
		schedule := []string{
			"%d %d * * *", "%d %d * * 1-5", "%d %d * * 3", "%d %d 15 * *", "%d %d L * *", "%d %d * * 5#L", "%d %d * * 2#2",
			"@bdaily %02[2]d:%02[1]d", "@bd 1 %02[2]d:%02[1]d", "@bd -1 %02[2]d:%02[1]d", "@once 2027-06-15 %02[2]d:%02[1]d",
		}[random.IntN(11)]
		if i%200 == 0 {
			specs = append(specs, Spec{fmt.Sprintf("%d * * * *", minute), zones[random.IntN(len(zones))]})
			continue
		}
		specs = append(specs, Spec{fmt.Sprintf(schedule, minute, hour), zones[random.IntN(len(zones))]})
	}
	return specs
}

func recorded(tick Tick) (all []int64) {
	for _, at := range append(tick.Missed, tick.Due) {
		all = append(all, at.Unix())
	}
	return all
}

// Every tick of the year is gone through here, which is too many for a database in a quick test.
func TestAYearOfDowntimeHasNoDoubleOrUnrecordedTick(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	end, fired, missed := newYear.AddDate(1, 0, 0), 0, 0
	for _, spec := range thousand(random) {
		s, r := parsed(t, spec), &row{after: newYear}
		var got []int64
		for now := newYear; now.Before(end); {
			next := r.spent.next(s, r.after, brazil)
			switch luck := random.IntN(30); {
			case next.IsZero():
				now = end
			case luck == 0:
				now = next.Add(time.Duration(random.Int64N(int64(5 * day)))) // it was down
			case luck == 1:
				now = now.Add(-time.Duration(random.Int64N(int64(day)))) // the clock was set back, and a timer ran again
			default:
				now = next
			}
			if now.After(end) {
				now = end
			}
			if tick := r.advance(s, brazil, now); !tick.Due.IsZero() {
				require.False(t, tick.Due.After(now))
				got, fired, missed = append(got, recorded(tick)...), fired+1, missed+len(tick.Missed)
			}
		}
		require.Equal(t, moments(s, newYear, end), got, "%v", spec)
	}
	require.Greater(t, fired, 100_000)
	require.Greater(t, missed, 5000)
}

// rig is a ticker on a real database, whose handler records each tick there.
type rig struct {
	*Ticker
	t        *testing.T
	clock    atomic.Int64
	failures atomic.Int64
	base     config.Base
	stop     func()
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	app := core.NewBaseApp(core.BaseAppConfig{DataDir: t.TempDir(), DBConnect: store.Connect})
	require.NoError(t, errors.Join(app.Bootstrap(), app.RunAllMigrations()))
	r := &rig{t: t, base: config.Base{DB: store.Open(app), Hub: live.NewHub(), Kinds: portable.NewKinds()}}
	r.clock.Store(newYear.Unix())
	var err error
	r.base.Log, err = audit.Open(r.base.DB, audit.Keys(t.TempDir()), time.Now)
	require.NoError(t, err)
	require.NoError(t, r.base.DB.Write(func(tx *store.Tx) error { return tx.Exec(`CREATE TABLE ticks (key TEXT, moments TEXT)`) }))
	settings, err := site.Load(r.base)
	require.NoError(t, err)
	days, err := calendar.Load(r.base, settings)
	require.NoError(t, err)
	now := func() time.Time { return time.Unix(r.clock.Load(), 0) }
	r.Ticker = NewTicker(r.base.DB, timer.New(r.base.DB, now), days, now)
	r.Handle("test", func(tx *store.Tx, tick Tick) error {
		err := tx.Exec(`INSERT INTO ticks VALUES (?, ?)`, tick.Key, store.JSON{To: recorded(tick)})
		if r.failures.Add(-1) >= 0 {
			return errors.New("a planned failure")
		}
		return err
	})
	r.changeCalendar(func(c *calendar.Calendar) { c.Country = "BR" })
	r.start()
	t.Cleanup(func() {
		r.stop()
		r.base.DB.Close()
		require.NoError(t, app.ClearBootstrap())
	})
	return r
}

func (r *rig) start() {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() { r.timers.Run(ctx); close(ended) }()
	r.stop = func() { cancel(); <-ended }
}

func (r *rig) changeCalendar(change func(*calendar.Calendar)) {
	_, err := r.calendar.Save(config.Edit[calendar.Calendar]{Apply: func(c *calendar.Calendar) error { change(c); return nil }})
	require.NoError(r.t, err)
}

func (r *rig) set(specs ...Spec) {
	require.NoError(r.t, r.db.Write(func(tx *store.Tx) (err error) {
		for i := 0; i < len(specs) && err == nil; i++ {
			_, err = r.Set(tx, "test", strconv.Itoa(i), specs[i])
		}
		return err
	}))
}

// goTo sets the clock, and waits until nothing is due.
func (r *rig) goTo(at time.Time) {
	r.clock.Store(at.Unix())
	require.NoError(r.t, r.Rewind())
	r.timers.Wake()
	require.Eventually(r.t, func() bool {
		due, err := store.Value[bool](r.db, `SELECT EXISTS (SELECT 1 FROM timers WHERE kind = ? AND due <= ?)`, timerKind, at.UnixMilli())
		return err == nil && !due
	}, 5*time.Minute, 2*time.Millisecond)
}

// ticks gives each tick's misses and then its due moment, by key.
func (r *rig) ticks() map[string][][]int64 {
	type tick struct {
		key     string
		moments []int64
	}
	all := map[string][][]int64{}
	require.NoError(r.t, store.Each(r.db, func(t *tick) []any { t.moments = nil; return []any{&t.key, store.JSON{To: &t.moments}} }, func(t tick) error {
		all[t.key] = append(all[t.key], t.moments)
		return nil
	}, `SELECT key, moments FROM ticks ORDER BY rowid`))
	return all
}

func TestAYearOnADatabaseWithStopsAndFailuresHasNoDoubleOrUnrecordedTick(t *testing.T) {
	r, random := newRig(t), rand.New(rand.NewPCG(9, 10))
	specs, end := thousand(random), newYear.AddDate(1, 0, 0)
	r.set(specs...)
	for now := newYear.Add(time.Hour); now.Before(end); now = now.Add(time.Duration(random.Int64N(int64(120 * day)))) {
		r.failures.Store(1)
		r.clock.Store(now.Unix())
		r.timers.Wake()
		r.stop() // at whatever point it has come to
		r.start()
		r.goTo(now)
		r.goTo(now.Add(-time.Duration(random.Int64N(int64(20 * time.Hour)))))
	}
	r.failures.Store(0)
	r.goTo(end)
	ticks := r.ticks()
	for i, spec := range specs {
		var got []int64
		for _, tick := range ticks[strconv.Itoa(i)] {
			got = append(got, tick...)
		}
		require.Equal(t, moments(parsed(t, spec), newYear, end), got, "%v", spec)
	}
}
