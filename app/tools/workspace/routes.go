package workspace

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/people"
	"deskhand/sandboxes/container"
)

// Inside names something in a workspace.
type Inside struct {
	Path string `query:"path" maxLength:"4096" doc:"From the top of the folder, with / between its parts"`
}

type listing = api.Body[api.Page[container.Entry]]

// Readiness says what can run in the sandbox.
type Readiness struct {
	Parts []Part `json:"parts"`
}

var errTooLarge = fault.TooLarge("path", "a file can be at most %d MB; ask the employee to compress or split it", file.MaxBytes>>20)

func (d *Desks) registerRoutes() {
	api.Handle(d.API, api.Route{Pattern: "GET /api/sandbox", Summary: "Tell what can run in the sandbox, and why not"},
		func(ctx context.Context, _ *people.Member, _ *api.None) (*api.Body[Readiness], error) {
			return api.Answer(Readiness{Examine(ctx, d.Sandbox)}, nil)
		})
	api.Handle(d.API, api.Route{Pattern: "GET /api/tasks/{id}/workspace", Summary: "List a folder of a task's workspace"},
		func(_ context.Context, m *people.Member, in *struct {
			api.ByID
			Inside
			api.Names
		}) (*listing, error) {
			return inTask(d, m, in.ByID, func(dir string) (*listing, error) { return list(dir, in.Path, &in.Names) })
		})
	api.Handle(d.API, api.Route{Pattern: "GET /api/tasks/{id}/workspace/file", Summary: "Download a file of a task's workspace"},
		func(_ context.Context, m *people.Member, in *struct {
			api.ByID
			Inside
		}) (*api.Download, error) {
			return inTask(d, m, in.ByID, func(dir string) (*api.Download, error) { return download(dir, in.Path) })
		})
	api.Handle(d.API, api.Route{Pattern: "GET /api/employees/{slug}/workspace", Summary: "List a folder of an employee's home"},
		func(_ context.Context, m *people.Member, in *struct {
			api.Slug
			Inside
			api.Names
		}) (*listing, error) {
			return inHome(d, m, in.Slug, func(dir string) (*listing, error) { return list(dir, in.Path, &in.Names) })
		})
	api.Handle(d.API, api.Route{Pattern: "GET /api/employees/{slug}/workspace/file", Summary: "Download a file of an employee's home"},
		func(_ context.Context, m *people.Member, in *struct {
			api.Slug
			Inside
		}) (*api.Download, error) {
			return inHome(d, m, in.Slug, func(dir string) (*api.Download, error) { return download(dir, in.Path) })
		})
}

func inTask[T any](d *Desks, m *people.Member, in api.ByID, use func(dir string) (*T, error)) (*T, error) {
	return api.Reading(d.Tasks, m, in.Key.ID, func() (*T, error) {
		t, err := d.Tasks.Tasks.Get(in.Key.ID)
		if err != nil {
			return nil, err
		}
		return use(filepath.Join(d.folder(t), parts[0]))
	})
}

func inHome[T any](d *Desks, m *people.Member, in api.Slug, use func(dir string) (*T, error)) (*T, error) {
	e, err := api.VisibleEmployee(d.Tasks.Access, m, in.Slug)
	if err != nil {
		return nil, err
	}
	if !d.Tasks.Access.May(m, people.See, e) {
		return nil, fault.Forbidden("You do not have the right to see this employee's work.")
	}
	return use(d.home(e.ID))
}

func list(dir, inside string, page *api.Names) (*listing, error) {
	var entries []container.Entry
	err := within(dir, func(top *container.Folder) error {
		folder, err := top.Sub(cmp.Or(inside, "."))
		if err != nil {
			return err
		}
		entries = folder.Entries()
		return folder.Close()
	})
	if inside == "" && errors.Is(err, file.ErrNoSuchFile) {
		err = nil // nothing has run there yet
	}
	return api.Answer(api.PageByName(entries, page, func(e container.Entry) string { return e.Name }), err)
}

func download(dir, inside string) (*api.Download, error) {
	var data []byte
	err := within(dir, func(top *container.Folder) (err error) {
		data, err = read(top, inside)
		return err
	})
	return api.Attachment(path.Base(inside), data, err)
}

func within(dir string, use func(*container.Folder) error) error {
	top, err := container.OpenFolder(dir)
	if err == nil {
		defer top.Close()
		err = use(top)
	}
	switch {
	case errors.Is(err, container.ErrNotPlain):
		return fault.Invalid("path", "%v", err)
	case errors.Is(err, fs.ErrNotExist):
		return file.ErrNoSuchFile
	}
	return err
}
