package appliance

import (
	"errors"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/connection"
	"deskhand/app/core/decision"
	"deskhand/app/core/egress"
	"deskhand/app/core/employee"
	"deskhand/app/core/file"
	"deskhand/app/core/live"
	"deskhand/app/core/llm"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
	"deskhand/app/core/vault"
	"deskhand/app/formats/document"
	"deskhand/app/oversight/auditexport"
	companydirectory "deskhand/app/oversight/directory"
	"deskhand/app/oversight/evidence"
	"deskhand/app/oversight/leavers"
	"deskhand/app/oversight/mailnotices"
	"deskhand/app/oversight/signin"
	"deskhand/app/tools/files"
	"deskhand/app/tools/httptools"
	"deskhand/app/tools/human"
	"deskhand/app/tools/studio"
	"deskhand/app/tools/workspace"
	"deskhand/app/work/activity"
	"deskhand/app/work/signoff"
	"deskhand/hooks/dashboard"
	"deskhand/hooks/gate"
	"deskhand/hooks/runner"
	"deskhand/sandboxes/container"
	"deskhand/ui"
)

// wire builds the core, and registers every feature on it.
func (s *Site) wire(home Home, sandboxConfig container.Config) (err error) {
	db, now, hub := s.DB, s.now, live.NewHub()
	if s.log, err = audit.Open(db, home.Keys(), now); err != nil {
		return err
	}
	base := config.Base{DB: db, Log: s.log, Hub: hub}
	settings, settingsErr := site.Load(base)
	directory, directoryErr := people.Load(base)
	guard, egressErr := egress.Load(base)
	secrets, vaultErr := vault.Open(db, s.log, home.vaultKey(), now)
	if err := errors.Join(settingsErr, directoryErr, egressErr, vaultErr); err != nil {
		return err
	}
	employees, employeesErr := employee.Load(base, directory)
	floor, floorErr := authority.LoadFloor(base, directory)
	models, modelsErr := connection.Load(base, guard)
	if err := errors.Join(employeesErr, floorErr, modelsErr); err != nil {
		return err
	}
	checker := access.Checker{Directory: directory, Employees: employees}
	client := llm.New(guard, secrets)
	tasks := task.New(db, s.log, hub, now)
	taskFiles := file.New(db, home.files())
	notices := notify.New(base)
	tools, executor := tool.NewRegistry(checker)
	s.Egress, s.Timers, s.API = guard, timer.New(db, now), api.New(directory, Version)
	inbox := decision.New(decision.Services{DB: db, Tasks: tasks, Access: checker, Site: settings, Notices: notices, Timers: s.Timers, Now: now})

	passage := &gate.Gate{
		Tools: tools, Executor: executor, Access: checker, Site: settings, Floor: floor, Egress: guard,
		Tasks: tasks, Files: taskFiles, Inbox: inbox, Notices: notices, Timers: s.Timers,
	}
	gate.Register(passage)
	s.runner = runner.Register(runner.Services{
		DB: db, Tasks: tasks, Files: taskFiles, Employees: employees, Models: models, LLM: client, Site: settings,
		Gate: passage, Inbox: inbox, Notices: notices, Timers: s.Timers, Hub: hub, Now: now,
	})
	dashboard.Register(dashboard.Guard{Base: base, Directory: directory, Extension: ui.PocketBaseExtension(), Ours: func(pattern string) bool {
		return s.API.Has(pattern) || pattern == ui.Pattern || signin.Opens(pattern) || companydirectory.Serves(pattern)
	}})

	s.setup = newSetup(db, directory, settings, models)
	s.setup.register(s.API)
	api.People{DB: db, Access: checker}.Register(s.API)
	api.Employees{Access: checker, Models: models, Tools: tools, Tasks: tasks, Site: settings, LLM: client}.Register(s.API)
	taskRoutes := api.Tasks{Access: checker, Tasks: tasks, Files: taskFiles, Inbox: inbox}
	taskRoutes.Register(s.API)
	api.Decisions{Inbox: inbox}.Register(s.API)
	api.Events{Hub: hub, Access: checker, Tasks: tasks}.Register(s.API)
	api.Audit{Log: s.log}.Register(s.API)
	api.Admin{DB: db, Site: settings, Floor: floor, Models: models, LLM: client, Egress: guard, Vault: secrets, Tools: tools, Now: now}.Register(s.API)
	db.App().OnServe().BindFunc(func(e *core.ServeEvent) error {
		s.API.Mount(e)
		if err := ui.Mount(e); err != nil {
			return err
		}
		return e.Next()
	})

	// The features.
	activity.Register(s.API, taskRoutes)
	signoff.Register(s.API, taskRoutes)
	leavers.Register(s.API, inbox)
	s.signIns, err = signin.Register(signin.Services{Base: base, Directory: directory, Egress: guard, Vault: secrets, Notices: notices, API: s.API, Now: now})
	if err != nil {
		return err
	}
	s.mail, err = mailnotices.Register(mailnotices.Services{
		Notices: notices, Access: checker, Tasks: tasks, Site: settings, Egress: guard, Vault: secrets, Timers: s.Timers, API: s.API, Now: now,
	})
	if err != nil {
		return err
	}
	evidence.Register(evidence.Services{DB: db, Log: s.log, Tasks: taskRoutes, Site: settings, Receipt: func() (string, error) { return "", nil }, API: s.API, Now: now})
	s.export, err = auditexport.Register(auditexport.Services{
		Base: base, Directory: directory, Employees: employees, Site: settings, Egress: guard, Vault: secrets, API: s.API, Now: now,
	})
	if err != nil {
		return err
	}
	sandboxConfig.Hidden = string(home)
	sandbox := container.New(sandboxConfig)
	texts := &files.Texts{Files: taskFiles, Reader: document.Reader{Programs: sandbox}}
	if err := errors.Join(files.Register(tools, texts, s.API, taskRoutes), human.Register(tools)); err != nil {
		return err
	}
	s.Desks, err = workspace.Register(workspace.Services{
		Dir: home.desks(), Sandbox: sandbox, DB: db, Tasks: taskRoutes, Site: settings, Timers: s.Timers, Registry: tools, API: s.API, Now: now,
	})
	return errors.Join(err,
		companydirectory.Register(companydirectory.Services{Base: base, People: directory, Timers: s.Timers, API: s.API, Now: now}, guard, secrets),
		studio.Register(studio.Services{Base: base, Desks: s.Desks, Texts: texts, Script: ui.DashboardScript, Now: now}),
		httptools.Register(httptools.Services{Base: base, Teams: directory.Teams, Registry: tools, Egress: guard, Vault: secrets, API: s.API}),
	)
}
