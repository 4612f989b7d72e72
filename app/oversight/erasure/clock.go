package erasure

import (
	"context"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/timer"
)

type today struct {
	Date string `json:"date" format:"date" doc:"Today's date in the site's time zone, by something other than the server's clock"`
}

func (x *Eraser) registerClock() {
	api.Handle(x.API, api.Route{Pattern: "GET /api/clock", Summary: "Tell the server's time, and whether it has leapt", Right: people.Audit},
		func(context.Context, *people.Member, *api.None) (*api.Body[timer.Reading], error) {
			return api.Answer(x.Timers.Read())
		})
	api.Handle(x.API, api.Route{Pattern: "POST /api/clock/confirm", Summary: "Confirm the date after a leap of the clock, so that erasure goes on", Right: people.Configure},
		func(_ context.Context, m *people.Member, in *api.Body[today]) (*api.Body[timer.Reading], error) {
			return api.Answer(x.confirm(m, in.Body.Date))
		})
}

func (x *Eraser) confirm(m *people.Member, date string) (timer.Reading, error) {
	clock, err := x.Timers.Read()
	if shown := clock.Now.In(x.Site.Only().Location()).Format(time.DateOnly); err == nil && shown != date {
		err = fault.Invalid("date", "the server's clock says %s; if that is wrong, set the clock first", shown)
	}
	if err != nil || clock.Sure() {
		return clock, err
	}
	defer x.worker.ring()
	return timer.Reading{Now: clock.Now}, x.Timers.Confirm(clock, func(tx *store.Tx) error {
		tx.OnCommit(func() { x.Hub.Publish(live.Event{Kind: "clock", Audience: admins}) })
		return x.Log.Append(tx, audit.Entry{Actor: m.ID, Action: "clock.confirmed", Subject: "clock", Detail: "leapt_from=" + clock.LeaptFrom.Format(time.RFC3339)})
	})
}
