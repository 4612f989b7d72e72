// Package workspace gives each task a folder and each employee a home, and runs programs there in a sandbox.
//
//	EMPLOYEE/home                the employee's own files, shared by its tasks
//	EMPLOYEE/tasks/ID/work       the task's files, and whatever it makes
//	EMPLOYEE/tasks/ID/tables     the task's typed tables, read-only inside
//	EMPLOYEE/tasks/ID/state.json what the server knows of the folder; no sandbox sees it
//	spare/NAME                   the empty folders of a kernel that waits for a task
package workspace

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
	"deskhand/sandboxes/container"
	"deskhand/sandboxes/python"
)

const (
	removeTimer = "workspace.remove"
	// mostAtWork is how many calls run in sandboxes at once. Others wait their turn.
	mostAtWork = 8
)

// Services are what workspaces stand on.
type Services struct {
	Dir      string
	Sandbox  *container.Runtime
	DB       *store.Store
	Tasks    api.Tasks
	Site     *site.Settings
	Timers   *timer.Timers
	Registry *tool.Registry
	API      *api.API
	Now      func() time.Time
}

// Desks holds every workspace.
type Desks struct {
	Services
	// PythonReady says why kernels cannot run, if they cannot.
	PythonReady func() error

	atWork  chan struct{}
	kernels kernels
	// inUse holds a *sync.RWMutex for each employee, which removing its workspace waits for.
	inUse sync.Map
}

// Register adds run_command, and the routes that browse workspaces. Close the result when the site stops.
func Register(services Services) (*Desks, error) {
	d := &Desks{Services: services, atWork: make(chan struct{}, mostAtWork)}
	d.PythonReady = container.Remember(func() error { return python.Check(d.Sandbox) })
	d.Tasks.Tasks.Watch(func(t *task.Task) {
		if !t.Status.Runnable() {
			d.kernels.drop(func(k *kernel) bool { return k.task == t.ID })
		}
	})
	d.Site.Follow(func(c config.Change[site.Site]) error { return d.dropHeld(c.Tx) })
	d.Tasks.Access.Directory.Workspaces.Follow(func(c config.Change[people.Workspace]) error { return d.dropHeld(c.Tx) })
	d.Tasks.Access.Employees.Follow(d.follow)
	d.Timers.HandleDestructive(removeTimer, d.remove)
	d.followLevels()
	d.registerRoutes()
	return d, errors.Join(container.RemoveFolder(d.spares()), d.registerCommand())
}

// Close ends every kernel.
func (d *Desks) Close() { d.kernels.close() }

func (d *Desks) spares() string              { return filepath.Join(d.Dir, "spare") }
func (d *Desks) home(employee string) string { return filepath.Join(d.Dir, employee, "home") }

func (d *Desks) folder(t *task.Task) string {
	return filepath.Join(d.Dir, t.Employee, "tasks", t.ID.String())
}

// isHeld reports whether a kernel's employee may do nothing, and so keeps no process.
func (d *Desks) isHeld(k *kernel) bool {
	roster := d.Tasks.Access.Employees
	return task.Hold(d.Site.Only(), roster, roster.ByID(k.employee)) != ""
}

func (d *Desks) dropHeld(tx *store.Tx) error {
	tx.OnCommit(func() { d.kernels.drop(d.isHeld) })
	return nil
}

func (d *Desks) follow(c config.Change[employee.Employee]) error {
	if err := d.dropHeld(c.Tx); err != nil || !c.New.Deleted {
		return err
	}
	return d.Timers.Set(c.Tx, removeTimer, c.New.ID, d.Now())
}

func (d *Desks) lock(employee string) *sync.RWMutex {
	lock, _ := d.inUse.LoadOrStore(employee, new(sync.RWMutex))
	return lock.(*sync.RWMutex)
}

// hold keeps an employee's workspace from being removed until release is called.
func (d *Desks) hold(employee string) (release func(), err error) {
	lock := d.lock(employee)
	if lock.RLock(); d.Tasks.Access.Employees.ByID(employee).Deleted {
		lock.RUnlock()
		return nil, fault.NotFound("employee")
	}
	return lock.RUnlock, nil
}

func (d *Desks) remove(_ context.Context, employee string) error {
	lock := d.lock(employee)
	lock.Lock()
	defer lock.Unlock()
	d.kernels.drop(func(k *kernel) bool { return k.employee == employee })()
	return d.removeUnheld(employee)
}

// homeAccess is how a sandbox sees its employee's home.
type homeAccess int

const (
	homeWritable homeAccess = iota
	homeReadOnly
	homeAbsent
)

// accessOf keeps the home from carrying anything between people. Everyone who sees the employee's work reads it,
// so only they may read it through a task, and only a task that all of them may read can write it.
// A project can become confidential later, when nobody could tell what its tasks had left there.
// What it holds is internal, so a public task does not see it and a higher one cannot write it.
// Nor can work that was handed off, or one employee could leave orders for another that has more authority.
func (d *Desks) accessOf(t *task.Task, instructors []string) homeAccess {
	checker := d.Tasks.Access
	e := checker.Employees.ByID(t.Employee)
	switch {
	case t.Level == label.Public, t.Team != "" && t.Team != e.Team,
		slices.ContainsFunc(instructors, func(id string) bool { return !checker.May(checker.Directory.Acting(id), people.See, e) }):
		return homeAbsent
	case t.Level.Above(label.Internal) || len(t.Sources) > 0 || t.Project != "" || t.Team != e.Team || t.From != nil:
		return homeReadOnly
	}
	return homeWritable
}

// The folders, as a sandbox sees them.
const (
	workPath = "/task"
	homePath = "/home/employee"
	// TablesPath is where the folder of Desk.Tables is.
	TablesPath = "/tables"
)

var parts = [...]string{"work", "tables"}

// place makes a task's folders or a spare's, and describes a sandbox in them.
func (d *Desks) place(dir, employee string, access homeAccess) (container.Spec, error) {
	spec := container.Spec{Dir: workPath, Mounts: []container.Mount{
		{Host: filepath.Join(dir, parts[0]), Path: workPath, Writable: true}, {Host: filepath.Join(dir, parts[1]), Path: TablesPath},
	}}
	if access != homeAbsent {
		spec.Home, spec.Mounts = homePath, append(spec.Mounts, container.Mount{Host: d.home(employee), Path: homePath, Writable: access == homeWritable})
	}
	for _, m := range spec.Mounts {
		if err := container.MakeFolder(m.Host); err != nil {
			return spec, err
		}
	}
	return spec, nil
}

// Files is the store of tasks' files.
func (d *Desks) Files() *file.Files { return d.Tasks.Files }
