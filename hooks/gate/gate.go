// Package gate is the one path of a tool call. It fails closed, and what runs is exactly what was approved, once.
//
// The gate keeps nothing in memory: each pass reads how far a call has come from the journal and takes it
// one commit further, so a restart at any point goes on from there.
package gate

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/access"
	"deskhand/app/core/audit"
	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/decision"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/task"
	"deskhand/app/core/timer"
	"deskhand/app/core/tool"
)

// The kinds of decision that the gate opens.
const (
	approval       = "approval"
	question       = "question"
	unknownOutcome = "unknown_outcome"
)

// Gate checks and runs calls.
type Gate struct {
	Tools    *tool.Registry
	Executor tool.Executor
	Access   access.Checker
	Site     *site.Settings
	Floor    *config.Set[authority.Floor]
	Egress   *egress.Guard
	Tasks    *task.Tasks
	Files    *file.Files
	Inbox    *decision.Inbox
	Notices  notify.Notices
	Timers   *timer.Timers
}

// Register adds the gate's decisions and timers.
func Register(g *Gate) {
	g.Inbox.AddKind(decision.Kind{Name: approval, Choices: []string{task.Approve, task.EditCall, task.Reject, task.Instruct}, Phrase: task.Approve, Edit: g.checkEdit})
	g.Inbox.AddKind(decision.Kind{Name: question, Choices: []string{task.Answer, task.Reject}, Reply: task.Answer})
	g.Inbox.AddKind(decision.Kind{Name: unknownOutcome, Choices: []string{task.Happened, task.NotHappened}, OutlivesStop: true})
	g.Timers.Handle(retryTimer, g.retry)
	g.followAuthority()
}

// Hold says why an employee may do nothing just now, or is empty.
func (g *Gate) Hold(employee string) string {
	return task.Hold(g.Site.Only(), g.Access.Employees, g.Access.Employees.ByID(employee))
}

// Admit refuses a task whose requester can no longer give the employee work. A suspension only makes it wait.
func (g *Gate) Admit(t *task.Task) error {
	if !g.Access.May(g.Access.Directory.Acting(t.Requester), people.Use, g.Access.Employees.ByID(t.Employee)) && g.Hold(t.Employee) == "" {
		return fault.Forbidden("The member who asked for this work no longer has access to the employee.")
	}
	return nil
}

// Usable lists the tools that a task may call now.
func (g *Gate) Usable(j *task.Journal) []*tool.Tool {
	tools := g.Tools.For(g.Access.Employees.ByID(j.Task.Employee), j.Reach())
	return slices.DeleteFunc(tools, func(t *tool.Tool) bool { return t.For != nil && !t.For(j.Task) })
}

// passage is one call on its way through the gate.
type passage struct {
	*Gate
	journal *task.Journal
	step    *task.Step
	room    int
	consult func(connection string) tool.Consult

	tool      *tool.Tool
	arguments []byte
	wish      bool
	effect    *task.Effect
	digest    string

	objections []tool.Objection
	refusal    string
}

// Pass takes a pending call one commit further: to its result, to a wait, or to being tried again.
// room is how many bytes of result the model can take.
func (g *Gate) Pass(ctx context.Context, j *task.Journal, step *task.Step, room int, consult func(connection string) tool.Consult) error {
	p := &passage{Gate: g, journal: j, step: step, room: room, consult: consult}
	if step.Intent != nil {
		return p.resolveDoubt(ctx)
	}
	if outcome, text := p.settledByPerson(); outcome != "" {
		return j.Add(p.result(outcome, text))
	}
	usable := g.Usable(j)
	if p.tool = tool.Named(usable, step.Name); p.tool == nil {
		if off := tool.Named(g.Tools.All(), step.Name); off != nil && off.Problem() != nil {
			return j.Add(p.result(task.Errored, fmt.Sprintf("%s is off, since %v.", off.Name, off.Problem())))
		}
		names := make([]string, len(usable))
		for i, t := range usable {
			names[i] = t.Name
		}
		return j.Add(p.result(task.Invalid, fmt.Sprintf("You have no tool named %.80q. Your tools: %s.", step.Name, strings.Join(names, ", "))))
	}
	if err := p.describe(j.Task, step.Arguments); err != nil {
		if fault.Public(err) == nil {
			return err
		}
		return j.Add(p.result(task.Invalid, fmt.Sprintf("Nothing was done. Correct this and call again: %v", err)))
	}
	var err error
	if p.objections, err = g.Tools.Objections(ctx, tool.Proposal{Journal: j, Tool: p.tool.Name, Arguments: p.arguments, Effect: p.effect}); err != nil {
		return err
	}
	return p.proceed(ctx)
}

func (p *passage) settledByPerson() (task.Outcome, string) {
	if p.step.Cancelled {
		if t := tool.Named(p.Tools.All(), p.step.Name); t != nil && t.Action == authority.Sandbox {
			return task.Cancelled, "Not finished: the task was stopped, or an earlier call was refused. If this had begun, it may have done part of its work."
		}
		return task.Cancelled, "Not done: the task was stopped, a request expired, or an earlier call was rejected."
	}
	if p.step.Decided == nil {
		return "", ""
	}
	switch said := p.step.Decided.Said(); p.step.Decided.Choice {
	case task.Reject:
		return task.Rejected, strings.TrimSpace("Not done: a person said no. Do not try it again; say that it was not done. " + said)
	case task.Instruct:
		return task.Rejected, "Not done. A person tells you instead: " + said
	case task.Answer:
		return task.OK, said
	}
	return "", ""
}

// describe sets the call's arguments, effect and digest. Masked values were restored before the turn was journalled,
// so rules, checks, people and the tool all get the real ones.
func (p *passage) describe(t *task.Task, raw []byte) (err error) {
	if p.arguments, p.wish, err = tool.Arguments(raw); err != nil {
		return err
	}
	effect, err := p.tool.Describe(t, p.arguments)
	if err != nil {
		return err
	}
	for i, attached := range effect.Attachments {
		f, err := p.Files.Find(t.ID, attached.Name, 0)
		if errors.Is(err, file.ErrNoSuchFile) {
			return fault.Invalid("arguments", "the task has no file named %.80q", attached.Name)
		} else if err != nil {
			return err
		}
		effect.Attachments[i] = task.Attachment{Name: f.Name, Version: f.Version, SHA256: f.SHA256}
	}
	p.effect = &effect
	whole, err := json.Marshal([]any{p.tool.Name, jsontext.Value(p.arguments), p.effect}, jsontext.ReorderRawObjects(true))
	p.digest = audit.Digest(t.Salt, whole)
	return err
}

func (g *Gate) checkEdit(t *task.Task, d *decision.Decision, arguments []byte) ([]byte, string, error) {
	p := passage{Gate: g, tool: tool.Named(g.Tools.All(), d.Tool)}
	if p.tool == nil {
		return nil, "", fault.Conflict("The tool %s no longer exists.", d.Tool)
	}
	if err := p.describe(t, arguments); err != nil {
		return nil, "", err
	}
	// The editor vouches for their own changes, not for a tool that changed while the decision waited.
	shown := passage{Gate: g, tool: p.tool}
	if err := shown.describe(t, d.Arguments); err != nil || shown.digest != d.Digest {
		return nil, "", fault.Conflict("The tool changed after this was asked. Approve without edits to be asked afresh, or reject.")
	}
	return p.arguments, p.digest, nil
}

func (p *passage) entry(kind task.Kind) task.Entry {
	return task.Entry{Kind: kind, Call: p.step.Ref, Tool: p.step.Name, Digest: p.digest}
}

func (p *passage) result(outcome task.Outcome, text string) task.Entry {
	entry := p.entry(task.Result)
	entry.Outcome, entry.Text, entry.Usage.Actions = outcome, text, 1
	if p.effect != nil {
		entry.Effect = &task.Effect{Action: p.effect.Action, Connection: p.effect.Connection, Target: p.effect.Target}
	}
	return entry
}

func (p *passage) card() decision.Card {
	return decision.Card{Call: p.step.Ref, Tool: p.step.Name, Arguments: p.arguments, Effect: p.effect, Digest: p.digest}
}

func (p *passage) happenedBefore() bool {
	return slices.ContainsFunc(p.journal.Entries, func(e task.Entry) bool {
		return e.Kind == task.Result && e.Outcome == task.OK && e.Digest == p.digest
	})
}

func (p *passage) rejectedBefore() bool {
	return slices.ContainsFunc(p.journal.SinceMessage(), func(e task.Entry) bool { return e.Choice == task.Reject && e.Digest == p.digest })
}
