// Package maximizer lets a project's employees go further by themselves, and shows whoever supervises them what came of it.
// It changes neither authority nor any limit in money.
package maximizer

import (
	"errors"
	"fmt"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/content"
	"deskhand/app/core/project"
	"deskhand/app/core/site"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
	"deskhand/app/work/handoffs"
)

const on = "maximizer"

// Autonomy is how far a project's tasks go by themselves. Its id is the project's.
type Autonomy struct {
	config.Meta
	Mode        string `json:"mode" enum:"normal,maximizer" doc:"The other fields count only in maximizer mode"`
	ExtraRounds int    `json:"extra_rounds" minimum:"0" maximum:"20" doc:"Rounds that a task gets beyond the usual; 5 by default"`
	MaxSteps    int    `json:"max_steps" minimum:"12" maximum:"100" doc:"Steps in a round, in place of 12; 24 by default"`
	AutoRetry   int    `json:"auto_retry" minimum:"0" maximum:"5" doc:"Tries after a technical failure; 2 by default"`
	Delegate    bool   `json:"delegate" doc:"Employees are told to split large work with their colleagues. On by default"`
	ReportHours int    `json:"report_hours" minimum:"0" maximum:"720" doc:"Between reports to the project's owner; 24 by default, and 0 for none"`
}

func usual(project string) *Autonomy {
	a := &Autonomy{Mode: "normal", ExtraRounds: 5, MaxSteps: 24, AutoRetry: 2, Delegate: true, ReportHours: 24}
	config.Stamp(a, project)
	return a
}

// reportEvery is zero when no report is due.
func (a *Autonomy) reportEvery() time.Duration {
	if a == nil || a.Mode != on {
		return 0
	}
	return time.Duration(a.ReportHours) * time.Hour
}

// Services are what maximizer mode stands on.
type Services struct {
	config.Base
	api.Tasks
	Handoffs *handoffs.Handoffs
	Site     *site.Settings
	Timers   *timer.Timers
	Content  *content.Kinds
	API      *api.API
	Now      func() time.Time
}

type feature struct {
	Services
	tasks    *task.Tasks
	projects *project.Projects
	autonomy *config.Table[Autonomy]
}

// Register adds the mode, the supervision panel and the reports.
func Register(services Services) (err error) {
	f := &feature{Services: services, tasks: services.Tasks.Tasks, projects: services.Access.Projects}
	f.autonomy, err = config.LoadTable(f.Base, "project_autonomy", config.Kind[Autonomy]{
		Noun: "project_autonomy",
		Summary: func(a *Autonomy) string {
			return fmt.Sprintf("mode=%s extra_rounds=%d max_steps=%d auto_retry=%d delegate=%t", a.Mode, a.ExtraRounds, a.MaxSteps, a.AutoRetry, a.Delegate)
		},
		Audience: func(a *Autonomy) []string {
			if p := f.projects.ByID(a.ID); p != nil && !p.Confidential {
				return nil
			}
			return []string{project.Principal(a.ID)}
		},
	})
	f.Content.FreeTables("project_autonomy", "project_events", "project_reports")
	f.autonomy.Follow(f.planReport)
	f.projects.Follow(f.forget)
	f.tasks.Allow(f.allow)
	f.tasks.AddSection(f.section)
	f.tasks.RescueWith(f.retry)
	f.tasks.Follow(note)
	f.Timers.Handle(retryTimer, f.resume)
	f.Timers.Handle(reportTimer, f.report)
	f.registerRoutes()
	return err
}

// of gives a task's project's settings while the mode is on, and otherwise nil.
func (f *feature) of(t *task.Task) *Autonomy {
	if t.Project == "" {
		return nil
	}
	if a := f.autonomy.ByID(t.Project); a != nil && a.Mode == on {
		return a
	}
	return nil
}

func (f *feature) forget(c config.Change[project.Project]) error {
	if c.New != nil {
		return nil
	}
	return errors.Join(f.autonomy.Remove(c.Tx, c.Actor, c.Old.ID), c.Tx.Exec(`DELETE FROM project_reports WHERE project = ?`, c.Old.ID))
}
