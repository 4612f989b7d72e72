package revision

import (
	"cmp"
	"maps"
	"slices"

	"deskhand/app/core/fault"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

const mostFromHub = 500

// Policy is the kind as a hub publishes it: content by name, each ready to be approved. Publishing approves it.
func (k Kind[T]) Policy() portable.Policy[map[string]T] {
	return portable.Policy[map[string]T]{Check: k.checkAll, Show: k.show, Combine: func(first, second map[string]T) map[string]T {
		both := map[string]T{}
		maps.Copy(both, first)
		maps.Copy(both, second)
		return both
	}}
}

func (k Kind[T]) checkAll(all *map[string]T) error {
	if len(*all) > mostFromHub {
		return fault.TooLarge("content", "can hold at most %d of them", mostFromHub)
	}
	for _, name := range slices.Sorted(maps.Keys(*all)) {
		content := (*all)[name]
		err := cmp.Or(checkName(name), k.Vet(&content))
		if err == nil {
			err = k.ready(&content)
		}
		if err != nil {
			return fault.Within(name, err)
		}
		(*all)[name] = content
	}
	return nil
}

func (k Kind[T]) show(all map[string]T) portable.Items {
	items := portable.Items{}
	for name, content := range all {
		items[name] = k.Export(&content)
	}
	return items
}

// Share reports the versions in use to a hub, and takes a hub's, as the kind of policy with this name.
// The site's own items stay beneath the hub's, and are there again after a withdrawal.
func (s *Shelf[T]) Share(name string) {
	s.services.Kinds.Report(name, func() portable.Items {
		all := map[string]T{}
		for _, item := range s.InUse() {
			all[item.Name] = item.Serving.Content
		}
		return s.show(all)
	})
	policy := s.Policy()
	policy.Apply, policy.Clashing = s.take, s.clashes
	s.services.Kinds.Publish(name, policy)
}

func (s *Shelf[T]) clashes() []string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.hub)), func(name string) bool { return s.own[name] == nil || s.own[name].State == Retired })
}

func (s *Shelf[T]) take(tx *store.Tx, all map[string]T) error {
	stored, err := s.stored(tx, `from_hub`)
	held := map[string]*Item[T]{}
	for _, old := range stored {
		held[old.Name] = old
		if _, stays := all[old.Name]; err == nil && !stays && !old.withdrawn() {
			next := *old
			next.State, next.Serving = Retired, nil
			err = s.commit(Change[T]{Tx: tx, Old: old, New: &next}, string(Retired))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		content, old := all[name], held[name]
		if err != nil || old != nil && !old.withdrawn() && same(&content, &old.Serving.Content) {
			continue
		}
		next := *cmp.Or(old, new(newItem[T](name)))
		next.FromHub = true
		s.redraft(&next, content, Hub)
		s.approve(&next, Hub)
		err = s.commit(Change[T]{Tx: tx, Old: old, New: &next}, string(Approved))
	}
	return err
}
