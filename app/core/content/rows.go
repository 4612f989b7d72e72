package content

import (
	"context"
	"database/sql"

	"deskhand/app/core/store"
)

// InTasks is the Finder of a query whose columns are a task's id and a text.
func InTasks(db store.Querier, query string) Finder {
	return inRows(db, query, func(item *Item) any { return &item.Task })
}

// InKeys is the Finder of a query whose columns are a key and a text.
func InKeys(db store.Querier, query string) Finder {
	return inRows(db, query, func(item *Item) any { return &item.Key })
}

func inRows(db store.Querier, query string, id func(*Item) any) Finder {
	type row struct {
		item Item
		text sql.RawBytes
	}
	return func(ctx context.Context, person *Person, found func(Item)) error {
		return store.Each(db, func(r *row) []any { return []any{id(&r.item), &r.text} }, func(r row) error {
			if person.In(r.text) {
				found(r.item)
			}
			return ctx.Err()
		}, query)
	}
}
