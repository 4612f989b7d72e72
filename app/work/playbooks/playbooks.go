// Package playbooks runs recurring processes as steps, each of which is a work item once those that it depends on are done.
package playbooks

import (
	"time"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/calendar"
	"deskhand/app/core/config"
	"deskhand/app/core/content"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/notify"
	"deskhand/app/core/schedule"
	"deskhand/app/core/site"
	"deskhand/app/core/timer"
	"deskhand/app/oversight/leavers"
	"deskhand/app/work/mywork"
	"deskhand/app/work/queues"
)

const (
	noun    = "playbook"
	runNoun = "playbook_run"
	// runPages is the folder of the runs' pages in the web UI.
	runPages = "/playbook-runs/"
)

// Services are what playbooks stand on.
type Services struct {
	config.Base
	Access   access.Checker
	Items    *mywork.Items
	Queues   *queues.Queues
	Files    *file.Files
	Site     *site.Settings
	Calendar *calendar.Settings
	Ticker   *schedule.Ticker
	Timers   *timer.Timers
	Notices  notify.Notices
	Content  *content.Kinds
	Leavers  *leavers.Belongings
	API      *api.API
	Now      func() time.Time
}

type feature struct{ Services }

// Register adds the routes and the schedules, and has runs follow their work items and the calendar.
func Register(services Services) {
	f := feature{services}
	f.Items.Follow(f.followItem)
	f.Calendar.Follow(f.followCalendar)
	f.Access.Directory.Teams.Vet(keepTeam)
	f.Ticker.Handle(noun, f.tick)
	f.Timers.Handle(longResultsTimer, f.passLongResults)
	f.Notices.Name(runPages, f.titleFor)
	f.Leavers.Add(leavers.Belonging{Name: "playbooks", Count: f.countHeld, Move: f.handOver})
	f.registerContent()
	f.registerRoutes()
}

// Step is one piece of a playbook.
type Step struct {
	Key          string   `json:"key,omitempty" pattern:"^([a-z0-9][a-z0-9_-]{0,63})?$" patternDescription:"up to 64 small letters, digits and hyphens" doc:"What other steps call it. By default it is made of the title"`
	Title        string   `json:"title,omitempty" maxLength:"200"`
	Instructions string   `json:"instructions,omitempty" maxLength:"10000"`
	Owner        string   `json:"owner" maxLength:"300" doc:"employee:SLUG, person:EMAIL, queue:SLUG, or team for anyone in the playbook's team. Ids are accepted, and answered"`
	OwnerName    string   `json:"owner_name,omitempty" readOnly:"true"`
	DependsOn    []string `json:"depends_on,omitempty" maxItems:"100" doc:"Keys of the steps that must be done first"`
	Deadline     string   `json:"deadline,omitempty" maxLength:"80" doc:"In business days: start+3 counts from the run's anchor, and extract+2 from the day on which that step was done"`
	Criteria     string   `json:"done_criteria,omitempty" maxLength:"2000"`
	Evidence     []string `json:"evidence,omitempty" enum:"file,approval" maxItems:"2"`
}

// Playbook is a process that recurs.
type Playbook struct {
	config.Meta
	schedule.Spec
	Name     string      `json:"name" readOnly:"true" pattern:"^[a-z0-9][a-z0-9_-]{0,63}$" patternDescription:"up to 64 small letters, digits and hyphens"`
	Title    string      `json:"title" maxLength:"200" doc:"By default the name"`
	Team     string      `json:"team" maxLength:"64" doc:"An id or a slug"`
	Steps    []Step      `json:"steps" minItems:"1" maxItems:"100"`
	RunTitle string      `json:"run_title" maxLength:"200" doc:"May hold the anchor's {date}, {day}, {month}, {year}, {previous_month} and {previous_month_year}. By default the title and the date"`
	Level    label.Level `json:"classification" enum:"public,internal,confidential,restricted" doc:"The least that its steps have. Only an admin lowers it"`
	Archived bool        `json:"archived" doc:"No run opens, and those that are open go on"`
	Revision int         `json:"revision" readOnly:"true" doc:"Counts the versions of its steps"`
	Author   string      `json:"author" readOnly:"true" doc:"The id of the member who last changed it. Its employees read only what that member may"`

	// These are worked out for each answer.
	NextRun   time.Time `json:"next_run,omitzero" readOnly:"true"`
	CanChange bool      `json:"can_change,omitzero" readOnly:"true"`
	CanRun    bool      `json:"can_run,omitzero" readOnly:"true"`
}

// The statuses of a run.
const (
	open      = "open"
	done      = "done"
	cancelled = "cancelled"
)

// Run is one time through a playbook, without its steps.
type Run struct {
	Title    string      `json:"title"`
	Anchor   string      `json:"anchor" doc:"The date that deadlines count from"`
	Revision int         `json:"revision" doc:"The version of the playbook's steps that it keeps to"`
	Team     string      `json:"team"`
	Level    label.Level `json:"classification" enum:"public,internal,confidential,restricted"`
	Opener   string      `json:"opened_by,omitempty" doc:"A member's id, unless the schedule opened it"`
	Titled   bool        `json:"own_title,omitzero" doc:"Its title is its opener's words"`
	Missed   int         `json:"missed,omitzero" doc:"How many earlier moments of the schedule passed with no run, while the site was down"`
	Opened   time.Time   `json:"opened"`

	Status  string    `json:"status" enum:"open,done,cancelled"`
	Closed  time.Time `json:"closed,omitzero"`
	Erased  bool      `json:"erased,omitzero" doc:"Retention took its title and its instructions"`
	Total   int       `json:"steps_total"`
	Done    int       `json:"steps_done"`
	Stuck   int       `json:"steps_stuck" doc:"Those that failed or were cancelled"`
	NextDue time.Time `json:"next_due,omitzero" doc:"The earliest deadline that is still to be met"`
}
