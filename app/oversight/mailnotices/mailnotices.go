// Package mailnotices mails notices, singly or as a digest, as each member prefers.
//
// A notice joins a queue in the transaction that stores it. Whether and when it is mailed is decided
// as late as can be, so that it follows what the member has read, may see and prefers by then.
package mailnotices

import (
	"context"
	"sync/atomic"
	"time"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/notify"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
	"deskhand/app/core/vault"
)

const dueTimer = "mail.due"

// Services are what mail stands on.
type Services struct {
	Notices notify.Notices
	Access  access.Checker
	Tasks   *task.Tasks
	Site    *site.Settings
	Egress  *egress.Guard
	Vault   *vault.Vault
	Timers  *timer.Timers
	API     *api.API
	Now     func() time.Time
}

// Mailer works through the queue.
type Mailer struct {
	Services
	db     *store.Store
	server *config.Set[Server]
	wake   chan struct{}
	outage atomic.Pointer[outage]
	// scheduled is the timer's due time, which only Run touches.
	scheduled time.Time
}

// Register adds the mail server's settings and the routes. Nothing is mailed until [Mailer.Run].
func Register(services Services) (m *Mailer, err error) {
	m = &Mailer{Services: services, db: services.Notices.DB, wake: make(chan struct{}, 1)}
	if m.server, err = config.Bind(m.Notices.Base, serverKind); err != nil {
		return nil, err
	}
	m.server.Follow(func(c config.Change[Server]) error {
		if err := m.reconsider(c.Tx, ""); err != nil || !c.New.set() {
			return err
		}
		return m.Egress.AllowSaved(c.Tx, c.Actor, "smtp://"+c.New.address())
	})
	m.Site.Follow(func(c config.Change[site.Site]) error {
		if c.Old.Timezone == c.New.Timezone {
			return nil
		}
		return m.reconsider(c.Tx, "")
	})
	m.Notices.Follow(m.enqueue)
	// Timers fire in batches, so the handler leaves the talk with a slow server to Run.
	m.Timers.Handle(dueTimer, func(context.Context, string) error {
		m.rouse()
		return nil
	})
	m.routes()
	return m, nil
}

func (m *Mailer) rouse() {
	select {
	case m.wake <- struct{}{}:
	default:
	}
}
