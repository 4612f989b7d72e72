package handoffs

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/access"
	"deskhand/app/core/audit"
	"deskhand/app/core/authority"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

const (
	toolName = "handoff_task"
	// leastRoom is how many bytes of a result are shown however many come back at once.
	leastRoom = 1000
)

type request struct {
	Colleague string   `json:"colleague"`
	Task      string   `json:"task"`
	Files     []string `json:"files"`
	Wait      *bool    `json:"wait"`
}

var requestSchema = []byte(`{"type":"object","required":["colleague","task"],"properties":{"colleague":{"type":"string","maxLength":200},` +
	`"task":{"type":"string","description":"What to do, with every fact needed. They see nothing else"},` +
	`"files":{"type":"array","items":{"type":"string"},"description":"Your files that they need"},` +
	`"wait":{"type":"boolean","description":"false if you need no result"}}}`)

// waits is always so under a service account: no person would get the result, and the item or run would close with its work still open.
func (r request) waits(in *task.Task) bool {
	return r.Wait == nil || *r.Wait || people.IsAccount(in.Requester)
}

func (h *Handoffs) registerTool() error {
	return tool.Add(h.Registry, tool.Definition[request]{
		Name: toolName, Description: "Hand part of the work to a colleague. Several calls in one turn work side by side.",
		Action: authority.Delegate, Local: true, KeepsMode: true, Schema: requestSchema,
		Serves: func(e *employee.Employee) bool { return len(h.listed(e)) > 0 }, For: canHandOn,
		DescribeIn: describe, Run: h.run,
	})
}

func describe(in *task.Task, r request) (effect task.Effect, err error) {
	if strings.TrimSpace(r.Task) == "" {
		return effect, fault.Invalid("task", "say what the colleague should do")
	}
	effect.Target = strings.TrimSpace(r.Colleague)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(r.Files))) {
		effect.Attachments = append(effect.Attachments, task.Attachment{Name: name})
	}
	effect.Content, err = json.Marshal(map[string]any{"colleague": effect.Target, "task": r.Task, "wait": r.waits(in)})
	return effect, err
}

// wording lists those whose words are in a hand-off: the task's authors, and whoever edited the call.
func wording(j *task.Journal, call task.Ref) []string {
	members := append(j.Reach(), task.Authors(j.Entries)...)
	for _, entry := range j.Entries[call.Turn:] {
		if entry.Choice == task.EditCall && entry.Call == call {
			members = append(members, entry.Actor)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(members)))
}

// handoff is one that is about to start.
type handoff struct {
	request
	colleague *employee.Employee
	members   []string
	files     []file.File
	pool      pool
	room      int
}

func (h *Handoffs) run(_ context.Context, call tool.Call, r request) (tool.Result, error) {
	j, err := h.tasks.Open(call.Task.ID)
	if err != nil {
		return tool.Result{}, err
	}
	// The results of one turn's hand-offs come back together.
	o := handoff{request: r, members: wording(j, call.Ref), room: max(call.Room/len(j.LastTurn().Calls), leastRoom)}
	var refusal authority.Reason
	if o.colleague, refusal, err = h.admit(j, r.Colleague, o.members); err != nil {
		return tool.Result{}, err
	} else if o.colleague == nil {
		return tool.Result{}, fault.Forbidden("%s", refusal.Detail)
	}
	for _, attached := range call.Attachments {
		f, err := h.Files.Find(call.Task.ID, attached.Name, attached.Version)
		if err != nil {
			return tool.Result{}, err
		}
		o.files = append(o.files, *f)
	}
	result := tool.Result{Keep: func(e *task.Edit) error { return h.start(e, &o) }}
	if result.Text = "Handed to " + o.colleague.Name + ". Their result comes to you as news."; !r.waits(call.Task) {
		result.Text = "Handed to " + o.colleague.Name + ". It is not done yet, and its result goes to the person, not to you."
	}
	o.pool, err = poolOf(h.DB, j)
	return result, err
}

// start makes the colleague's task, in the transaction that records the call's result.
func (h *Handoffs) start(e *task.Edit, o *handoff) error {
	switch full, err := o.pool.full(e.Tx); {
	case err != nil:
		return err
	case e.Status.Ended():
		return fault.Conflict("Nothing was handed off, since the task was stopped.")
	case full:
		return fault.Conflict("%s", tooMany.Detail)
	}
	first, err := task.In(e.Tx, firstOf(e.Task))
	if err != nil {
		return err
	}
	state := h.inherited(e.Task, o)
	state.Review = (first.Review || e.Review) && !state.From.Awaited // an awaited result is reviewed as part of the parent's
	child, err := h.tasks.CreateIn(e.Tx, state, func(child *task.Edit) (err error) {
		message := task.Entry{Kind: task.Message, Actor: e.Employee, From: e.ID, For: o.members, Text: strings.TrimSpace(o.Task)}
		message.Files, err = file.Link(child, e.Employee, o.files)
		child.Append(message)
		return err
	})
	if err != nil {
		return err
	}
	if child.From.Awaited {
		e.Expect(child.ID)
	}
	err = e.Tx.Exec(`INSERT INTO handoffs (task, parent, first, payer, since, before, room) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		child.ID, e.ID, child.From.First, o.pool.payer, o.pool.since, store.JSON{To: o.pool.before}, o.room)
	if err != nil {
		return err
	}
	return e.Audit(audit.Entry{Actor: e.Employee, Action: "task.handed_off", Detail: fmt.Sprintf("%s wait=%t", audit.TaskSubject(child.ID), child.From.Awaited)})
}

// inherited keeps the whole scope, so that whoever could not see the parent cannot see the child, whatever the colleague's team.
func (h *Handoffs) inherited(parent *task.Task, o *handoff) task.State {
	giver := h.Access.Employees.ByID(parent.Employee)
	state := task.State{
		Scope: parent.Scope, Title: task.TitleOf(o.Task),
		Terms: task.Terms{Mode: parent.Mode, Priority: parent.Priority, Limits: parent.Limits},
		Brief: task.Brief{
			Approval: parent.Brief.Approval, RemindHours: parent.Brief.RemindHours,
			Section: "Your colleague " + giver.Name + " handed you this work. Put the whole result in your answer.",
		},
	}
	state.Employee = o.colleague.ID
	state.From = &access.Origin{Task: parent.ID, First: firstOf(parent), Employees: append(slices.Clone(parent.Through()), giver.ID), Awaited: o.waits(parent)}
	if giver.Shadow && state.Mode != task.Pair {
		state.Mode = task.Shadow // even after its probation ends, since the parent went on as if all were simulated
	}
	if parent.Chat {
		state.Priority = "high" // a person is looking on
	}
	return state
}

func firstOf(t *task.Task) store.ID {
	if t.From == nil {
		return t.ID
	}
	return t.From.First
}
