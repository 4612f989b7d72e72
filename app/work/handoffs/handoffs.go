// Package handoffs lets an employee give part of its work to a colleague, as a task of its own.
//
// That task has the first one's requester, audience, label, project, mode and limits, and the gate holds it to the authority
// of every employee that it came through. A task waits only for those that it started, so the waits form a tree.
package handoffs

import (
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/connection"
	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
)

const (
	// deepest is how often the same work can be handed on.
	deepest = 3
	// mostHandoffs bounds a whole chain, for each message from a person.
	mostHandoffs = 20
)

// Services are what hand-offs stand on.
type Services struct {
	api.Tasks
	DB       *store.Store
	Models   *connection.Models
	Timers   *timer.Timers
	Registry *tool.Registry
	Content  *content.Kinds
	API      *api.API
}

// Handoffs starts, follows and delivers hand-offs.
type Handoffs struct {
	Services
	tasks *task.Tasks
}

// Register adds the tool, its checks and the route.
func Register(services Services) (*Handoffs, error) {
	h := &Handoffs{Services: services, tasks: services.Tasks.Tasks}
	h.Content.FreeTables("handoffs")
	h.Access.Employees.Vet(h.vetColleagues)
	h.Access.Employees.Follow(h.paused)
	h.tasks.AddSection(h.section)
	h.tasks.Allow(h.share)
	h.tasks.FollowEnd(h.ended)
	h.tasks.FollowLevel(h.risen)
	h.Timers.Handle(deliverTimer, h.deliver)
	h.Registry.AddCheck(h.checkHandoff)
	h.Registry.AddCheck(h.checkBorrowedTool)
	h.Registry.AddCheck(h.checkRepeat)
	api.Handle(h.API, api.Route{Pattern: "GET /api/tasks/{id}/handoffs", Summary: "List the tasks that a task handed off, oldest first"}, h.list)
	return h, h.registerTool()
}

func (h *Handoffs) list(_ context.Context, m *people.Member, in *struct {
	api.ByID
	api.Paging
}) (*api.Body[api.Page[api.TaskView]], error) {
	ids, err := api.Reading(h.Tasks, m, in.Key.ID, func() ([]store.ID, error) {
		return store.All(h.DB, store.Column[store.ID], `SELECT task FROM handoffs h WHERE parent = ? AND task > ? AND EXISTS (
			SELECT 1 FROM task_audience a WHERE a.principal IN (SELECT value FROM json_each(?)) AND a.task = h.task) ORDER BY task LIMIT ?`,
			in.Key.ID, in.After.ID, store.JSON{To: h.Access.Principals(m)}, in.Limit+1)
	})
	views := make([]api.TaskView, len(ids))
	for i, id := range ids {
		t, err := h.tasks.Get(id)
		if err != nil {
			return nil, err
		}
		views[i] = h.View(m, t)
	}
	return api.Answer(api.PageOf(views, in.Limit, func(v api.TaskView) string { return v.ID.String() }), err)
}
