package api

import (
	"context"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
)

type posting struct {
	Title string `json:"title,omitempty" maxLength:"300" doc:"The chat's by default"`
}

func (s Tasks) registerChats(a *API) {
	Handle(a, Route{Pattern: "GET /api/chats", Summary: "List the caller's own chats, newest first, with those that became tasks"},
		func(_ context.Context, m *people.Member, in *TaskQuery) (*Body[Page[TaskView]], error) {
			return s.page(m, in, func(f task.Filter) ([]task.Task, error) { return s.Tasks.Chats(m.ID, f) })
		})
	Handle(a, Route{Pattern: "POST /api/tasks/{id}/post", Summary: "Add a chat to the tasks, which its employee's team can read"},
		func(_ context.Context, m *people.Member, in *struct {
			ByID
			Body *posting
		}) (*Body[TaskView], error) {
			return s.Steer(m, in.Key.ID, func(e *task.Edit) error {
				if e.Requester != m.ID {
					return fault.Forbidden("Only the member who began a chat can add it to the tasks.")
				}
				if e.Chat && in.Body != nil && strings.TrimSpace(in.Body.Title) != "" {
					e.Title = strings.TrimSpace(in.Body.Title)
				}
				return e.Post(s.Access, m.ID)
			})
		})
}
