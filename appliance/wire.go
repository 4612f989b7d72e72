package appliance

import (
	"errors"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/authority"
	"deskhand/app/core/calendar"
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
	"deskhand/app/core/portable"
	"deskhand/app/core/project"
	"deskhand/app/core/schedule"
	"deskhand/app/core/site"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
	"deskhand/app/core/vault"
	"deskhand/app/oversight/auditexport"
	companydirectory "deskhand/app/oversight/directory"
	"deskhand/app/oversight/mailnotices"
	"deskhand/app/oversight/signin"
	"deskhand/hooks/dashboard"
	"deskhand/hooks/gate"
	"deskhand/hooks/runner"
	"deskhand/sandboxes/container"
	"deskhand/sync/policy"
	sitesync "deskhand/sync/site"
	"deskhand/ui"
)

// common is the core that a site and a hub both stand on.
type common struct {
	config.Base
	settings  *site.Settings
	directory *people.Directory
	employees *employee.Roster
	models    *connection.Models
	secrets   *vault.Vault
	checker   access.Checker
	tasks     *task.Tasks
	notices   notify.Notices
	mail      *mailnotices.Mailer
}

// wireCommon builds the core, and registers the features that look after people.
func (s *Site) wireCommon() (c *common, err error) {
	db, now := s.DB, s.now
	if s.log, err = audit.Open(db, s.home.Keys(), now); err != nil {
		return nil, err
	}
	s.Kinds = portable.NewKinds()
	base := config.Base{DB: db, Log: s.log, Hub: live.NewHub(), Kinds: s.Kinds}
	settings, settingsErr := site.Load(base)
	directory, directoryErr := people.Load(base)
	guard, egressErr := egress.Load(base)
	secrets, vaultErr := vault.Open(db, s.log, s.home.vaultKey(), now)
	if err := errors.Join(settingsErr, directoryErr, egressErr, vaultErr); err != nil {
		return nil, err
	}
	employees, employeesErr := employee.Load(base, directory)
	models, modelsErr := connection.Load(base, guard)
	allProjects, projectsErr := project.Load(base, directory, now)
	if err := errors.Join(employeesErr, modelsErr, projectsErr); err != nil {
		return nil, err
	}
	c = &common{
		Base: base, settings: settings, directory: directory, employees: employees, models: models, secrets: secrets,
		checker: access.Checker{Directory: directory, Employees: employees, Projects: allProjects, Standing: &access.Standing{}}, tasks: task.New(db, s.log, base.Hub, now), notices: notify.New(base),
	}
	allProjects.Follow(c.tasks.FollowProject)
	s.Egress, s.Timers, s.API = guard, timer.New(db, now), api.New(directory, Version)
	pocketBase := dashboard.Guard{Base: base, Directory: directory, Extension: ui.PocketBaseExtension(), Ours: func(pattern string) bool {
		return s.API.Has(pattern) || pattern == ui.Pattern || pattern == bundlePattern || signin.Opens(pattern) || companydirectory.Serves(pattern)
	}}
	if s.home.IsHub() {
		pocketBase.Absent = notAtAHub
	}
	dashboard.Register(pocketBase)

	s.setup = newSetup(db, directory, settings, models, s.home.IsHub())
	s.setup.register(s.API)
	api.People{DB: db, Access: c.checker}.Register(s.API)
	api.Notices{Notices: c.notices, Access: c.checker, Tasks: c.tasks}.Register(s.API)
	api.Events{Hub: base.Hub, Access: c.checker, Tasks: c.tasks}.Register(s.API)
	api.Audit{Log: s.log}.Register(s.API)
	api.Admin{Site: settings, Egress: guard, Vault: secrets, Now: now}.Register(s.API)
	db.App().OnServe().BindFunc(func(e *core.ServeEvent) error {
		s.API.Mount(e)
		if err := ui.Mount(e); err != nil {
			return err
		}
		return e.Next()
	})

	s.signIns, err = signin.Register(signin.Services{
		Base: base, Checker: c.checker, Site: settings, Egress: guard, Vault: secrets, Notices: c.notices, API: s.API, Now: now,
	})
	mail, mailErr := mailnotices.Register(mailnotices.Services{
		Notices: c.notices, Access: c.checker, Tasks: c.tasks, Site: settings, Egress: guard, Vault: secrets, Timers: s.Timers, API: s.API, Now: now,
	})
	c.mail = mail
	s.background = append(s.background, tireless(s.Timers.Run), tireless(s.log.Run), tireless(mail.Run))
	return c, errors.Join(err, mailErr,
		companydirectory.Register(companydirectory.Services{Base: base, People: directory, Timers: s.Timers, API: s.API, Now: now}, guard, secrets))
}

// wireExport gives the audit log to a SIEM. sites is nil except at a hub.
func (s *Site) wireExport(c *common, sites audit.Source) error {
	export, err := auditexport.Register(auditexport.Services{
		Base: c.Base, Access: c.checker, Sites: sites, Site: c.settings, Egress: s.Egress, Vault: c.secrets, API: s.API, Now: s.now,
	})
	s.background = append(s.background, tireless(export.Run))
	return err
}

// runtime is what a site's features stand on.
type runtime struct {
	*common
	floor      *config.Set[authority.Floor]
	calendar   *calendar.Settings
	ticker     *schedule.Ticker
	llm        *llm.Client
	files      *file.Files
	tools      *tool.Registry
	inbox      *decision.Inbox
	taskRoutes api.Tasks
}

// wireWork builds the runtime, and then the features.
func (s *Site) wireWork(c *common, sandboxConfig container.Config) error {
	db, now, base, checker, tasks := s.DB, s.now, c.Base, c.checker, c.tasks
	floor, err := authority.LoadFloor(base, c.directory)
	if err != nil {
		return err
	}
	roles, err := employee.LoadStartingRoles(base, c.employees)
	if err != nil {
		return err
	}
	businessDays, err := calendar.Load(base, c.settings)
	if err != nil {
		return err
	}
	ticker := schedule.NewTicker(db, s.Timers, businessDays, now)
	s.background = append(s.background, tireless(ticker.Run))
	api.Calendar{Calendar: businessDays, Ticker: ticker}.Register(s.API)
	client, taskFiles := llm.New(s.Egress, c.secrets), file.New(db, s.home.files())
	tools, executor := tool.NewRegistry(checker)
	inbox := decision.New(decision.Services{DB: db, Tasks: tasks, Access: checker, Site: c.settings, Notices: c.notices, Timers: s.Timers, Now: now})
	s.Tools, s.Inbox = tools, inbox
	passage := &gate.Gate{
		Tools: tools, Executor: executor, Access: checker, Site: c.settings, Floor: floor, Egress: s.Egress,
		Tasks: tasks, Files: taskFiles, Inbox: inbox, Notices: c.notices, Timers: s.Timers,
	}
	gate.Register(passage)
	work := runner.Register(runner.Services{
		DB: db, Tasks: tasks, Files: taskFiles, Employees: c.employees, Models: c.models, LLM: client, Site: c.settings,
		Gate: passage, Inbox: inbox, Notices: c.notices, Timers: s.Timers, Hub: base.Hub, Now: now,
	})
	employeeRoutes := api.Employees{Access: checker, Roles: roles, Models: c.models, Tools: tools, Tasks: tasks, Site: c.settings, LLM: client}
	employeeRoutes.Register(s.API)
	employeeRoutes.PresetInDashboard(db.App())
	taskRoutes := api.Tasks{Access: checker, Tasks: tasks, Files: taskFiles, Inbox: inbox}
	taskRoutes.Register(s.API)
	api.Decisions{Inbox: inbox}.Register(s.API)
	api.Admin{DB: db, Site: c.settings, Floor: floor, Models: c.models, LLM: client, Tools: tools, Now: now}.RegisterWork(s.API)
	s.Link, err = sitesync.Register(sitesync.Services{Base: base, Access: checker, Egress: s.Egress, Vault: c.secrets, API: s.API, Version: Version, Now: now})
	if err != nil {
		return err
	}
	s.background, s.courier = append(s.background, work.Run, s.Link.Run), s.Link.Courier()
	policy.RegisterSite(s.Link, c.notices)

	return s.wireFeatures(&runtime{
		common: c, floor: floor, calendar: businessDays, ticker: ticker, llm: client, files: taskFiles, tools: tools, inbox: inbox, taskRoutes: taskRoutes,
	}, sandboxConfig)
}
