// Package task holds tasks and their journals. The model's context, the timeline
// and recovery after a crash are all read from the journal.
package task

import (
	"time"

	"github.com/shopspring/decimal"

	"deskhand/app/core/access"
	"deskhand/app/core/audit"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
)

// Status is where a task stands.
type Status string

// The statuses.
const (
	Queued          Status = "queued"
	Running         Status = "running"
	WaitingHuman    Status = "waiting_human"
	WaitingExternal Status = "waiting_external"
	WaitingTask     Status = "waiting_task"
	Done            Status = "done"
	Failed          Status = "failed"
	Stopped         Status = "stopped"
)

// Ended reports whether the task does nothing more unless a person continues it.
func (s Status) Ended() bool { return s == Done || s == Failed || s == Stopped }

// Runnable reports whether the task waits for nothing but its turn.
func (s Status) Runnable() bool { return s == Queued || s == Running }

// The reasons why a task waits or has stopped. While it waits for a person, the reason is the decision's kind.
const (
	ModelDown   = "model_down"
	NoModel     = "no_model"
	Paused      = "paused"
	StopAll     = "stop_all"
	Unreachable = "unreachable"
	Expired     = "expired"
	OverBudget  = "budget"
	OtherTasks  = "other_tasks"
)

// Hold says why an employee may do nothing just now, or is empty.
func Hold(settings *site.Site, roster *employee.Roster, e *employee.Employee) string {
	switch suspension := roster.Suspension(e); {
	case settings.Stopped:
		return StopAll
	case suspension != "":
		return suspension
	case e.Paused || e.Deleted:
		return Paused
	}
	return ""
}

// The modes of a task.
const (
	Pair   = "copilot"
	Shadow = "shadow"
)

// Priorities lists the priorities, lowest first.
var Priorities = []string{"low", "normal", "high", "urgent"}

// Limits bound the work that follows each message from a person. Waiting counts toward none of them.
type Limits struct {
	Actions int    `json:"actions,omitzero" minimum:"1" maximum:"250" doc:"Tool calls; 100 by default"`
	Minutes int    `json:"minutes,omitzero" minimum:"1" maximum:"120" doc:"Working time; 60 by default"`
	Cost    string `json:"cost,omitempty" pattern:"^[0-9]{1,2}(\\.[0-9]{1,9})?$" patternDescription:"a decimal up to 25" doc:"In the site's currency; 2 by default"`
}

// Terms are what the requester sets for a task.
type Terms struct {
	Mode     string `json:"mode,omitempty" enum:"normal,copilot,shadow" doc:"copilot is pair mode, which refuses changing calls. shadow simulates them"`
	Chat     bool   `json:"chat,omitzero" doc:"A conversation: private to the requester, and ahead of background work"`
	Priority string `json:"priority,omitempty" enum:"low,normal,high,urgent"`
	Review   bool   `json:"review,omitzero" doc:"A person must accept the result or send it back"`
	Limits   Limits `json:"limits,omitzero"`
}

// Usage is what work took.
type Usage struct {
	Actions      int             `json:"actions,omitzero"`
	Millis       int64           `json:"milliseconds,omitzero"`
	InputTokens  int             `json:"input_tokens,omitzero"`
	OutputTokens int             `json:"output_tokens,omitzero"`
	Cost         decimal.Decimal `json:"cost,omitzero"`
}

// Add counts more work.
func (u *Usage) Add(more Usage) {
	u.Actions += more.Actions
	u.Millis += more.Millis
	u.InputTokens += more.InputTokens
	u.OutputTokens += more.OutputTokens
	if !more.Cost.IsZero() {
		u.Cost = u.Cost.Add(more.Cost)
	}
}

// State is the part of a task that is stored as one document.
type State struct {
	access.Scope
	Terms
	Brief    Brief     `json:"brief,omitzero"`
	FromChat bool      `json:"from_chat,omitzero" doc:"It began as a chat"`
	Title    string    `json:"title"`
	Result   string    `json:"result"`
	Error    string    `json:"error"`
	Detail   string    `json:"detail,omitempty" doc:"More about the reason"`
	Decision store.ID  `json:"decision,omitzero" doc:"The open decision, or the one that expired"`
	Created  time.Time `json:"created"`

	Awaits []store.ID `json:"awaits,omitempty" doc:"The tasks that it cannot finish without"`

	LegalHold bool     `json:"legal_hold,omitzero" doc:"Nothing erases it. Its project can hold it too"`
	Erased    *Erasure `json:"erased,omitzero" doc:"Its content is gone, and it cannot be continued"`
}

// Task is a piece of work, or a chat, with one employee.
type Task struct {
	ID     store.ID `json:"id"`
	Status Status   `json:"status" enum:"queued,running,waiting_human,waiting_external,waiting_task,done,failed,stopped"`
	Reason string   `json:"reason,omitempty" doc:"Why it waits or stopped: a decision's kind, model_down, no_model, paused, stop_all, workspace_off, team_revoked, owner_revoked, unreachable, budget, other_tasks, reply, promise, retry or expired"`
	State
	Usage   Usage     `json:"usage"`
	Updated time.Time `json:"updated"`
	// Entries is the length of the journal.
	Entries int `json:"-"`
	// Sending is set from a write's intent until its outcome is recorded or put to a person.
	Sending bool `json:"-"`
	// Salt hides the task's content in the audit log's digests. It is erased with the content.
	Salt string `json:"-"`
}

const columns = `t.id, t.status, t.reason, t.state, t.team, t.usage, t.updated, t.entries, t.sending, t.salt`

func fields(t *Task) []any {
	return []any{
		&t.ID, &t.Status, &t.Reason, store.JSON{To: &t.State}, &t.Team, store.JSON{To: &t.Usage},
		store.Millis{To: &t.Updated}, &t.Entries, &t.Sending, &t.Salt,
	}
}

// Tasks stores tasks.
type Tasks struct {
	finishChecks []func(*Journal) Finding
	purse        Purse
	sections     []func(*Task) string
	allowers     []func(*Journal, Allowance) (Allowance, error)
	rescuer      Rescuer
	pauser       Pauser

	db        *store.Store
	log       *audit.Log
	hub       *live.Hub
	now       func() time.Time
	watchers  []func(*Task)
	followers []func(*Edit, *Entry) error

	levelFollowers []func(*Edit) error
	endFollowers   []func(*Edit, *Entry) error
}

// New returns the site's tasks.
func New(db *store.Store, log *audit.Log, hub *live.Hub, now func() time.Time) *Tasks {
	return &Tasks{db: db, log: log, hub: hub, now: now}
}

// Watch tells fn of every committed change of status. fn must neither block nor write. It is called while wiring.
func (s *Tasks) Watch(fn func(*Task)) { s.watchers = append(s.watchers, fn) }

// Get returns a task, whoever asks.
func (s *Tasks) Get(id store.ID) (*Task, error) { return get(s.db, id) }

func get(q store.Querier, id store.ID) (*Task, error) {
	t, err := store.One(q, fields, `SELECT `+columns+` FROM tasks t WHERE t.id = ?`, id)
	if t == nil && err == nil {
		return nil, fault.NotFound("task")
	}
	return t, err
}
