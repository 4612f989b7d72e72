package task

import (
	"context"
	"encoding/json"
	"errors"

	"deskhand/app/core/content"
)

// Content is tasks and chats with their journals. [Edit.Erase] erases them.
func (s *Tasks) Content() content.Kind {
	return content.Kind{
		Name: "task", Tables: []string{"tasks", "journal"},
		Find: content.Together(
			content.InTasks(s.db, `SELECT id, json_extract(state, '$.title', '$.result', '$.error', '$.detail') || ifnull(dedupe_key, '') FROM tasks`),
			content.InTasksJSON(s.db, `SELECT task, entry FROM journal`),
		),
		Export: func(_ context.Context, item content.Item, put content.Put) error {
			t, err := s.Get(item.Task)
			if err != nil {
				return err
			}
			journal, err := s.Entries(t.ID, 0, t.Entries)
			if err != nil {
				return err
			}
			record, recordErr := json.MarshalIndent(t, "", "  ")
			entries, entriesErr := json.MarshalIndent(journal, "", "  ")
			return errors.Join(recordErr, entriesErr, put("task.json", record), put("journal.json", entries))
		},
	}
}
