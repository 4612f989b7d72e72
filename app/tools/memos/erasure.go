package memos

import (
	"cmp"
	"context"

	"deskhand/app/core/audit"
	"deskhand/app/core/content"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

func (s *memos) registerContent() {
	s.Content.FreeTables("memo_critics", "memo_follow_ups")
	s.Content.Add(content.Kind{
		Name: noun, Tables: []string{"memos"}, Find: content.InTasksJSON(s.DB, `SELECT task, memo FROM memos WHERE memo IS NOT NULL`),
		Export: func(_ context.Context, item content.Item, put content.Put) error {
			all, err := memosOf(s.DB, item.Task)
			if err != nil || len(all) == 0 {
				return err
			}
			return put("memos.json", portable.Encode(all))
		},
		EraseTasks: func(_ context.Context, tasks []store.ID) error {
			return s.DB.Write(func(tx *store.Tx) error { return s.erase(tx, tasks) })
		},
	})
}

// erase leaves of a memo only what its employee's record counts. An answer to its follow-up has a copy of the note.
func (s *memos) erase(tx *store.Tx, tasks []store.ID) error {
	ids, err := store.All(tx, store.Column[store.ID], `UPDATE memos SET memo = NULL
		WHERE task IN (SELECT CAST(value AS INTEGER) FROM json_each(?)) AND memo IS NOT NULL RETURNING id`, store.JSON{To: tasks})
	for _, id := range ids {
		err = cmp.Or(err, s.core.Timers.Cancel(tx, followUpTimer, id.String()),
			s.withdraw(tx, audit.System, id, func(e *task.Edit) error { return e.Erase(audit.System, task.ByDeletion, e.Title) }))
	}
	return err
}
