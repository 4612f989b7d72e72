package task

import (
	"slices"

	"deskhand/app/core/people"
)

// TakeOver makes a member the requester. The last one then sees the task only if they would anyway.
func (e *Edit) TakeOver(member string) error {
	last := e.Requester
	e.Requester, e.Withheld, e.stateChanged = member, false, true
	e.Shared = slices.DeleteFunc(slices.Clone(e.Shared), func(id string) bool { return id == member })
	e.Append(Entry{Kind: TakenOver, Actor: member, Text: last})
	if err := e.Tx.Exec(`DELETE FROM task_audience WHERE principal = ? AND task = ?`, people.Principal(last), e.ID); err != nil {
		return err
	}
	if err := e.Tx.Exec(`UPDATE tasks SET requester = ?, chat = '', dedupe_key = NULL WHERE id = ?`, member, e.ID); err != nil {
		return err
	}
	return e.saveAudience()
}
