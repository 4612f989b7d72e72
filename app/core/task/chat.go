package task

import (
	"deskhand/app/core/access"
	"deskhand/app/core/employee"
	"deskhand/app/core/store"
)

// Post makes a task of a chat, once, and records who can read it from now on. actor is empty when the employee's work did it.
func (e *Edit) Post(checker access.Checker, actor string) error {
	if !e.Chat {
		return nil
	}
	e.Chat, e.FromChat, e.Team, e.stateChanged = false, true, checker.Employees.ByID(e.Employee).Team, true
	e.Append(Entry{Kind: Posted, Actor: actor, Readers: checker.Readers(&e.Scope)})
	if err := e.Tx.Exec(`UPDATE tasks SET team = ?, chat = 'posted' WHERE id = ?`, e.Team, e.ID); err != nil {
		return err
	}
	return e.saveAudience()
}

// Chats returns a page of the chats that a member began, newest first, with those that became tasks.
func (s *Tasks) Chats(member string, f Filter) ([]Task, error) {
	return store.All(s.db, fields, `SELECT `+columns+` FROM tasks t INDEXED BY tasks_chats
		WHERE t.chat != '' AND t.requester = ?1 AND t.employee != '`+employee.House+`' AND ?2 IN ('', t.employee) AND t.id < ?3 ORDER BY t.id DESC LIMIT ?4`,
		member, f.Employee, f.After.Below(), f.Limit)
}
