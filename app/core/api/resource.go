package api

import (
	"context"
	"net/http"
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// Versioned is an answer whose ETag can be sent back as If-Match.
type Versioned[T any] struct {
	ETag string `header:"ETag"`
	Body *T
}

// WithVersion answers with a value of configuration.
func WithVersion[T any](value *T, err error) (*Versioned[T], error) {
	if err != nil {
		return nil, err
	}
	return &Versioned[T]{ETag: `"` + config.MetaOf(value).Version + `"`, Body: value}, nil
}

// Guarded is the input of an edit that honours If-Match.
type Guarded struct {
	IfMatch string `header:"If-Match"`
}

// Named is the input of a route whose path ends in a name.
type Named struct {
	Name string `path:"name"`
}

// Resource registers list, get, put and delete for a kind of configuration that is addressed by name.
func Resource[T any](a *API, path, noun string, set *config.Set[T], right people.Right) {
	resource(a, path, noun, set, right, right, func(*people.Member, *T) bool { return true })
}

// resource is Resource with a right each to read and to write. visible is also asked about nil, a value that is not there yet.
func resource[T any](a *API, path, noun string, set *config.Set[T], read, write people.Right, visible func(*people.Member, *T) bool) {
	route := func(method, suffix, summary string) Route {
		if method == http.MethodGet {
			return Route{Pattern: method + " " + path + suffix, Summary: summary, Right: read}
		}
		return Route{Pattern: method + " " + path + suffix, Summary: summary, Right: write}
	}
	Handle(a, route("GET", "", "List the "+noun+"s"), func(_ context.Context, m *people.Member, in *Names) (*Body[Page[*T]], error) {
		return Answer(PageByName(slices.DeleteFunc(set.All(), func(value *T) bool { return !visible(m, value) }), in, set.KeyOf), nil)
	})
	Handle(a, route("GET", "/{name}", "Get one "+noun), func(_ context.Context, m *people.Member, in *Named) (*Versioned[T], error) {
		if value := set.ByKey(in.Name); value != nil && visible(m, value) {
			return WithVersion(value, nil)
		}
		return nil, fault.NotFound(noun)
	})
	Handle(a, route("PUT", "/{name}", "Create or change one "+noun), func(ctx context.Context, m *people.Member, in *struct {
		Named
		Guarded
		IfNoneMatch string `header:"If-None-Match" doc:"* refuses to change one that exists"`
		Body        Patch[T]
	}) (*Versioned[T], error) {
		if !visible(m, set.ByKey(in.Name)) {
			return nil, fault.NotFound(noun)
		}
		apply := func(value *T) error {
			if in.IfNoneMatch == "*" && config.MetaOf(value).ID != "" {
				return &fault.Error{Status: http.StatusPreconditionFailed, Field: "name", Message: "is taken"}
			}
			return in.Body.Apply(value)
		}
		return WithVersion(set.Save(config.Edit[T]{Actor: m.ID, ByKey: ByKey(ctx), Key: in.Name, Create: true, IfMatch: in.IfMatch, Apply: apply}))
	})
	Handle(a, route("DELETE", "/{name}", "Delete one "+noun), func(_ context.Context, m *people.Member, in *Named) (*None, error) {
		if !visible(m, set.ByKey(in.Name)) {
			return nil, fault.NotFound(noun)
		}
		return nil, set.Delete(m.ID, in.Name)
	})
}

// Change is the input of a route that edits the one value of its kind.
type Change[T any] struct {
	Guarded
	Body Patch[T]
}

func (c *Change[T]) edit(m *people.Member) config.Edit[T] {
	return config.Edit[T]{Actor: m.ID, IfMatch: c.IfMatch, Apply: c.Body.Apply}
}

// Single registers get, for every member, and put, for admins.
func Single[T any](a *API, path, noun string, set *config.Set[T]) { SingleFor(a, path, noun, set, "") }

// SingleFor is Single for a value that only those with a right may get.
func SingleFor[T any](a *API, path, noun string, set *config.Set[T], right people.Right) {
	Handle(a, Route{Pattern: "GET " + path, Summary: "Get " + noun, Right: right}, func(context.Context, *people.Member, *None) (*Versioned[T], error) {
		return WithVersion(set.Only(), nil)
	})
	Handle(a, Route{Pattern: "PUT " + path, Summary: "Change " + noun, Right: people.Configure},
		func(_ context.Context, m *people.Member, in *Change[T]) (*Versioned[T], error) {
			return WithVersion(set.Save(in.edit(m)))
		})
}
