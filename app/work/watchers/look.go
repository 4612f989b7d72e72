package watchers

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
	"deskhand/app/formats/text"
)

const (
	longestLook = time.Minute
	shownBytes  = 200
)

// errOvertaken drops a look whose watcher was edited or deleted meanwhile.
var errOvertaken = fault.Conflict("The watcher was changed while it looked. Look again.")

// finding is a look that was judged, and is still to be stored.
type finding struct {
	outcome string
	// text is the new baseline, unless the old one stands.
	text *string
	// change and label are set when it fires.
	change string
	label  label.Label
}

// takeTurn waits until nothing else looks at a watcher.
func (s *Watchers) takeTurn(ctx context.Context, id store.ID) (done func(), err error) {
	stored, _ := s.turns.LoadOrStore(id, make(chan struct{}, 1))
	turn := stored.(chan struct{})
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// look looks once. What it saw commits together with what it does about it, so a change fires once, whenever the site crashes.
func (s *Watchers) look(ctx context.Context, id store.ID) (outcome string, err error) {
	done, err := s.takeTurn(ctx, id)
	if err != nil {
		return "", err
	}
	defer done()
	r, err := load(s.DB, id)
	if r == nil {
		return "", cmp.Or(err, errOvertaken)
	}
	after := *r
	after.state.LastLook, after.state.Failing = s.Now().UTC(), false
	found, err := s.judge(ctx, &after)
	if err == nil && found.outcome == "fired" {
		err = s.fire(&after, found)
	} else if err == nil {
		err = s.DB.Write(func(tx *store.Tx) error { return s.settle(tx, &after, found) })
	}
	if err == nil || ctx.Err() != nil || errors.Is(err, errOvertaken) {
		return found.outcome, err
	}
	return "error", s.fail(r, err)
}

// judge reads the source with the creator's present access, and brings r's state up to what it saw.
func (s *Watchers) judge(ctx context.Context, r *record) (finding, error) {
	creator := s.Access.Directory.Members.ByID(r.Creator)
	if !s.belongs(creator, r.Team) {
		return finding{}, fault.Conflict("Its creator has left, or is no longer in its team. Whoever edits it takes it over.")
	}
	ctx, cancel := context.WithTimeout(ctx, longestLook)
	defer cancel()
	seen, err := s.read(ctx, creator, &r.Watcher)
	if err != nil {
		return finding{}, err
	}
	was, found := r.state, finding{outcome: "quiet", label: seen.label}
	r.state.Value, r.state.Label = text.Prefix(cmp.Or(seen.figure, seen.text), shownBytes), seen.label
	if r.Condition.Kind != "changed" {
		if r.state.Holds, found.change, err = r.Condition.holds(seen); r.state.Holds && !was.Holds {
			found.outcome = "fired"
		}
		return found, err
	}
	before, err := store.Value[string](s.DB, `SELECT text FROM watcher_texts WHERE watcher = ?`, r.id)
	switch r.state.Seen = true; {
	case !was.Seen || !s.Access.ReadsLabel(creator, was.Label): // a diff would show what the creator may no longer read
		found.outcome, found.text = "baseline", &seen.text
	case before != seen.text:
		found = finding{"fired", &seen.text, difference(before, seen.text), seen.label.Join(was.Label)}
	}
	return found, err
}

// settle stores a look, and takes off the scheduled ones that it stands for.
func (s *Watchers) settle(tx *store.Tx, r *record, found finding) error {
	present, err := load(tx, r.id)
	if present == nil || present.Version != r.Version {
		return cmp.Or(err, errOvertaken)
	}
	if found.text != nil {
		if err := tx.Exec(`REPLACE INTO watcher_texts (watcher, text) VALUES (?, ?)`, r.id, *found.text); err != nil {
			return err
		}
	}
	if err := tx.Exec(`UPDATE watchers SET due = max(due - ?, 0) WHERE id = ?`, r.due, r.id); err != nil {
		return err
	}
	return s.putState(tx, r)
}

// fail records an error and leaves all else as it was, so the next good look compares with the last good one.
func (s *Watchers) fail(r *record, cause error) error {
	refusal := fault.Public(cause)
	if refusal == nil {
		slog.Error("a watcher cannot look", "watcher", r.id, "cause", cause)
		refusal = fault.Public(fault.ErrHidden)
	}
	message, now := refusal.Error(), s.Now().UTC()
	repeated := r.state.Failing && r.state.LastError == message
	r.state.LastLook, r.state.ErrorAt, r.state.LastError, r.state.Failing = now, now, message, true
	return s.DB.Write(func(tx *store.Tx) error {
		if err := s.settle(tx, r, finding{}); err != nil {
			return err
		}
		if r.due > 0 {
			if err := s.Timers.Set(tx, retryTimer, r.ID, now.Add(closest)); err != nil {
				return err
			}
		}
		if repeated {
			return nil
		}
		return s.addEvent(tx, r.id, Event{Kind: "error", Text: message})
	})
}
