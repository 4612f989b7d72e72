package policy

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/notify"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

var errLeft = errors.New("the site has left its hub")

// erasure stops a policy that nobody has confirmed. It says what would be lost.
type erasure string

func (e erasure) Error() string { return string(e) }

// receive takes an offer. That the site cannot apply one is no error, since the log must go on.
func (f *follower) receive(section jsontext.Value) error {
	var o offer
	if json.Unmarshal(section, &o) != nil || o.Site == "" {
		slog.Warn("the hub's policy cannot be read")
		return nil
	}
	f.settling.Lock()
	defer f.settling.Unlock()
	s, err := load(f.DB)
	if err != nil {
		return err
	}
	if len(o.For) == 0 {
		o.For = f.knows()
	}
	switch last := s.Offer; {
	case o.Serial < s.Serials[o.Site]:
		return f.refuseOld(s, o.Serial)
	case o.Site != last.Site:
	case o.Serial < last.Serial && o.Digest == last.Digest:
		return nil // late, and no different
	case o.Serial < last.Serial:
		return f.refuseOld(s, o.Serial)
	case o.Serial == last.Serial && o.Digest == last.Digest && f.settled(s):
		return nil // it came twice
	}
	if err := f.settle(o, ""); !errors.Is(err, errLeft) {
		return err
	}
	return nil
}

const mostRefused = 1000

func (f *follower) refuseOld(s stored, serial int64) (err error) {
	if !slices.Contains(s.Refused, serial) {
		err = f.change(func(tx *store.Tx, s *stored) error {
			s.Refused = append(s.Refused[max(0, len(s.Refused)-mostRefused):], serial)
			return f.audit(tx, "", refused, fmt.Sprintf("cause=old serial=%d held=%d", serial, s.Offer.Serial))
		})
	}
	return cmp.Or[error](err, fault.Conflict("Its policy is older than the one that this site holds, and was refused."))
}

// settle puts an offer in force. If it cannot go in as a whole, each of its policies is tried by itself, so that one
// which waits or is refused holds back no other. Withdrawals then wait too: what is held may be meant to take their place.
// confirmer is the admin who accepts that data is erased, if one does.
func (f *follower) settle(o offer, confirmer string) error {
	defer f.Wake()
	before, err := f.state()
	if err != nil {
		return err
	}
	whole, err := f.attempt(o, confirmer, func([]built) []built { return o.Policies })
	if err != nil {
		return err
	}
	var held []Held
	for i := 0; whole != nil && i < len(o.Policies); i++ {
		p := o.Policies[i]
		one, err := f.attempt(o, confirmer, func(inForce []built) []built {
			return append(slices.DeleteFunc(inForce, func(other built) bool { return other.Name == p.Name }), p)
		})
		if err != nil {
			return err
		}
		if one != nil {
			held = append(held, Held{p.Name, p.Version, one.Why, one.Detail})
		}
	}
	if whole != nil && held == nil {
		held = []Held{*whole}
	}
	return f.change(func(tx *store.Tx, s *stored) (err error) {
		s.Offer, s.Held, s.Run, s.Left = o, held, f.run, false
		if anyNew(held, before.Held) || anyNew(f.clashes(), before.Clashes) {
			err = f.notices.Tell(tx, notify.Notice{Kind: notify.PolicyWaits, At: f.Now()}, f.Access.Directory.Admins()...)
		}
		for _, h := range held {
			action := map[string]string{erases: "awaiting_confirmation", refused: refused}[h.Why]
			err = errors.Join(err, f.audit(tx, "", action, fmt.Sprintf("policy=%s version=%d", h.Policy, h.Version)))
		}
		return err
	})
}

func anyNew[T comparable](now, before []T) bool {
	return slices.ContainsFunc(now, func(item T) bool { return !slices.Contains(before, item) })
}

// attempt puts policies in force in one transaction, or says why they are held.
func (f *follower) attempt(o offer, confirmer string, next func(inForce []built) []built) (*Held, error) {
	err := f.change(func(tx *store.Tx, s *stored) error {
		s.Offer, s.Held = offer{Site: o.Site, Serial: o.Serial}, nil
		return f.enforce(tx, s, next(slices.Clone(s.InForce)), confirmer, confirmer != "")
	})
	if lost, ok := errors.AsType[erasure](err); ok {
		return &Held{Why: erases, Detail: string(lost)}, nil
	}
	if refusal := fault.Public(err); refusal != nil && refusal.Status < http.StatusInternalServerError {
		return &Held{Why: refused, Detail: refusal.Error()}, nil
	}
	return nil, err
}

// enforce gives each kind what the policies together demand of it, where that is new.
func (f *follower) enforce(tx *store.Tx, s *stored, policies []built, actor string, mayErase bool) error {
	policies = slices.SortedFunc(slices.Values(policies), func(a, b built) int { return precedence(a.Head, b.Head) })
	kinds, applied := f.Kinds.Published(), map[string]jsontext.Value{}
	var changed, losses []string
	var steps []portable.Joined
	for _, name := range sortedKeys(kinds) {
		joined, err := join(name, kinds[name], policies)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(policies, func(p built) bool { return len(p.Formats[name]) > 0 }) {
			applied[name] = joined.Content
		}
		if bytes.Equal(applied[name], s.Applied[name]) {
			continue
		}
		lost, err := joined.Erases(tx)
		if err != nil {
			return err
		}
		if changed, steps = append(changed, name), append(steps, joined); lost != "" {
			losses = append(losses, lost)
		}
	}
	if losses != nil && !mayErase {
		return erasure(strings.Join(losses, " "))
	}
	for _, step := range steps {
		if err := step.Apply(tx); err != nil {
			return err
		}
	}
	same := changed == nil && digestOf(headsOf(policies)) == digestOf(headsOf(s.InForce))
	if s.InForce, s.Applied = policies, applied; same {
		return nil
	}
	s.Since = f.Now().UTC()
	var names []string
	for _, p := range policies {
		names = append(names, fmt.Sprintf("%s@%d", p.Name, p.Version))
	}
	return f.audit(tx, actor, "applied", fmt.Sprintf("policies=%v changed=%v erases=%t", names, changed, losses != nil))
}

// leave ends every policy. The serial is kept, so that old offers stay refused if the site comes back.
func (f *follower) leave(tx *store.Tx, actor string) error {
	return f.changeIn(tx, func(tx *store.Tx, s *stored) error {
		if s.Serials == nil {
			s.Serials = map[string]int64{}
		}
		s.Serials[s.Offer.Site] = s.Offer.Serial
		s.Offer, s.Held, s.Left = offer{Site: s.Offer.Site, Serial: s.Offer.Serial}, nil, true
		err := f.enforce(tx, s, nil, actor, false)
		if lost, ok := errors.AsType[erasure](err); ok {
			return fault.Conflict("Leaving the hub would erase data, so change the site's own settings first. %s", lost)
		}
		return err
	})
}

func (f *follower) change(edit func(*store.Tx, *stored) error) error {
	return f.DB.Transact(f.DB.App(), func(tx *store.Tx) error {
		if link, err := f.Status(); err != nil || link.State == "off" {
			return cmp.Or(err, errLeft)
		}
		return f.changeIn(tx, edit)
	})
}

func (f *follower) changeIn(tx *store.Tx, edit func(*store.Tx, *stored) error) error {
	s, err := load(tx)
	if err == nil {
		err = edit(tx, &s)
	}
	if err != nil {
		return err
	}
	tx.OnCommit(func() { f.Hub.Publish(live.Event{Kind: noun}) })
	return tx.Exec(`REPLACE INTO policy_state (id, state) VALUES (1, ?)`, string(portable.Encode(s)))
}

func (f *follower) audit(tx *store.Tx, actor, action, detail string) error {
	return f.Log.Append(tx, audit.Entry{Actor: actor, Action: noun + "." + action, Subject: noun, Detail: detail})
}
