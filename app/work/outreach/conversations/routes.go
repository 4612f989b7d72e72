package conversations

import (
	"cmp"
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// View is a conversation with its messages and promises, oldest first.
type View struct {
	Conversation
	Messages []Message `json:"messages"`
	Promises []Promise `json:"promises"`
}

func (s *Conversations) routes() {
	api.Handle(s.API, api.Route{Pattern: "GET /api/tasks/{id}/conversations", Summary: "List a task's conversations with people outside the company"},
		func(_ context.Context, m *people.Member, in *struct {
			api.ByID
			api.Paging
		}) (*api.Body[api.Page[View]], error) {
			views, err := api.Reading(s.Tasks, m, in.Key.ID, func() ([]View, error) { return s.views(in.Key.ID, in.After.ID, in.Limit+1) })
			return api.Answer(api.PageOf(views, in.Limit, func(v View) string { return v.ID.String() }), err)
		})
	api.Handle(s.API, api.Route{Pattern: "POST /api/tasks/{id}/conversations/{conversation}/close", Summary: "Stop waiting for a reply and for promises"},
		func(_ context.Context, m *people.Member, in *struct {
			api.ByID
			Conversation api.Param `path:"conversation"`
		}) (*api.Body[api.TaskView], error) {
			return s.Steer(m, in.Key.ID, func(e *task.Edit) error { return s.closeFor(m, e, in.Conversation.ID) })
		})
}

func (s *Conversations) views(id, after store.ID, limit int) ([]View, error) {
	all, err := conversationsWhere(s.DB, `task = ? AND id > ? ORDER BY id LIMIT ?`, id, after, limit)
	views := make([]View, len(all))
	if len(all) == 0 {
		return views, err
	}
	t, err := s.Tasks.Tasks.Get(id)
	for i := 0; err == nil && i < len(all); i++ {
		v := &views[i]
		v.Conversation = all[i]
		if v.Messages, err = messagesWhere(s.DB, `conversation = ? ORDER BY id`, v.ID); err == nil {
			v.Promises, err = promisesWhere(s.DB, `conversation = ?`, v.ID)
		}
		for k := range v.Messages {
			if v.Messages[k].Status == waiting && t.Status.Ended() {
				v.Messages[k].Status = withdrawn
			}
		}
	}
	return views, err
}

func (s *Conversations) closeFor(m *people.Member, e *task.Edit, id store.ID) error {
	c, err := first(conversationsWhere(e.Tx, `id = ? AND task = ?`, id, e.ID))
	if c == nil {
		return cmp.Or(err, fault.NotFound("conversation"))
	}
	if open, err := conversationsWhere(e.Tx, `id = ? AND `+awaited, id); len(open) == 0 {
		return err // a second click
	}
	return cmp.Or(s.close(e.Tx, c), c.audit(e, m.ID, "closed", ""), s.tell(e, c, "A member ended the wait for "+c.Address+". Finish without hearing from them."))
}
