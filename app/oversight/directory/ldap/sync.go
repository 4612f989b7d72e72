package ldap

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/oversight/directory/roster"
)

const (
	retryAfter = time.Minute
	// fewLeavers may always go at once, as long as somebody stays.
	fewLeavers = 3
)

// The states of the directory.
const (
	off, waiting, inStep, failing, holding = "off", "waiting", "ok", "failing", "holding"
)

// Status is how the last sync went.
type Status struct {
	State string `json:"state" enum:"off,waiting,ok,failing,holding" doc:"waiting is before the first sync. While failing or holding, nobody is deactivated for being absent"`
	Findings
	Held     int       `json:"held" doc:"How many leavers wait for an admin to confirm them"`
	SyncedAt time.Time `json:"synced_at,omitzero" doc:"When the directory was last read whole"`
}

func (f *feature) status() (status Status, err error) {
	if !f.settings.Only().Enabled {
		return Status{State: off}, nil
	}
	stored, err := store.One(f.Base.DB, func(s *Status) []any { return []any{store.JSON{To: s}} }, `SELECT status FROM ldap_status`)
	return *cmp.Or(stored, &Status{State: waiting}), err
}

func (f *feature) interval(state string) time.Duration {
	if state == failing {
		return retryAfter
	}
	return time.Duration(f.settings.Only().SyncMinutes) * time.Minute
}

// syncInBackground returns at once, because the site's other timers wait for a handler. It sets the next timer first,
// so a sync that a crash cuts short is made up for.
func (f *feature) syncInBackground(ctx context.Context, _ string) error {
	if !f.settings.Only().Enabled {
		return nil
	}
	last, err := f.status()
	if err != nil {
		return err
	}
	if err := f.Base.DB.Write(func(tx *store.Tx) error { return f.RefreshIn(tx, people.LDAP, f.interval(last.State)) }); err != nil {
		return err
	}
	if f.queued.CompareAndSwap(false, true) {
		f.background.Go(func() {
			f.syncing.Lock()
			defer f.syncing.Unlock()
			f.queued.Store(false)
			if _, err := f.sync(ctx, 0); err != nil && ctx.Err() == nil {
				slog.Error("cannot sync with the LDAP server", "cause", err)
			}
		})
	}
	return nil
}

func (f *feature) syncNow(ctx context.Context, m *people.Member, confirmed int) (Status, error) {
	if !f.settings.Only().Enabled {
		return Status{}, fault.Conflict("LDAP is off. Turn it on first.")
	}
	err := f.Base.DB.Write(func(tx *store.Tx) error {
		return f.Base.Log.Append(tx, audit.Entry{Actor: m.ID, Action: "ldap.sync_asked", Subject: "ldap", Detail: fmt.Sprintf("confirm_leavers=%d", confirmed)})
	})
	if err != nil {
		return Status{}, err
	}
	f.syncing.Lock()
	defer f.syncing.Unlock()
	return f.sync(ctx, confirmed)
}

func (f *feature) sync(ctx context.Context, confirmed int) (Status, error) {
	last, err := f.status()
	if err != nil || last.State == off {
		return last, err
	}
	// Read before the directory is, so that whoever first signs in meanwhile is not taken for a leaver.
	kept, err := roster.KeptBy(f.Base.DB, people.LDAP)
	if err != nil {
		return last, err
	}
	v := f.survey(ctx, f.settings.Only())
	if ctx.Err() != nil {
		return last, ctx.Err()
	}
	next := Status{State: failing, Findings: v.Findings, SyncedAt: last.SyncedAt}
	if v.Problem == nil {
		next.State, next.SyncedAt = inStep, f.Now().UTC()
		if next.Held = v.suspectLeavers(kept); next.Held > confirmed {
			next.State = holding
		} else {
			next.Held = 0
		}
		if err = f.apply(ctx, v, kept, next.State == holding); err != nil && ctx.Err() == nil {
			slog.Error("cannot apply what the LDAP server says", "cause", err)
			next.State, next.Problem, err = failing, &Problem{Message: fault.ErrHidden.Error()}, nil
		}
	}
	if err != nil {
		return last, err
	}
	return next, f.record(last, next)
}

// suspectLeavers counts those who would go for being absent, if they are so many that the directory is more likely wrong.
func (v *survey) suspectLeavers(kept []roster.Kept) (leavers int) {
	staying := 0
	for _, k := range kept {
		switch {
		case !k.Active || v.disabled[k.Key]:
		case v.people[k.Key].Active:
			staying++
		default:
			leavers++
		}
	}
	if staying == 0 || leavers > max(staying, fewLeavers) {
		return leavers
	}
	return 0
}

// apply goes over leavers and members before newcomers, who may need an address that the others give up.
func (f *feature) apply(ctx context.Context, v *survey, kept []roster.Kept, hold bool) error {
	var gone []string
	var present []roster.Person
	newcomers := maps.Clone(v.people)
	for _, k := range kept {
		delete(newcomers, k.Key)
		switch p, found := v.people[k.Key]; {
		case hold && !p.Active && !v.disabled[k.Key]:
		case found:
			present = append(present, p)
		case k.Active || !k.Gone:
			gone = append(gone, k.Member)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(newcomers)) {
		if newcomers[key].Active {
			present = append(present, newcomers[key])
		}
	}
	if err := roster.ChangeEach(f.Roster, people.LDAP, gone, (*roster.Batch).Remove); err != nil {
		return err
	}
	var conflicts []string
	err := roster.ChangeEach(f.Roster, people.LDAP, present, func(b *roster.Batch, p roster.Person) error {
		outcome, err := applyPerson(b, p)
		if outcome.Conflict != "" {
			conflicts = append(conflicts, p.Key)
		}
		return cmp.Or(err, ctx.Err())
	})
	if err != nil {
		return err
	}
	return f.Change(people.LDAP, func(b *roster.Batch) error { return b.KeepConflicts(conflicts) })
}

func applyPerson(b *roster.Batch, p roster.Person) (outcome roster.Outcome, err error) {
	if p.Member, err = b.MemberOf(p.Key); err != nil {
		return outcome, err
	}
	return b.Apply(p)
}

// record keeps the status, and audits a change of state.
func (f *feature) record(last, next Status) error {
	return f.Change(people.LDAP, func(b *roster.Batch) error {
		f.Announce(b.Tx)
		err := b.Tx.Exec(`REPLACE INTO ldap_status (id, status) VALUES (1, ?)`, store.JSON{To: next})
		if err != nil || last.State == next.State {
			return err
		}
		if next.State == failing {
			err = f.RefreshIn(b.Tx, people.LDAP, retryAfter)
		}
		return cmp.Or(err, b.Audit("ldap.state_changed", "ldap", fmt.Sprintf("state=%s held=%d", next.State, next.Held)))
	})
}
