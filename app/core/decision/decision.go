// Package decision is the one inbox of everything that needs a person.
// Who may decide, votes, deputies, reminders, escalation, expiry and audit are written here once;
// a kind supplies its choices, and reads the verdict from the task's journal.
package decision

import (
	"encoding/json"
	"errors"
	"slices"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"deskhand/app/core/access"
	"deskhand/app/core/authority"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
)

// The statuses of a decision.
const (
	Open      = "open"
	Closed    = "decided"
	Expired   = "expired"
	Withdrawn = "withdrawn"
)

// Kind is one sort of decision.
type Kind struct {
	Name    string
	Choices []string
	// Reply is the choice that a message to the task counts as, if any.
	Reply string
	// Phrase is the choice that one of the clear phrases counts as, if any.
	Phrase string
	// OutlivesStop keeps the decision open when its task is stopped.
	OutlivesStop bool
	// Approvers, if set, are the only ones with a say, in place of the usual tiers.
	Approvers func() []string
	// Lapsed is told that the decision expired or was withdrawn, in its transaction.
	Lapsed func(*task.Edit, *Decision) error
	// Closed is told of a person's verdict, in its transaction.
	Closed func(*task.Edit, *Decision) error
	// Edit checks a person's new arguments, and gives them as they would run, with the digest of their effect.
	Edit func(t *task.Task, d *Decision, arguments []byte) (clean []byte, digest string, err error)
}

// Card is what a decision shows and demands.
type Card struct {
	Call      task.Ref           `json:"call,omitzero"`
	Tool      string             `json:"tool,omitempty"`
	Arguments json.RawMessage    `json:"arguments,omitzero"`
	Effect    *task.Effect       `json:"effect,omitzero"`
	Text      string             `json:"text,omitempty" doc:"The question, the result to review, or what went wrong"`
	Digest    string             `json:"digest" doc:"Names exactly what is shown. An approval must send it back"`
	Reasons   []authority.Reason `json:"reasons,omitempty"`
	Demand
	Votes     []task.Vote `json:"votes,omitempty"`
	Told      []string    `json:"told,omitempty" doc:"Ids of the members who were last asked"`
	Escalated bool        `json:"escalated,omitzero"`
	Choice    string      `json:"choice,omitempty"`
	DecidedBy string      `json:"decided_by,omitempty"`
	Created   time.Time   `json:"created"`
	Expires   time.Time   `json:"expires"`
}

// Demand says whose approval counts.
type Demand struct {
	Needed int      `json:"needed" doc:"How many different people must approve"`
	Barred []string `json:"barred,omitempty" doc:"Under separation, the members who asked for this call and so cannot approve it"`
	Named  []string `json:"named_approvers,omitempty" doc:"The members that rules name"`
}

// Decision is one request to a person.
type Decision struct {
	ID     store.ID `json:"id"`
	Task   store.ID `json:"task"`
	Kind   string   `json:"kind" doc:"approval, question, unknown_outcome, review, sign_off or erasure"`
	Status string   `json:"status" enum:"open,decided,expired,withdrawn"`
	Card
	// Note and Edited are the verdict's words and arguments, for a kind's Closed. Only the journal keeps them.
	Note   string          `json:"-"`
	Edited json.RawMessage `json:"-"`
}

const columns = `d.id, d.task, d.kind, d.status, d.card`

func fields(d *Decision) []any {
	return []any{&d.ID, &d.Task, &d.Kind, &d.Status, store.JSON{To: &d.Card}}
}

// Services are what decisions stand on.
type Services struct {
	DB      *store.Store
	Tasks   *task.Tasks
	Access  access.Checker
	Site    *site.Settings
	Notices notify.Notices
	Timers  *timer.Timers
	Now     func() time.Time
}

// Inbox stores and settles decisions.
type Inbox struct {
	Services
	kinds map[string]Kind
	shown *lru.Cache[sighting, store.ID]

	keepers []func(kept string) []string
}

const mostSightings = 100_000

// New returns the inbox, and registers its timers.
func New(services Services) *Inbox {
	in := &Inbox{Services: services, kinds: map[string]Kind{}}
	in.shown, _ = lru.New[sighting, store.ID](mostSightings) // fails only for a size below one
	for _, deadline := range in.deadlines() {
		in.Timers.Handle(deadline.timer, in.whenDue(deadline.act))
	}
	return in
}

// AddKind registers a kind. It is called while wiring.
func (in *Inbox) AddKind(kind Kind) { in.kinds[kind.Name] = kind }

// Choices lists what can be chosen in a decision.
func (in *Inbox) Choices(d *Decision) []string { return in.kinds[d.Kind].Choices }

// Get returns a decision, whoever asks.
func (in *Inbox) Get(id store.ID) (*Decision, error) { return Get(in.DB, id) }

// Get reads a decision from the store or a transaction.
func Get(q store.Querier, id store.ID) (*Decision, error) {
	d, err := store.One(q, fields, `SELECT `+columns+` FROM decisions d WHERE d.id = ?`, id)
	if d == nil && err == nil {
		return nil, fault.NotFound("decision")
	}
	return d, err
}

// Ask opens a task's one decision, and makes the task wait unless it has ended.
// About a task that is done, the decision is an aside: going on with the task, or stopping it, withdraws it.
func (in *Inbox) Ask(e *task.Edit, kind string, card Card) (err error) {
	card.Needed = max(card.Needed, 1)
	card.Created, card.Expires = e.Updated, e.Updated.Add(hours(in.Site.Only().ExpireHours))
	d := &Decision{Task: e.ID, Kind: kind, Status: Open, Card: card}
	if d.ID, err = e.Tx.Insert(`INSERT INTO decisions (task, kind, status) VALUES (?, ?, ?)`, e.ID, kind, Open); err != nil {
		return err
	}
	e.Await(d.ID)
	e.Append(task.Entry{Kind: task.Asked, Decision: d.ID, Choice: kind, Call: d.Call, Tool: d.Tool, Effect: d.Effect, Digest: d.Digest, Text: d.Text})
	if !e.Status.Ended() {
		e.Set(task.WaitingHuman, kind, "")
	}
	for _, deadline := range in.deadlines() {
		if deadline.timer == remindTimer && e.Brief.RemindHours > 0 {
			deadline.hours = e.Brief.RemindHours
		}
		if err := in.Timers.Set(e.Tx, deadline.timer, d.ID.String(), d.Created.Add(hours(deadline.hours))); err != nil {
			return err
		}
	}
	return in.tell(e, d, notify.Asked)
}

// tell notifies whoever can vote now, and the requester when those are too few. It saves the decision.
func (in *Inbox) tell(e *task.Edit, d *Decision, kind notify.Kind, except ...string) error {
	panel := in.Panel(e.Task, d)
	if panel.Short {
		if err := in.Notices.Send(e, notify.TooFew, e.Requester); err != nil {
			return err
		}
	}
	d.Told, except = panel.Voters(), slices.Concat(except, in.quiet(e.Task, d))
	if err := save(e, d); err != nil {
		return err
	}
	return in.Notices.Send(e, kind, slices.DeleteFunc(slices.Clone(d.Told), func(id string) bool { return slices.Contains(except, id) })...)
}

func save(e *task.Edit, d *Decision) error {
	e.Announce("decision")
	return e.Tx.Exec(`UPDATE decisions SET status = ?, only_for = ?, card = ? WHERE id = ?`, d.Status, onlyFor(e.Task, d), store.JSON{To: &d.Card}, d.ID)
}

// end closes a decision, and journals the verdict.
func (in *Inbox) end(e *task.Edit, d *Decision, status string, verdict task.Entry) error {
	d.Status, d.Choice, d.DecidedBy, d.Note, d.Edited = status, verdict.Choice, verdict.Actor, verdict.Text, verdict.Arguments
	verdict.Kind, verdict.Decision, verdict.Call, verdict.Tool = task.Decided, d.ID, d.Call, d.Tool
	verdict.Escalated = d.Escalated
	e.Append(verdict)
	e.Await(0)
	for _, deadline := range in.deadlines() {
		if err := in.Timers.Cancel(e.Tx, deadline.timer, d.ID.String()); err != nil {
			return err
		}
	}
	told := in.kinds[d.Kind].Lapsed
	if status == Closed {
		told = in.kinds[d.Kind].Closed
	}
	if told != nil {
		if err := told(e, d); err != nil {
			return err
		}
	}
	return save(e, d)
}

// withdrawAside takes back a request about a finished task, if one is open.
func (in *Inbox) withdrawAside(e *task.Edit, actor string) error {
	if e.Status != task.Done || e.Decision == 0 {
		return nil
	}
	d, err := Get(e.Tx, e.Decision)
	if err != nil {
		return err
	}
	return in.end(e, d, Withdrawn, task.Entry{Choice: Withdrawn, Actor: actor})
}

// Stop stops a task, and withdraws its open decision unless that must still be answered.
func (in *Inbox) Stop(e *task.Edit, actor string) error {
	if e.Status.Ended() {
		return in.withdrawAside(e, actor)
	}
	if e.Decision != 0 {
		d, err := Get(e.Tx, e.Decision)
		if err == nil && !in.kinds[d.Kind].OutlivesStop {
			err = in.end(e, d, Withdrawn, task.Entry{Choice: Withdrawn, Actor: actor})
		}
		if err != nil {
			return err
		}
	}
	e.End(task.Stopped, actor, "")
	return nil
}

// StopAll stops several tasks.
func (in *Inbox) StopAll(ids []store.ID, actor string) (err error) {
	for _, id := range ids {
		_, stopErr := in.Tasks.Edit(id, func(e *task.Edit) error { return in.Stop(e, actor) })
		err = errors.Join(err, stopErr)
	}
	return err
}

// whileOpen acts on a decision as it is now, unless it was closed since it was read.
func (in *Inbox) whileOpen(stale *Decision, act func(*task.Edit, *Decision) error) error {
	_, err := in.Tasks.Edit(stale.Task, func(e *task.Edit) error {
		d, err := Get(e.Tx, stale.ID)
		if err != nil || d.Status != Open {
			return err
		}
		return act(e, d)
	})
	return err
}
