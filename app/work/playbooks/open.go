package playbooks

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/schedule"
	"deskhand/app/core/store"
)

// farthestYears is how far from today an anchor may be. Beyond that it is a slip of the hand.
const farthestYears = 10

// Opening is what a member opens a run with.
type Opening struct {
	Anchor    string `json:"anchor,omitempty" maxLength:"10" doc:"YYYY-MM-DD, the date that deadlines count from. By default today"`
	Title     string `json:"title,omitempty" maxLength:"200" doc:"By default the playbook's run_title"`
	DedupeKey string `json:"dedupe_key,omitempty" maxLength:"200" doc:"The same key again gives the run that it opened"`
}

func (c clock) anchorOf(typed string) (time.Time, error) {
	today := c.date(c.now)
	if typed == "" {
		return today, nil
	}
	anchor, err := time.Parse(time.DateOnly, typed)
	if err != nil || anchor.Before(today.AddDate(-farthestYears, 0, 0)) || anchor.After(today.AddDate(farthestYears, 0, 0)) {
		return anchor, fault.Invalid("anchor", "expected a date such as %s, within %d years of today", today.Format(time.DateOnly), farthestYears)
	}
	return anchor, nil
}

func (f feature) openByHand(m *people.Member, name string, o Opening) (id store.ID, err error) {
	if err := f.DB.Reserve.Room(0); err != nil {
		return 0, err
	}
	err = f.DB.Write(func(tx *store.Tx) error {
		b, err := f.seenBook(tx, m, name)
		switch {
		case err != nil:
			return err
		case !f.Items.Works(m, b.Team):
			return fault.Forbidden("A run is opened by a member of the playbook's team.")
		case b.Archived:
			return fault.Conflict("This playbook is archived. Restore it first.")
		}
		anchor, err := f.clock().anchorOf(o.Anchor)
		if err != nil {
			return err
		}
		var mark any
		if o.DedupeKey != "" {
			mark = audit.Digest(b.ID, []byte(o.DedupeKey))
			if id, err = store.Value[store.ID](tx, `SELECT id FROM playbook_runs WHERE playbook = ? AND mark = ?`, b.id, mark); id != 0 || err != nil {
				return err
			}
		}
		title := strings.TrimSpace(o.Title)
		id, err = f.openRun(tx, b, anchor, mark, Run{Title: title, Titled: title != "", Opener: m.ID})
		return err
	})
	return id, err
}

// tick opens one run, also after downtime, for the latest moment that has come.
func (f feature) tick(tx *store.Tx, tick schedule.Tick) error {
	b, err := loadBook(tx, tick.Key)
	if b == nil {
		return err
	}
	if _, err := f.openRun(tx, b, tick.Due, nil, Run{Missed: len(tick.Missed) + tick.Earlier}); err != nil || !tick.Next.IsZero() {
		return err
	}
	b.Spec = schedule.Spec{} // which has no moment left
	return f.putBook(tx, b, "", "changed")
}

// openRun copies the playbook's steps, so that no later edit reaches the run, and starts the first.
func (f feature) openRun(tx *store.Tx, b *book, anchor time.Time, mark any, begun Run) (_ store.ID, err error) {
	r, c := &run{playbook: b.id, Run: begun, salt: rand.Text()}, f.clock()
	r.Anchor = anchor.Format(time.DateOnly)
	r.Title = cmp.Or(fillTitle(cmp.Or(r.Title, b.RunTitle), anchor), b.Title+" "+r.Anchor)
	r.Revision, r.Team, r.Level, r.Opened, r.Status = b.Revision, b.Team, b.Level, c.now, open
	for _, step := range b.Steps {
		r.steps = append(r.steps, runStep{Step: step, Author: b.Author})
	}
	if r.id, err = tx.Insert(`INSERT INTO playbook_runs (playbook, team, mark) VALUES (?, ?, ?)`, b.id, b.Team, mark); err != nil {
		return 0, err
	}
	err = f.auditRun(tx, r, audit.Entry{
		Actor: r.Opener, Action: "opened", Digest: audit.Digest(r.salt, portable.Encode([]any{r.Title, b.Steps})),
		Detail: fmt.Sprintf("playbook=%s revision=%d anchor=%s missed=%d", b.ID, r.Revision, r.Anchor, r.Missed),
	})
	return r.id, cmp.Or(err, f.advance(tx, r, c, nil))
}
