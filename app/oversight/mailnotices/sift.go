package mailnotices

import (
	"slices"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// sift returns the notices to mail a member now, and whether they make a digest. It drops or postpones the others that are due.
func (m *Mailer) sift(id string) (ready []queued, digest bool, err error) {
	now, member, settings := m.Now(), m.Access.Directory.Members.ByID(id), m.Site.Only()
	due, err := m.dueFor(id, now)
	if err != nil {
		return nil, false, err
	}
	wanted, err := notify.PreferencesOf(m.db, id)
	if err != nil {
		return nil, false, err
	}
	var others []queued
	deliveries := wanted.ByKind()
	for _, q := range due {
		news, err := m.isNews(member, q.Notice)
		if err != nil {
			return nil, false, err
		}
		switch mail, moment := deliveries[q.Kind].Mail, nextDigest(q.At.In(settings.Location()), wanted.DigestHour); {
		case !news || mail == notify.Never || !m.server.Only().set():
			others = append(others, q)
		case mail == notify.Digest && moment.After(now):
			q.due = moment
			others = append(others, q)
		default:
			ready, digest = append(ready, q), digest || mail == notify.Digest
		}
	}
	if others == nil {
		return ready, digest, nil
	}
	return ready, digest, m.db.Write(func(tx *store.Tx) error {
		// If what this went by has just changed, they stay due, and are sifted again.
		latest, err := notify.PreferencesOf(tx, id)
		if err != nil || latest.Version != wanted.Version || m.Site.Only() != settings {
			return err
		}
		return settle(tx, others, "")
	})
}

// asking lists the kinds that are stale once the task no longer waits for anybody.
var asking = []notify.Kind{notify.Asked, notify.Reminder, notify.Escalated, notify.TooFew, notify.NeedsInput}

func (m *Mailer) isNews(member *people.Member, n notify.Notice) (bool, error) {
	// Whoever took an account over can mark a warning as read, so it is mailed all the same.
	if !member.Mailable() || n.Read && !slices.Contains(notify.Warnings, n.Kind) {
		return false, nil
	}
	if n.Task == 0 {
		return true, nil
	}
	t, err := m.Tasks.Get(n.Task)
	if fault.Public(err) != nil {
		return false, nil //nolint:nilerr // the task is gone
	}
	if err != nil {
		return false, err
	}
	waiting := t.Decision != 0 && t.Reason != task.Expired
	return m.Access.Involves(member, &t.Scope) && (waiting || !slices.Contains(asking, n.Kind)), nil
}

// nextDigest is the first time after a moment that its zone's clocks show the hour.
func nextDigest(after time.Time, hour int) time.Time {
	for day := after.Day(); ; day++ {
		if moment := time.Date(after.Year(), after.Month(), day, hour, 0, 0, 0, after.Location()); moment.After(after) {
			return moment
		}
	}
}
