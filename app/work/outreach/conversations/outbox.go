package conversations

import (
	"cmp"
	"context"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Queued is an approved message that has not been able to leave.
type Queued struct {
	ID      store.ID     `json:"id"`
	Task    api.TaskView `json:"task"`
	Channel string       `json:"channel" enum:"email,whatsapp"`
	To      string       `json:"to"`
	Since   time.Time    `json:"since"`
	Body
}

func (s *Conversations) outboxRoutes() {
	api.Handle(s.API, api.Route{Pattern: "GET /api/outbox", Summary: "List the approved messages that wait for their link, from the tasks that the caller can read"}, s.outbox)
	api.Handle(s.API, api.Route{Pattern: "POST /api/outbox/{id}/retry", Summary: "Try a waiting message now"},
		func(_ context.Context, m *people.Member, in *api.ByID) (*api.None, error) {
			return nil, s.nudge(m, in.Key.ID, func(*task.Edit, *Message) error { return nil })
		})
	api.Handle(s.API, api.Route{Pattern: "DELETE /api/outbox/{id}", Summary: "Take a waiting message back. Its task goes on without it"},
		func(_ context.Context, m *people.Member, in *api.ByID) (*api.None, error) {
			return nil, s.nudge(m, in.Key.ID, func(e *task.Edit, message *Message) error { return takeBack(m, e, message) })
		})
}

// outbox keeps a message in the list during each try.
func (s *Conversations) outbox(_ context.Context, m *people.Member, in *api.Paging) (*api.Body[api.Page[Queued]], error) {
	all, err := store.All(s.DB, func(q *Queued) []any {
		return []any{&q.ID, &q.Task.ID, &q.Channel, &q.To, store.Millis{To: &q.Since}, store.JSON{To: &q.Body}}
	}, `SELECT m.id, m.task, channel, address, m.at, m.value FROM conversation_messages m CROSS JOIN conversations c ON c.id = m.conversation CROSS JOIN tasks t ON t.id = m.task
		WHERE NOT m.settled AND m.id > ? AND m.status IN (?, ?) AND m.value ->> 'problem' IS NOT NULL AND t.status IN ('queued', 'running', 'waiting_external') ORDER BY m.id`,
		in.After.ID, waiting, sending)
	shown := []Queued{}
	for i := 0; err == nil && i < len(all) && len(shown) <= in.Limit; i++ {
		var t *task.Task
		if t, err = s.Tasks.Tasks.Get(all[i].Task.ID); err == nil && s.Access.Reads(m, &t.Scope) {
			all[i].Task = s.View(m, t)
			shown = append(shown, all[i])
		}
	}
	return api.Answer(api.PageOf(shown, in.Limit, func(q Queued) string { return q.ID.String() }), err)
}

// nudge changes a message for a member who steers its task, and has the gate look at it again.
func (s *Conversations) nudge(m *people.Member, id store.ID, change func(*task.Edit, *Message) error) error {
	owner, err := store.Value[store.ID](s.DB, `SELECT task FROM conversation_messages WHERE id = ? AND kind = ?`, id, Outbound)
	if err != nil {
		return err
	}
	_, err = s.Steer(m, owner, func(e *task.Edit) error {
		message, err := first(messagesWhere(e.Tx, `id = ?`, id))
		if message == nil {
			return cmp.Or(err, fault.NotFound("task"))
		}
		e.Wake(task.Unreachable)
		return change(e, message)
	})
	return err
}

func takeBack(m *people.Member, e *task.Edit, message *Message) error {
	if message.Status == withdrawn {
		return nil
	} else if message.Status != waiting {
		return fault.Conflict("This message has left, or is being tried at this moment.")
	}
	c, err := byID(e.Tx, message.Conversation)
	if err != nil {
		return err
	}
	message.Status = withdrawn
	return cmp.Or(message.save(e.Tx), c.audit(e, m.ID, "withdrawn", ""))
}
