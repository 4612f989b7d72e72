package revision

import (
	"bytes"
	"crypto/rand"
	"encoding/json/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

var validName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fault.Invalid("name", "must be up to 64 small letters, digits, hyphens and underscores")
	}
	return nil
}

// Edit is one person's change to an item, which it makes if there is none.
type Edit[T any] struct {
	Name string
	// IfMatch is the version that the person saw; empty for any.
	IfMatch string
	// OnlyNew refuses to change an item that exists.
	OnlyNew bool
	// Apply changes a copy of the latest content, and the team, which it may set to a slug or an id.
	Apply func(content *T, team *string) error
}

func newItem[T any](name string) Item[T] {
	return Item[T]{ID: core.GenerateDefaultRandomId(), Name: name, State: Draft, Salt: rand.Text()}
}

func same[T any](a, b *T) bool { return bytes.Equal(portable.Encode(a), portable.Encode(b)) }

// act changes the item of a name in one transaction. change gets nil for one that is not there,
// and gives the item as it becomes, or nil to delete it, and the word for the audit log, or none if nothing changed.
func (s *Shelf[T]) act(m *people.Member, name string, change func(*Item[T]) (*Item[T], string, error)) (next *Item[T], _ error) {
	err := s.services.DB.Write(func(tx *store.Tx) error {
		found, err := s.stored(tx, `name = ?`, name)
		if err != nil {
			return err
		}
		var old *Item[T]
		if found = slices.DeleteFunc(found, (*Item[T]).withdrawn); len(found) > 0 {
			if old = found[0]; old.FromHub {
				return fault.Forbidden("The hub's policy sets this %s, so it cannot be changed here. Give yours another name.", s.word())
			}
		}
		var action string
		if next, action, err = change(old); err != nil || action == "" {
			return err
		}
		return s.commit(Change[T]{Tx: tx, Actor: m.ID, Old: old, New: next}, action)
	})
	return next, err
}

// on is act for an item that exists, of which change gets a copy.
func (s *Shelf[T]) on(m *people.Member, name string, change func(Item[T]) (*Item[T], string, error)) (*Item[T], error) {
	return s.act(m, name, func(old *Item[T]) (*Item[T], string, error) {
		if old == nil {
			return nil, "", fault.NotFound(s.word())
		}
		return change(*old)
	})
}

// Save makes an edit. One that changes nothing makes nobody an editor, unless it brings a retired item back as a draft.
func (s *Shelf[T]) Save(m *people.Member, e Edit[T]) (*Item[T], error) {
	if err := checkName(e.Name); err != nil {
		return nil, err
	}
	return s.act(m, e.Name, func(old *Item[T]) (*Item[T], string, error) {
		if err := s.admit(m, old, e); err != nil {
			return nil, "", err
		}
		next, action := newItem[T](e.Name), "created"
		if old != nil {
			next, action = *old, "changed"
		}
		var content T
		team := s.TeamOf(&next)
		if err := json.Unmarshal(portable.Encode(next.Latest.Content), &content); err != nil {
			return nil, "", err
		}
		if err := e.Apply(&content, &team); err != nil {
			return nil, "", err
		}
		if err := s.place(m, &next, team, old == nil); err != nil {
			return nil, "", err
		}
		if err := s.Vet(&content); err != nil {
			return nil, "", err
		}
		switch {
		case old != nil && old.State != Retired && same(&content, &old.Latest.Content):
			if next.Team == old.Team {
				action = ""
			}
		case next.Serving != nil && same(&content, &next.Serving.Content):
			next.State, next.Latest = Approved, *next.Serving
		default:
			s.redraft(&next, content, m.ID)
		}
		return &next, action, nil
	})
}

func (s *Shelf[T]) admit(m *people.Member, old *Item[T], e Edit[T]) error {
	switch seen := strings.Trim(e.IfMatch, `"`); {
	case old != nil && e.OnlyNew:
		return &fault.Error{Status: http.StatusPreconditionFailed, Field: "name", Message: "is taken"}
	case old != nil && !s.Develops(m, old.Team):
		return s.notDeveloper()
	case seen != "" && (old == nil || seen != "*" && seen != old.version()):
		return fault.New(http.StatusPreconditionFailed, "Somebody changed this after you loaded it. Load it again.")
	}
	return nil
}

func (s *Shelf[T]) notDeveloper() error {
	return fault.Forbidden("Only an admin, or a developer or maintainer of its team, can edit a %s.", s.word())
}

// place gives an item its team. Moving one takes a maintainer, since the team decides who approves.
func (s *Shelf[T]) place(m *people.Member, item *Item[T], team string, isNew bool) error {
	teams := s.services.Directory.Teams
	if team != "" {
		found := teams.Find(team)
		if found == nil {
			return fault.Invalid("team", "is not a team")
		}
		team = found.ID
	} else if isNew && !m.Administers() {
		own := teams.Where(func(t *people.Team) bool { return s.Develops(m, t.ID) })
		if len(own) > 1 {
			return fault.Invalid("team", "is needed, since you develop for several")
		}
		if len(own) == 1 {
			team = own[0].ID
		}
	}
	switch {
	case !isNew && team == s.TeamOf(item):
		return nil
	case !s.Develops(m, team):
		return s.notDeveloper()
	case !isNew && !s.maintains(m, item.Team):
		return fault.Forbidden("Only an admin or a maintainer of its team can give a %s to another.", s.word())
	}
	item.Team = team
	return nil
}

// redraft puts content in the open draft, or starts the next one.
func (s *Shelf[T]) redraft(item *Item[T], content T, editor string) {
	mark := item.Latest.Mark
	if mark.Number == 0 || mark.ApprovedBy != "" {
		mark = Mark{Number: mark.Number + 1}
	}
	if editor != Hub && !slices.Contains(mark.Editors, editor) {
		mark.Editors = append(slices.Clone(mark.Editors), editor)
	}
	mark.EditedAt, mark.Digest = s.services.Now().UTC(), audit.Digest(item.Salt, portable.Encode([]any{mark.Number, content}))
	item.State, item.Latest = Draft, Version[T]{mark, content}
	if s.EditSuspends {
		item.Serving = nil
	}
}
