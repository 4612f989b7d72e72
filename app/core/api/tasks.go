package api

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"deskhand/app/core/access"
	"deskhand/app/core/decision"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Tasks is the routes of tasks and their files.
type Tasks struct {
	Access access.Checker
	Tasks  *task.Tasks
	Files  *file.Files
	Inbox  *decision.Inbox
}

// TaskView is a task as a member sees it.
type TaskView struct {
	task.Task
	Slug         string `json:"employee" doc:"The employee's slug"`
	EmployeeName string `json:"employee_name"`
	ProjectSlug  string `json:"project,omitempty" doc:"The project's slug, if the caller may know it"`
	ProjectName  string `json:"project_name,omitempty"`
	Readable     bool   `json:"readable" doc:"When false, the task holds something that the caller may not read, and only its status is shown"`
	CanSteer     bool   `json:"can_steer" doc:"The caller may write to it and stop it"`
}

// ByID is the input of a route about one task or decision.
type ByID struct {
	Key Param `path:"id"`
}

type newTask struct {
	task.Terms
	Title     string      `json:"title,omitempty" maxLength:"300" doc:"By default the body's first line"`
	Body      string      `json:"body,omitempty" maxLength:"1000000"`
	Files     []Upload    `json:"files,omitempty" maxItems:"500"`
	Level     label.Level `json:"classification,omitempty" enum:"public,internal,confidential,restricted" doc:"internal by default. Only an admin chooses public"`
	Project   string      `json:"project,omitempty" nullable:"true" maxLength:"64" doc:"A project's slug or id"`
	DedupeKey string      `json:"dedupe_key,omitempty" maxLength:"255" doc:"Sending the same key to the same employee again returns the first task"`
}

type message struct {
	Text  string    `json:"text" maxLength:"1000000"`
	Files []Upload  `json:"files,omitempty" maxItems:"500"`
	Seen  *store.ID `json:"seen_decision,omitzero" doc:"The open decision that the writer was shown, or 0 for none. By default the one that they last loaded. A reply never approves another"`
}

type share struct {
	Member string `json:"member" doc:"An id or an e-mail address"`
}

// Register adds the routes.
func (s Tasks) Register(a *API) {
	Handle(a, Route{Pattern: "POST /api/employees/{slug}/tasks", Summary: "Give an employee a task", Upload: true}, s.create)
	Handle(a, Route{Pattern: "GET /api/tasks", Summary: "List the tasks that the caller can see, newest first, without chats"}, s.list)
	Handle(a, Route{Pattern: "GET /api/tasks/{id}", Summary: "Get a task"}, func(_ context.Context, m *people.Member, in *ByID) (*Body[TaskView], error) {
		t, err := s.seen(m, in.Key.ID)
		if err == nil && t.Decision != 0 {
			s.Inbox.Shown(m.ID, t)
		}
		return s.answer(m, t, err)
	})
	Handle(a, Route{Pattern: "GET /api/tasks/{id}/events", Summary: "Get a task's timeline, oldest first"}, s.events)
	Handle(a, Route{Pattern: "POST /api/tasks/{id}/messages", Summary: "Reply to a task, or continue one that ended", Upload: true}, s.say)
	Handle(a, Route{Pattern: "POST /api/tasks/{id}/stop", Summary: "Stop a task"}, func(_ context.Context, m *people.Member, in *ByID) (*Body[TaskView], error) {
		// Whoever asked for work can stop it even after losing the employee.
		may := func(scope *access.Scope) bool { return scope.Requester == m.ID || s.Access.Steers(m, scope) }
		return s.edit(m, in.Key.ID, may, func(e *task.Edit) error { return s.Inbox.Stop(e, m.ID) })
	})
	Handle(a, Route{Pattern: "POST /api/tasks/{id}/share", Summary: "Let another member read a task"}, s.share)
	s.registerFiles(a)
	s.registerChats(a)
}

func viewTask(checker access.Checker, m *people.Member, t *task.Task) TaskView {
	e := checker.Employees.ByID(t.Employee)
	view := TaskView{Task: *t, Slug: e.Slug, EmployeeName: e.Name, Readable: checker.Reads(m, &t.Scope), CanSteer: t.Erased == nil && checker.Steers(m, &t.Scope)}
	if !view.Readable {
		view.Task = task.Task{ID: t.ID, Status: t.Status, Updated: t.Updated}
		view.Employee, view.Requester, view.Created = t.Employee, t.Requester, t.Created
	}
	if t.Run != nil && !checker.SeesCosts(m, t.FirstEmployee()) {
		view.Usage.Cost, view.Limits.Cost = decimal.Decimal{}, ""
	}
	if p := checker.Projects.ByID(view.Project); checker.Projects.Shows(m, p) {
		view.ProjectSlug, view.ProjectName = p.Slug, p.Name
	}
	return view
}

// View is a task as a member who sees it does.
func (s Tasks) View(m *people.Member, t *task.Task) TaskView { return viewTask(s.Access, m, t) }

func (s Tasks) answer(m *people.Member, t *task.Task, err error) (*Body[TaskView], error) {
	if err != nil {
		return nil, err
	}
	return Answer(viewTask(s.Access, m, t), nil)
}

func (s Tasks) seen(m *people.Member, id store.ID) (*task.Task, error) {
	t, err := s.Tasks.Get(id)
	if err == nil && !s.Access.Sees(m, &t.Scope) {
		return nil, fault.NotFound("task")
	}
	return t, err
}

// Reading runs read, and gives its result only if the member may read the task afterwards:
// a label can rise between a check and a read, but never falls.
func Reading[T any](s Tasks, m *people.Member, id store.ID, read func() (T, error)) (none T, _ error) {
	value, readErr := read()
	t, err := s.seen(m, id)
	if err == nil && !s.Access.Reads(m, &t.Scope) {
		err = fault.Forbidden("This task holds something that you may not read. Whoever asked for it can share it with you.")
	}
	if err != nil {
		return none, err
	}
	return value, readErr
}

// Steer edits a task for a member who may write to it.
func (s Tasks) Steer(m *people.Member, id store.ID, fn func(*task.Edit) error) (*Body[TaskView], error) {
	return s.edit(m, id, func(scope *access.Scope) bool { return s.Access.Steers(m, scope) }, fn)
}

func (s Tasks) edit(m *people.Member, id store.ID, may func(*access.Scope) bool, fn func(*task.Edit) error) (*Body[TaskView], error) {
	t, err := s.Tasks.Edit(id, func(e *task.Edit) error {
		if !s.Access.Sees(m, &e.Scope) {
			return fault.NotFound("task")
		}
		if !may(&e.Scope) {
			return fault.Forbidden("You can see this task, but you cannot write to it or stop it.")
		}
		return fn(e)
	})
	return s.answer(m, t, err)
}

func (s Tasks) create(_ context.Context, m *people.Member, in *struct {
	Slug
	Body newTask
}) (*Body[TaskView], error) {
	e, err := VisibleEmployee(s.Access, m, in.Slug.Slug)
	title, request := strings.TrimSpace(in.Body.Title), strings.TrimSpace(in.Body.Body)
	switch {
	case err != nil:
		return nil, err
	case !s.Access.May(m, people.Use, e):
		return nil, fault.Forbidden("You can see this employee, but you cannot give it work.")
	case in.Body.Level == label.Public && !m.Administers():
		return nil, fault.Forbidden("Only an admin can classify a task as public.")
	case title == "" && request == "":
		return nil, fault.Invalid("body", "say what the employee should do")
	case title != "" && !strings.HasPrefix(request, title):
		request = strings.TrimSpace(title + "\n\n" + request)
	}
	project, err := s.ProjectFor(m, in.Body.Project)
	if err != nil {
		return nil, err
	}
	staged, err := s.Stage(in.Body.Files)
	if err != nil {
		return nil, err
	}
	defer staged.Close()
	state := task.State{
		Scope: access.Scope{Employee: e.ID, Requester: m.ID, Workspace: e.Workspace, Team: e.Team, Project: project, Label: label.Label{Level: in.Body.Level}},
		Terms: in.Body.Terms, Title: cmp.Or(title, task.TitleOf(request)),
	}
	t, err := s.Tasks.Create(state, in.Body.DedupeKey, func(edit *task.Edit) error {
		if err := s.TakesWork(e.ID); err != nil { // only now, so that a repeated dedupe key still finds its task
			return err
		}
		names, err := staged.Attach(edit, m.ID)
		edit.Say(m.ID, request, names)
		return err
	})
	if err == nil && t.Withheld {
		return nil, fault.Conflict("This dedupe key is taken.")
	}
	return s.answer(m, t, err)
}

// TaskQuery chooses a page of tasks.
type TaskQuery struct {
	Paging
	OfEmployee
}

func (s Tasks) list(_ context.Context, m *people.Member, in *struct {
	TaskQuery
	Status  []task.Status `query:"status,explode" enum:"queued,running,waiting_human,waiting_external,waiting_task,done,failed,stopped" doc:"Repeat it for several"`
	Project string        `query:"project" doc:"A project's slug or id"`
}) (*Body[Page[TaskView]], error) {
	p := s.Access.Projects.Find(in.Project)
	if in.Project != "" && !s.Access.Projects.Shows(m, p) {
		return nil, fault.NotFound("project")
	}
	return s.page(m, &in.TaskQuery, func(f task.Filter) ([]task.Task, error) {
		if f.Statuses = in.Status; p != nil {
			f.Project = p.ID
		}
		return s.Tasks.List(s.Access.Principals(m), f)
	})
}

func (s Tasks) page(m *people.Member, q *TaskQuery, fetch func(task.Filter) ([]task.Task, error)) (*Body[Page[TaskView]], error) {
	id, err := q.ID(s.Access, m)
	if err != nil {
		return nil, err
	}
	tasks, err := fetch(task.Filter{Employee: id, After: q.After.ID, Limit: q.Limit + 1})
	views := mapped(tasks, func(t task.Task) TaskView { return viewTask(s.Access, m, &t) })
	return Answer(PageOf(views, q.Limit, func(v TaskView) string { return v.ID.String() }), err)
}

func (s Tasks) events(_ context.Context, m *people.Member, in *struct {
	ByID
	Limit int `query:"limit" default:"1000" minimum:"1" maximum:"1000"`
	After int `query:"after" minimum:"0"`
}) (*Body[Page[task.Entry]], error) {
	entries, err := Reading(s, m, in.Key.ID, func() ([]task.Entry, error) { return s.Tasks.Entries(in.Key.ID, in.After, in.Limit+1) })
	if err == nil {
		err = s.hideCosts(m, in.Key.ID, entries)
	}
	return Answer(PageOf(entries, in.Limit, func(e task.Entry) string { return strconv.Itoa(e.Seq) }), err)
}

func (s Tasks) hideCosts(m *people.Member, id store.ID, entries []task.Entry) error {
	t, err := s.Tasks.Get(id)
	if err == nil && t.Run != nil && !s.Access.SeesCosts(m, t.FirstEmployee()) {
		for i := range entries {
			entries[i].Usage.Cost = decimal.Decimal{}
		}
	}
	return err
}

func (s Tasks) say(_ context.Context, m *people.Member, in *struct {
	ByID
	Body message
}) (*Body[TaskView], error) {
	text := strings.TrimSpace(in.Body.Text)
	if text == "" {
		return nil, fault.Invalid("text", "is empty")
	}
	if _, err := s.seen(m, in.Key.ID); err != nil {
		return nil, err
	}
	staged, err := s.Stage(in.Body.Files)
	if err != nil {
		return nil, err
	}
	defer staged.Close()
	return s.Steer(m, in.Key.ID, func(e *task.Edit) error {
		if err := s.Adopt(e, m); err != nil {
			return err
		}
		names, err := staged.Attach(e, m.ID)
		if err != nil {
			return err
		}
		ended := e.Status.Ended()
		err = s.Inbox.Say(e, decision.Reply{Member: m.ID, Text: text, Files: names, Seen: in.Body.Seen})
		if err == nil && ended && !e.Status.Ended() {
			return s.TakesWork(e.Employee)
		}
		return err
	})
}

func (s Tasks) share(_ context.Context, m *people.Member, in *struct {
	ByID
	Body share
}) (*Body[TaskView], error) {
	return s.Steer(m, in.Key.ID, func(e *task.Edit) error {
		other := s.Access.Directory.Find(in.Body.Member)
		if e.Answerable() != m.ID {
			return fault.Forbidden("Only the member who asked for a task can share it.")
		}
		if !other.Present() {
			return fault.Invalid("member", "is not an active member")
		}
		if !s.Access.Admits(other.ID, &e.Scope) {
			return fault.Forbidden("This task is in a confidential project, so it can be shared only with that project's members.")
		}
		return s.Inbox.Share(e, m.ID, other.ID)
	})
}
