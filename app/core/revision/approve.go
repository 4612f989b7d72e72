package revision

import (
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// Approve puts the draft in use. digest is that of the draft which the approver saw, or empty for whichever there is.
func (s *Shelf[T]) Approve(m *people.Member, name, digest string) (*Item[T], error) {
	seen, err := s.Get(name)
	if err != nil {
		return nil, err
	}
	unready := s.ready(&seen.Latest.Content) // which may be slow, so not in the transaction
	return s.on(m, name, func(item Item[T]) (*Item[T], string, error) {
		switch {
		case !s.maintains(m, item.Team):
			return nil, "", s.notMaintainer()
		case digest != "" && digest != item.Latest.Digest, seen.Latest.Digest != item.Latest.Digest:
			return nil, "", fault.Conflict("This %s changed after it was shown to you. Look at it again.", s.word())
		case item.State == Approved && item.Latest.ApprovedBy == m.ID:
			return &item, "", nil // a second click
		case item.State != Draft:
			return nil, "", fault.Conflict("This %s has no draft that waits.", s.word())
		case s.barred(m, &item):
			return nil, "", fault.Forbidden("You edited this draft, so it needs another maintainer or admin.")
		case fault.Public(unready) != nil:
			return nil, "", fault.Conflict("This %s is not ready. %s", s.word(), fault.Public(unready))
		case unready != nil:
			return nil, "", unready
		}
		s.approve(&item, m.ID)
		return &item, string(Approved), nil
	})
}

func (s *Shelf[T]) approve(item *Item[T], by string) {
	item.Latest.ApprovedBy, item.Latest.ApprovedAt = by, s.services.Now().UTC()
	item.State, item.Serving = Approved, new(item.Latest)
}

func (s *Shelf[T]) notMaintainer() error {
	return fault.Forbidden("Only an admin or a maintainer of the %s's team can do this.", s.word())
}

// Retire takes an item out of use. Saving it makes a draft, which needs an approval like any other.
func (s *Shelf[T]) Retire(m *people.Member, name string) (*Item[T], error) {
	return s.on(m, name, func(item Item[T]) (*Item[T], string, error) {
		if !s.maintains(m, item.Team) {
			return nil, "", s.notMaintainer()
		}
		if item.State == Retired {
			return &item, "", nil
		}
		item.State, item.Serving = Retired, nil
		return &item, string(Retired), nil
	})
}

// Discard drops the draft in favour of the version that serves.
func (s *Shelf[T]) Discard(m *people.Member, name string) (*Item[T], error) {
	return s.on(m, name, func(item Item[T]) (*Item[T], string, error) {
		switch {
		case !s.Develops(m, item.Team):
			return nil, "", s.notDeveloper()
		case item.Serving == nil:
			return nil, "", fault.Conflict("This %s has no version in use to go back to.", s.word())
		case item.State == Approved:
			return &item, "", nil
		}
		item.State, item.Latest = Approved, *item.Serving
		return &item, "discarded", nil
	})
}

// Delete removes an item that is not in use, with its versions. A developer can delete only one that was never approved.
func (s *Shelf[T]) Delete(m *people.Member, name string) error {
	_, err := s.on(m, name, func(item Item[T]) (*Item[T], string, error) {
		firstDraft := item.Latest.Number == 1 && item.Latest.ApprovedBy == ""
		switch {
		case !s.maintains(m, item.Team) && (!firstDraft || !s.Develops(m, item.Team)):
			return nil, "", s.notMaintainer()
		case item.Serving != nil:
			return nil, "", fault.Conflict("This %s is in use. Take it out of use first.", s.word())
		}
		return nil, "deleted", nil
	})
	return err
}
