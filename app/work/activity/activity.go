// Package activity shows what an employee has been doing, and tells the members who watch it.
package activity

import (
	"context"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Item is one line of an employee's feed.
type Item struct {
	ID     store.ID    `json:"id"`
	Task   store.ID    `json:"task"`
	Title  string      `json:"title" doc:"Empty for a task that the caller may not read"`
	Kind   task.Kind   `json:"kind" enum:"assigned,message,posted,asked,decided,ended"`
	At     time.Time   `json:"at"`
	Actor  string      `json:"actor,omitempty" doc:"The member's id, when a person did it"`
	Choice string      `json:"choice,omitempty" doc:"The kind of decision that was asked, or what was decided"`
	Tool   string      `json:"tool,omitempty"`
	Status task.Status `json:"status,omitempty" doc:"How the task ended"`
}

type feature struct{ api.Tasks }

// Register adds the feed and the watching.
func Register(a *api.API, tasks api.Tasks) {
	f := feature{tasks}
	api.Handle(a, api.Route{Pattern: "GET /api/employees/{slug}/activity", Summary: "List what happened in an employee's tasks, newest first"}, f.feed)
	f.registerWatching(a)
}

func (f feature) feed(_ context.Context, m *people.Member, in *struct {
	api.Slug
	api.Paging
}) (*api.Body[api.Page[Item]], error) {
	e, err := api.VisibleEmployee(f.Access, m, in.Slug.Slug)
	if err != nil {
		return nil, err
	}
	found, err := f.Tasks.Tasks.Activity(f.Access.Principals(m), task.Filter{Employee: e.ID, After: in.After.ID, Limit: in.Limit + 1})
	if err != nil {
		return nil, err
	}
	milestones := api.PageOf(found, in.Limit, func(milestone task.Milestone) string { return milestone.ID.String() })
	page, tasks := api.Page[Item]{Next: milestones.Next}, map[store.ID]*task.Task{}
	for _, milestone := range milestones.Items {
		if tasks[milestone.Task] == nil {
			if tasks[milestone.Task], err = f.Tasks.Tasks.Get(milestone.Task); err != nil {
				return nil, err
			}
		}
		t, entry := tasks[milestone.Task], milestone.Entry
		item := Item{ID: milestone.ID, Task: t.ID, Kind: entry.Kind, At: entry.At, Status: entry.Status}
		if entry.Seq == 1 {
			item.Kind = "assigned"
		}
		if f.Access.Reads(m, &t.Scope) {
			item.Title, item.Actor, item.Choice, item.Tool = t.Title, entry.Actor, entry.Choice, entry.Tool
		} else if entry.Kind != task.Ended {
			continue // of such a task, only the status is theirs to know
		}
		page.Items = append(page.Items, item)
	}
	return api.Answer(page, nil)
}
