package erasure

import (
	"context"
	"fmt"

	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// atOnce is how many tasks one write erases, so that others' writes wait only for a moment.
const atOnce = 32

// mark erases a task's own content, and leaves the other kinds' to finish.
func (x *Eraser) mark(tx *store.Tx, t *task.Task, actor, why string) error {
	title := "An erased task"
	if x.Site.Only().Language == "pt-BR" {
		title = "Uma tarefa apagada"
	}
	if err := x.Tasks.Tasks.EditIn(tx, t, func(e *task.Edit) error { return e.Erase(actor, why, title) }); err != nil {
		return err
	}
	return tx.Exec(`INSERT OR IGNORE INTO erasing (task) VALUES (?)`, t.ID)
}

// finish has every kind let go of the tasks that are marked, and then removes the last bytes.
func (x *Eraser) finish(ctx context.Context) error {
	if err := x.clear(ctx); err != nil {
		return err
	}
	return x.do(ctx, purgeChore, func(ctx context.Context) error {
		for _, kind := range x.Content.All() {
			if kind.Purge == nil {
				continue
			}
			if err := kind.Purge(ctx); err != nil {
				return fmt.Errorf("%s: %w", kind.Name, err)
			}
		}
		return x.DB.Scrub(ctx)
	})
}

func (x *Eraser) clear(ctx context.Context) error {
	for ctx.Err() == nil {
		tasks, err := store.All(x.DB, store.Column[store.ID], `SELECT task FROM erasing LIMIT ?`, 4*atOnce)
		if err != nil || len(tasks) == 0 {
			return err
		}
		tables := []string{"erasing"}
		for _, kind := range x.Content.All() {
			if tables = append(tables, kind.TaskTables...); kind.EraseTasks == nil {
				continue
			}
			if err := kind.EraseTasks(ctx, tasks); err != nil {
				return fmt.Errorf("%s: %w", kind.Name, err)
			}
		}
		err = x.DB.Write(func(tx *store.Tx) error {
			for _, table := range tables {
				if err := tx.Exec(`DELETE FROM `+table+` WHERE task IN (SELECT value FROM json_each(?))`, store.JSON{To: tasks}); err != nil {
					return err
				}
			}
			return x.owe(tx, purgeChore)
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
