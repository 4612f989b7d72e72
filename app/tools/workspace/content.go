package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"deskhand/app/core/content"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/sandboxes/container"
)

// search looks through workspaces. A task's folder goes with the task. Of a home, whose key is its employee's id, only the files that mention the person go.
type search struct {
	*Desks
	mentions content.Mentions
}

// Content is the workspaces, which live under folder.
func (d *Desks) Content(folder string, mentions content.Mentions) content.Kind {
	s := search{d, mentions}
	return content.Kind{
		Name: "workspace", Folders: []string{folder}, Find: s.find, EraseTasks: d.eraseTasks,
		Export: func(_ context.Context, item content.Item, put content.Put) error {
			if item.Task == 0 {
				return nil
			}
			t, err := d.Tasks.Tasks.Get(item.Task)
			if err != nil {
				return err
			}
			return walk(filepath.Join(d.folder(t), parts[0]), func(e entry) error { return e.export("folder", put) })
		},
		Look: func(m *people.Member, employee string) (*content.Look, error) {
			e := d.Tasks.Access.Employees.ByID(employee)
			return &content.Look{Open: d.Tasks.Access.May(m, people.See, e), Title: e.Name, Link: "/employees/" + e.Slug + "?tab=files"}, nil
		},
		Extract: func(ctx context.Context, person *content.Person, employee string, put content.Put) error {
			return s.inHome(ctx, person, employee, func(e entry) error { return e.export("home", put) })
		},
		Erase: func(ctx context.Context, _ string, person *content.Person, employee string) error {
			return s.inHome(ctx, person, employee, func(e entry) error {
				e.parent.Remove(e.Name)
				return e.parent.Sync()
			})
		},
	}
}

// entry is anything in a workspace, with its path from the top.
type entry struct {
	container.Entry
	parent *container.Folder
	path   string
}

func (e entry) export(under string, put content.Put) error {
	if data, err := read(e.parent, e.Name); err == nil { // a folder, a link or a file past the limit has no bytes to give
		return put(path.Join(under, e.path), data)
	}
	return nil
}

// walk visits all that a folder holds, if it is there: each folder after its contents.
func walk(dir string, visit func(entry) error) error {
	top, err := container.OpenFolder(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return walkIn(top, "", visit)
}

func walkIn(folder *container.Folder, at string, visit func(entry) error) error {
	defer folder.Close()
	for _, found := range folder.Entries() {
		e := entry{found, folder, path.Join(at, found.Name)}
		if e.Kind == container.Dir {
			if sub, err := folder.Sub(e.Name); err == nil {
				if err := walkIn(sub, e.path, visit); err != nil {
					return err
				}
			}
		}
		if err := visit(e); err != nil {
			return err
		}
	}
	return nil
}

func (s search) examine(ctx context.Context, person *content.Person, task store.ID, e entry) (mentions, wasRead bool, err error) {
	if named := person.InAny(e.path); named || e.Kind == container.Dir {
		return named, true, ctx.Err()
	}
	if e.Kind == container.Link {
		return person.InAny(e.parent.Target(e.Name)), true, nil
	}
	data, err := read(e.parent, e.Name)
	if err != nil {
		return false, errors.Is(err, fs.ErrNotExist), nil
	}
	return s.mentions(ctx, person, task, e.Name, data)
}

func (s search) inHome(ctx context.Context, person *content.Person, employee string, visit func(entry) error) error {
	return walk(s.home(employee), func(e entry) error {
		mentions, _, err := s.examine(ctx, person, 0, e)
		if !mentions || err != nil {
			return err
		}
		return visit(e)
	})
}

func (s search) find(ctx context.Context, person *content.Person, found func(content.Item)) error {
	look := func(dir string, item content.Item) error {
		err := walk(dir, func(e entry) error {
			mentions, wasRead, err := s.examine(ctx, person, item.Task, e)
			if item.Unread = !mentions; mentions || !wasRead {
				found(item)
			}
			if mentions {
				return fs.SkipAll
			}
			return err
		})
		if errors.Is(err, fs.SkipAll) {
			return nil
		}
		return err
	}
	for _, e := range s.Tasks.Access.Employees.All() {
		tasks, err := s.taskFolders(e.ID)
		if err == nil {
			err = look(s.home(e.ID), content.Item{Key: e.ID})
		}
		for i := 0; err == nil && i < len(tasks); i++ {
			err = look(filepath.Join(s.folder(tasks[i]), parts[0]), content.Item{Task: tasks[i].ID})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// taskFolders lists the tasks that have a folder in an employee's workspace.
func (d *Desks) taskFolders(employee string) (tasks []*task.Task, err error) {
	entries, err := os.ReadDir(filepath.Join(d.Dir, employee, "tasks"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		var id store.ID
		_ = id.UnmarshalText([]byte(entry.Name())) // no task has 0
		if t, err := d.Tasks.Tasks.Get(id); err == nil {
			tasks = append(tasks, t)
		} else if fault.Public(err) == nil {
			return nil, err
		}
	}
	return tasks, err
}

func (d *Desks) eraseTasks(ctx context.Context, tasks []store.ID) error {
	parents := map[string]bool{}
	for _, id := range tasks {
		t, err := d.Tasks.Tasks.Get(id)
		if err != nil {
			return err
		}
		// The call that the task's stop cut short may not have let go of the folder yet.
		for d.kernels.isBusy(id) {
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(10 * time.Millisecond):
			}
		}
		d.kernels.drop(func(k *kernel) bool { return k.task == id })()
		if _, err := os.Lstat(d.folder(t)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := container.RemoveFolder(d.folder(t)); err != nil {
			return err
		}
		parents[filepath.Dir(d.folder(t))] = true
	}
	var err error
	for parent := range parents {
		err = errors.Join(err, store.SyncDir(parent))
	}
	return err
}

// removeUnheld removes a deleted employee's workspace, but for the folders of tasks under legal hold.
func (d *Desks) removeUnheld(employee string) error {
	tasks, err := d.taskFolders(employee)
	if err != nil {
		return err
	}
	top := filepath.Join(d.Dir, employee)
	for _, t := range tasks {
		held, err := t.UnderHold(d.DB)
		if held {
			top = d.home(employee)
		} else if err == nil {
			err = container.RemoveFolder(d.folder(t))
		}
		if err != nil {
			return err
		}
	}
	return container.RemoveFolder(top)
}
