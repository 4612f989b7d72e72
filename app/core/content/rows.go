package content

import (
	"context"
	"database/sql"
	"encoding/json"

	"golang.org/x/sync/errgroup"

	"deskhand/app/core/store"
)

// atOnce leaves reading connections for the site's other work.
const atOnce = 2

// InTasks is the Finder of a query whose columns are a task's id and a text.
func InTasks(db store.Querier, query string) Finder {
	return inRows(db, query, func(item *Item) any { return &item.Task }, (*Person).In)
}

// InTasksJSON is InTasks for JSON of ours, whose fields' names mention nobody.
func InTasksJSON(db store.Querier, query string) Finder {
	return inRows(db, query, func(item *Item) any { return &item.Task }, func(person *Person, text []byte) bool {
		return person.In(text) && person.In(valuesOf(text))
	})
}

// valuesOf gives the values of an object. What is nested in them may be anybody's, with a name as a key.
func valuesOf(object []byte) (values []byte) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(object, &fields) != nil {
		return object
	}
	for _, value := range fields {
		values = append(append(values, value...), " ......... "...) // too far apart to make one name
	}
	return values
}

// Together is the Finder that runs several side by side.
func Together(finders ...Finder) Finder {
	return func(ctx context.Context, person *Person, found func(Item)) error {
		finding, ctx := errgroup.WithContext(ctx)
		finding.SetLimit(atOnce)
		for _, find := range finders {
			finding.Go(func() error { return find(ctx, person, found) })
		}
		return finding.Wait()
	}
}

// InKeys is the Finder of a query whose columns are a key and a text.
func InKeys(db store.Querier, query string) Finder {
	return inRows(db, query, func(item *Item) any { return &item.Key }, (*Person).In)
}

func inRows(db store.Querier, query string, id func(*Item) any, mentions func(*Person, []byte) bool) Finder {
	type row struct {
		item Item
		text sql.RawBytes
	}
	return func(ctx context.Context, person *Person, found func(Item)) error {
		return store.Each(db, func(r *row) []any { return []any{id(&r.item), &r.text} }, func(r row) error {
			if mentions(person, r.text) {
				found(r.item)
			}
			return ctx.Err()
		}, query)
	}
}
