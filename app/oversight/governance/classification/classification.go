// Package classification lets people set the level of a task, a file or a model connection. Whoever may steer a task can raise one,
// and only an admin lowers one.
package classification

import (
	"cmp"
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/connection"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
)

type choice struct {
	Level label.Level `json:"classification" enum:"public,internal,confidential,restricted"`
}

type change struct {
	api.ByID
	Body choice
}

type routes struct{ api.Tasks }

// Register adds the routes.
func Register(a *api.API, tasks api.Tasks, models *connection.Models) {
	registerConnections(a, models)
	r := routes{tasks}
	api.Handle(a, api.Route{Pattern: "PUT /api/tasks/{id}/classification", Summary: "Raise a task's classification or, as an admin, lower it"}, r.ofTask)
	api.Handle(a, api.Route{Pattern: "PUT /api/files/{id}/classification", Summary: "Raise a file's classification and its task's or, as an admin, lower the file's"}, r.ofFile)
}

func mayChange(m *people.Member, from, to label.Level) error {
	if from.Above(to) && !m.Administers() {
		return fault.Forbidden("Only an admin can lower a classification.")
	}
	return nil
}

func (r routes) ofTask(_ context.Context, m *people.Member, in *change) (*api.Body[api.TaskView], error) {
	level := in.Body.Level
	return r.Steer(m, in.Key.ID, func(e *task.Edit) error {
		if err := mayChange(m, e.Level, level); err != nil {
			return err
		}
		if p := r.Access.Projects.ByID(e.Project); p != nil && p.Level.Above(level) {
			return fault.Conflict("The task's project is %s. Lower that first.", p.Level)
		}
		higher, err := file.Above(e, level)
		if higher != nil {
			return fault.Conflict("The file %s is %s. Lower that first.", higher.Name, higher.Level)
		} else if err != nil {
			return err
		}
		return e.Classify(m.ID, level)
	})
}

func (r routes) ofFile(_ context.Context, m *people.Member, in *change) (*api.Body[*file.File], error) {
	id, err := r.Files.TaskOf(in.Key.ID)
	if err != nil {
		return nil, err
	}
	// Someone who may not read a task is not told what files it has.
	if t, err := r.Tasks.Tasks.Get(id); err != nil || !r.Access.Reads(m, &t.Scope) {
		return nil, file.ErrNoSuchFile
	}
	var f *file.File
	_, err = r.Steer(m, id, func(e *task.Edit) (err error) {
		if f, err = file.In(e, in.Key.ID); err != nil {
			return err
		}
		highest, err := file.Highest(e, f.Name)
		if err := cmp.Or(err, mayChange(m, highest, in.Body.Level)); err != nil {
			return err
		}
		return file.Classify(e, m.ID, f, in.Body.Level)
	})
	return api.Answer(f, err)
}
