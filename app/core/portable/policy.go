package portable

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// Policy describes a kind that a hub can publish. T's zero value demands nothing, and is what a withdrawal applies.
type Policy[T any] struct {
	// Check refuses content, and tidies it. The hub runs it before it publishes, and each site again.
	Check func(*T) error
	// Older has a function for each earlier format, oldest first, which gives the content as such a site reads it.
	// A later format only adds to an earlier one, so T reads them all.
	Older []func(T) any
	// Combine joins two policies of one site. Where both cannot hold, the second wins.
	Combine func(first, second T) T
	// Show gives content as the kind's report would, to compare the two.
	Show func(T) Items

	// The rest runs only at a site.

	// Apply puts content in place of what the hub last demanded. It keeps the site's own items.
	Apply func(*store.Tx, T) error
	// Erases, if set, tells an admin what data applying would destroy. Empty is none.
	Erases func(store.Querier, T) (string, error)
	// Clashing, if set, names the site's own items that the hub's now stand in front of.
	Clashing func() []string
}

// Published is a [Policy] of any type.
type Published interface {
	// Format is the newest one that the kind knows, from 1.
	Format() int
	// Build checks content, and gives it in each format, oldest first.
	Build(content jsontext.Value) ([]jsontext.Value, error)
	// Join checks and combines contents. Of none it gives the content that demands nothing.
	Join(contents []jsontext.Value) (Joined, error)
	Clashes() []string
}

// Joined is all that a site's policies demand of one kind.
type Joined struct {
	Content jsontext.Value
	Show    func() Items
	Apply   func(*store.Tx) error
	Erases  func(store.Querier) (string, error)
}

// Format implements [Published].
func (p Policy[T]) Format() int { return len(p.Older) + 1 }

// read refuses unknown fields, since to pass over a demand would be to apply a part of a policy.
func (p Policy[T]) read(content jsontext.Value) (value T, err error) {
	if err = json.Unmarshal(content, &value, json.RejectUnknownMembers(true)); err == nil {
		err = p.Check(&value)
		return value, err
	}
	field, problem := "content", "has the wrong type or form"
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
		field = strings.ReplaceAll(string(wrong.JSONPointer[1:]), "/", ".")
	}
	if errors.Is(err, json.ErrUnknownName) {
		problem = "there is no such field"
	}
	return value, fault.Invalid(field, "%s", problem)
}

// Build implements [Published].
func (p Policy[T]) Build(content jsontext.Value) (formats []jsontext.Value, _ error) {
	value, err := p.read(content)
	if err != nil {
		return nil, err
	}
	for _, older := range p.Older {
		formats = append(formats, Encode(older(value)))
	}
	return append(formats, Encode(value)), nil
}

// Join implements [Published].
func (p Policy[T]) Join(contents []jsontext.Value) (Joined, error) {
	var all T
	for _, content := range contents {
		next, err := p.read(content)
		if err != nil {
			return Joined{}, err
		}
		all = p.Combine(all, next)
	}
	return Joined{
		Content: Encode(all),
		Show:    func() Items { return p.Show(all) },
		Apply:   func(tx *store.Tx) error { return p.Apply(tx, all) },
		Erases: func(q store.Querier) (string, error) {
			if p.Erases == nil {
				return "", nil
			}
			return p.Erases(q, all)
		},
	}, nil
}

// Clashes implements [Published].
func (p Policy[T]) Clashes() []string {
	if p.Clashing == nil {
		return nil
	}
	return p.Clashing()
}
