package mailnotices

import (
	"errors"
	"log/slog"
	"slices"
	"time"

	"deskhand/app/core/notify"
	"deskhand/app/core/store"
)

const (
	// retryAfter is the wait for a server that is down. For a rejected message it doubles with each try.
	retryAfter = time.Minute
	// maxTries keeps trying for nearly three days. Even a 5xx is tried again: it is also how a wrongly set relay answers.
	maxTries = 13
)

// queued is a notice that may still be mailed.
type queued struct {
	notify.Notice
	// address is empty for the one that the member has when the notice is mailed.
	address string
	tries   int
	// due is when to look at it again; zero for never.
	due time.Time
}

func (m *Mailer) enqueue(tx *store.Tx, member string, notice notify.Notice) error {
	if !m.server.Only().set() {
		return nil
	}
	tx.OnCommit(m.rouse)
	// A warning goes to the address that the member had before the change that it tells of, so a new address cannot divert it.
	address := ""
	if to := m.Access.Directory.Members.ByID(member); to.Mailable() && slices.Contains(notify.Warnings, notice.Kind) {
		address = to.Email
	}
	return tx.Exec(`INSERT INTO notice_mail (notice, member, address) VALUES (?, ?, ?)`, notice.ID, member, address)
}

// reconsider has a member's queue, or everyone's, looked at anew, since what it waits for has changed.
func (m *Mailer) reconsider(tx *store.Tx, member string) error {
	tx.OnCommit(m.rouse)
	return tx.Exec(`UPDATE notice_mail SET due = 0 WHERE ?1 IN ('', member)`, member)
}

func (m *Mailer) dueFor(member string, now time.Time) ([]queued, error) {
	return store.All(m.db, func(q *queued) []any { return append(notify.Fields(&q.Notice), &q.address, &q.tries) },
		`SELECT `+notify.Columns+`, q.address, q.tries FROM notice_mail q JOIN notices n ON n.id = q.notice WHERE q.member = ? AND q.due <= ? ORDER BY n.id`,
		member, now.UnixMilli())
}

// settle gives each notice its due time, or takes it off the queue.
func settle(tx *store.Tx, notices []queued, problem string) (err error) {
	for _, q := range notices {
		if q.due.IsZero() {
			err = errors.Join(err, tx.Exec(`DELETE FROM notice_mail WHERE notice = ?`, q.ID))
		} else {
			err = errors.Join(err, tx.Exec(`UPDATE notice_mail SET due = ?, tries = ?, problem = ? WHERE notice = ?`, q.due.UnixMilli(), q.tries, problem, q.ID))
		}
	}
	return err
}

// backOff postpones the notices of a message that was rejected.
func (m *Mailer) backOff(member string, notices []queued, rejection error) error {
	for i := range notices {
		q := &notices[i]
		if q.tries++; q.tries < maxTries {
			q.due = m.Now().Add(retryAfter << (q.tries - 1))
		} else {
			slog.Warn("gave up mailing a notice, which stays in the app", "member", member, "cause", rejection)
		}
	}
	return m.db.Write(func(tx *store.Tx) error { return settle(tx, notices, rejection.Error()) })
}
