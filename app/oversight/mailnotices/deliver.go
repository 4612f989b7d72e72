package mailnotices

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"deskhand/app/connectors/smtp"
	"deskhand/app/core/live"
	"deskhand/app/core/store"
)

// outage is why no message gets through. It lasts until one does, or the settings change.
type outage struct {
	settings, problem string
	retry             time.Time
}

func (m *Mailer) down() *outage {
	if o := m.outage.Load(); o != nil && o.settings == m.server.Only().Version {
		return o
	}
	return nil
}

// note records how the server took a message, and returns the outage if there is one.
func (m *Mailer) note(server *Server, failure error) (o *outage) {
	if _, rejected := errors.AsType[*smtp.Rejection](failure); failure != nil && !rejected {
		o = &outage{settings: server.Version, problem: failure.Error(), retry: m.Now().Add(retryAfter)}
	}
	if before := m.outage.Swap(o); (before == nil) != (o == nil) {
		m.Notices.Hub.Publish(live.Event{Kind: serverKind.Noun})
	}
	return o
}

// Run mails what is due until ctx ends, beginning with what a restart left.
func (m *Mailer) Run(ctx context.Context) {
	for ctx.Err() == nil {
		wake, again := m.wake, (<-chan time.Time)(nil)
		if err := errors.Join(m.mailDue(ctx), m.schedule()); err != nil && ctx.Err() == nil {
			slog.Error("cannot work on the mail queue", "cause", err)
			wake, again = nil, time.After(retryAfter) // what was sent and could not be recorded is not sent over and over
		}
		select {
		case <-ctx.Done():
		case <-wake:
		case <-again:
		}
	}
}

func (m *Mailer) mailDue(ctx context.Context) error {
	members, failures := store.All(m.db, store.Column[string], `SELECT DISTINCT member FROM notice_mail INDEXED BY notice_mail_due WHERE due <= ?`, m.Now().UnixMilli())
	for _, member := range members {
		if ctx.Err() == nil {
			failures = errors.Join(failures, m.mailMember(ctx, member))
		}
	}
	return failures
}

// mailMember sends one message with everything that is due, so that an outage ends in no flood.
func (m *Mailer) mailMember(ctx context.Context, id string) error {
	server, member := m.server.Only(), m.Access.Directory.Members.ByID(id)
	ready, digest, err := m.sift(id)
	if err != nil || len(ready) == 0 || !server.set() || !member.Present() {
		return err
	}
	// What is for another address stays due, for the next round.
	address := ready[0].address
	ready = slices.DeleteFunc(ready, func(q queued) bool { return q.address != address })
	o := m.down()
	if o == nil || !o.retry.After(m.Now()) {
		failure := m.tell(ctx, server, cmp.Or(address, member.Email), m.letter(server, member, ready, digest))
		if failure != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if o = m.note(server, failure); o == nil && failure != nil {
			return m.backOff(id, ready, failure)
		}
	}
	return m.db.Write(func(tx *store.Tx) error {
		if o != nil && o != m.down() {
			return nil // mended meanwhile, so they stay due
		}
		for i := 0; o != nil && i < len(ready); i++ {
			ready[i].due = o.retry
		}
		return settle(tx, ready, "")
	})
}

// schedule sets the timer for the earliest notice in the queue.
func (m *Mailer) schedule() error {
	next, err := store.One(m.db, func(due *time.Time) []any { return []any{store.Millis{To: due}} }, `SELECT due FROM notice_mail ORDER BY due LIMIT 1`)
	if next == nil {
		return err
	}
	if next.Equal(m.scheduled) && next.After(m.Now()) {
		return nil
	}
	err = m.db.Write(func(tx *store.Tx) error { return m.Timers.Set(tx, dueTimer, "", *next) })
	if err == nil {
		m.scheduled = *next
	}
	return err
}
