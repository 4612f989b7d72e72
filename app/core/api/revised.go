package api

import (
	"context"
	"encoding/json/v2"
	"errors"
	"strconv"
	"strings"

	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/revision"
)

// Revised serves a shelf. V embeds both the content T and [revision.Head], and its other fields are read-only.
type Revised[T, V any] struct {
	Shelf *revision.Shelf[T]
	// Path is that of the list, as in /api/calculators.
	Path string
	// Approve and Retire end the paths of those acts.
	Approve, Retire string
	// View shows an item's latest content.
	View func(revision.Head, T) V
	// Detail, if set, adds to the view of one item what a list leaves out.
	Detail func(*people.Member, *revision.Item[T], *V) error
}

// Approval names the draft that was shown.
type Approval struct {
	Digest string `json:"digest" required:"false" maxLength:"100" doc:"revision.latest.digest, as it was shown. A stale one is 409"`
}

// Redraft is the input of a route that creates or changes an item.
type Redraft[V any] struct {
	Guarded
	IfNoneMatch string `header:"If-None-Match" doc:"* refuses to change one that exists"`
	Body        Patch[V]
}

// Register adds list, get, put, delete, the approved versions, and approving, retiring and discarding.
func (r Revised[T, V]) Register(a *API) {
	route := func(method, suffix, summary string) Route {
		return Route{Pattern: method + " " + r.Path + suffix, Summary: strings.ReplaceAll(summary, "%", strings.ReplaceAll(r.Shelf.Noun, "_", " "))}
	}
	byName := func(route Route, act func(*people.Member, string) (*revision.Item[T], error)) {
		Handle(a, route, func(_ context.Context, m *people.Member, in *Named) (*Versioned[V], error) {
			return r.answer(m)(act(m, in.Name))
		})
	}
	Handle(a, route("GET", "", "List the %s"), r.list)
	byName(route("GET", "/{name}", "Get a %"), func(_ *people.Member, name string) (*revision.Item[T], error) { return r.Shelf.Get(name) })
	Handle(a, route("PUT", "/{name}", "Create a %, or change its draft"), func(_ context.Context, m *people.Member, in *struct {
		Named
		Guarded
		IfNoneMatch string `header:"If-None-Match" doc:"* refuses to change one that exists"`
		Body        Patch[V]
	}) (*Versioned[V], error) {
		return r.Save(m, in.Name, &Redraft[V]{in.Guarded, in.IfNoneMatch, in.Body})
	})
	Handle(a, route("DELETE", "/{name}", "Delete a % that is not in use"), func(_ context.Context, m *people.Member, in *Named) (*None, error) {
		return nil, r.Shelf.Delete(m, in.Name)
	})
	Handle(a, route("POST", "/{name}/"+r.Approve, "Put a %'s draft in use"), func(_ context.Context, m *people.Member, in *struct {
		Named
		Body *Approval
	}) (*Versioned[V], error) {
		if in.Body == nil {
			in.Body = &Approval{}
		}
		return r.answer(m)(r.Shelf.Approve(m, in.Name, in.Body.Digest))
	})
	byName(route("POST", "/{name}/"+r.Retire, "Take a % out of use"), r.Shelf.Retire)
	byName(route("POST", "/{name}/discard", "Drop a %'s draft, and keep the version in use"), r.Shelf.Discard)
	Handle(a, route("GET", "/{name}/versions", "List a %'s approved versions, newest first"), r.versions)
}

// Save is the handler of PUT, for a feature that also takes the name in the body.
func (r Revised[T, V]) Save(m *people.Member, name string, in *Redraft[V]) (*Versioned[V], error) {
	edit := revision.Edit[T]{Name: name, IfMatch: in.IfMatch, OnlyNew: in.IfNoneMatch == "*", Apply: func(content *T, team *string) error {
		view := r.View(revision.Head{Team: *team}, *content)
		if err := in.Body.Apply(&view); err != nil {
			return err
		}
		var head revision.Head
		var edited T
		data := portable.Encode(view)
		err := errors.Join(json.Unmarshal(data, &head), json.Unmarshal(data, &edited))
		*content, *team = edited, head.Team
		return err
	}}
	return r.answer(m)(r.Shelf.Save(m, edit))
}

func (r Revised[T, V]) answer(m *people.Member) func(*revision.Item[T], error) (*Versioned[V], error) {
	return func(item *revision.Item[T], err error) (*Versioned[V], error) {
		if err != nil {
			return nil, err
		}
		head := r.Shelf.Head(m, item)
		view := r.View(head, item.Latest.Content)
		if r.Detail != nil {
			err = r.Detail(m, item, &view)
		}
		return &Versioned[V]{ETag: `"` + head.Version + `"`, Body: &view}, err
	}
}

func (r Revised[T, V]) list(_ context.Context, m *people.Member, in *Names) (*Body[Page[V]], error) {
	page := PageByName(r.Shelf.All(), in, func(item *revision.Item[T]) string { return item.Name })
	views := mapped(page.Items, func(item *revision.Item[T]) V { return r.View(r.Shelf.Head(m, item), item.Latest.Content) })
	return Answer(Page[V]{Items: views, Next: page.Next}, nil)
}

func (r Revised[T, V]) versions(_ context.Context, _ *people.Member, in *struct {
	Named
	Paging
}) (*Body[Page[revision.Version[T]]], error) {
	item, err := r.Shelf.Get(in.Name)
	if err != nil {
		return nil, err
	}
	versions, err := r.Shelf.Versions(item, in.After.ID, in.Limit+1)
	return Answer(PageOf(versions, in.Limit, func(v revision.Version[T]) string { return strconv.Itoa(v.Number) }), err)
}
