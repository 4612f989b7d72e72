package decision

import (
	"context"
	"encoding/json"
	"errors"

	"deskhand/app/core/content"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Content is what decisions showed. Who decided what, and when, outlives it.
func (in *Inbox) Content() content.Kind {
	return content.Kind{
		Name: "decision", Tables: []string{"decisions"}, Find: content.InTasksJSON(in.DB, `SELECT task, card FROM decisions`),
		Export: func(_ context.Context, item content.Item, put content.Put) error {
			all, err := store.All(in.DB, fields, `SELECT `+columns+` FROM decisions d WHERE d.task = ? ORDER BY d.id`, item.Task)
			if err != nil || len(all) == 0 {
				return err
			}
			data, err := json.MarshalIndent(all, "", "  ")
			return errors.Join(err, put("decisions.json", data))
		},
		EraseTasks: func(_ context.Context, tasks []store.ID) error {
			return in.DB.Write(func(tx *store.Tx) error {
				all, err := store.All(tx, fields, `SELECT `+columns+` FROM decisions d WHERE d.task IN (SELECT value FROM json_each(?))`, store.JSON{To: tasks})
				for i := 0; err == nil && i < len(all); i++ {
					err = tx.Exec(`UPDATE decisions SET card = ? WHERE id = ?`, store.JSON{To: all[i].record()}, all[i].ID)
				}
				return err
			})
		},
	}
}

// record names what stays, so a field that is added later is erased.
func (c *Card) record() *Card {
	kept := &Card{Tool: c.Tool, Demand: c.Demand, Escalated: c.Escalated, Choice: c.Choice, DecidedBy: c.DecidedBy, Created: c.Created, Expires: c.Expires}
	for _, vote := range c.Votes {
		kept.Votes = append(kept.Votes, task.Vote{Member: vote.Member, Seat: vote.Seat, At: vote.At})
	}
	return kept
}
