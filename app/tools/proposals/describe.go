package proposals

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"deskhand/app/core/audit"
	"deskhand/app/core/authority"
	"deskhand/app/core/decision"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/redline"
	"deskhand/app/tools/knowledge"
)

const (
	maxChanges     = 100
	maxChangeBytes = 50_000
)

type arguments struct {
	Document string   `json:"document" jsonschema:"file:NAME, or kb:NUMBER from a search result's link"`
	Changes  []change `json:"changes" jsonschema:"each {before: the exact passage, after: its new text, reason}"`
}

type change struct {
	Before string `json:"before"`
	After  string `json:"after"`
	Reason string `json:"reason,omitempty"`
	All    bool   `json:"all,omitempty"`
}

// Proposal is what the approver is shown.
type Proposal struct {
	Title string `json:"title"`
	// Link and Source are set for a document of the knowledge base.
	Link   string `json:"link,omitempty"`
	Source string `json:"source,omitempty"`
	// Tracked says that the changes are made as tracked changes.
	Tracked bool `json:"tracked,omitzero"`
	// Wider says that the task is restricted in a way that the document is not.
	Wider    bool      `json:"wider,omitzero"`
	Passages []Passage `json:"passages"`
}

// Passage is one change, in the order of the arguments.
type Passage struct {
	redline.Passage
	Reason string `json:"reason,omitempty"`
}

func (a arguments) check() error {
	if len(a.Changes) == 0 || len(a.Changes) > maxChanges {
		return fault.Invalid("changes", "give from 1 to %d", maxChanges)
	}
	for i, c := range a.Changes {
		if len(c.Before)+len(c.After)+len(c.Reason) > maxChangeBytes {
			return fault.Invalid(fmt.Sprintf("changes[%d]", i), "is longer than %d bytes; give a change for each paragraph", maxChangeBytes)
		}
	}
	return nil
}

func (t *target) redline(changes []change, by redline.Signature) (*redline.Result, error) {
	var all []redline.Change
	for _, c := range changes {
		all = append(all, redline.Change{Before: c.Before, After: c.After, All: c.All})
	}
	result, err := redline.Apply(t.Name, t.Data, all, by)
	if refusal, is := errors.AsType[*redline.Refusal](err); is {
		return nil, fault.Invalid(fmt.Sprintf("changes[%d]", refusal.Index), "%v", refusal)
	} else if err != nil {
		return nil, fault.Invalid("document", "%s %v", t.title, err)
	}
	return result, nil
}

// binding names the version that a proposal is about.
func (t *target) binding(in *task.Task) string { return audit.Digest(in.Salt, []byte(t.version)) }

// current opens the document of the task's pending call, unless it has changed since a person was first asked.
func (p *Proposals) current(ctx context.Context, j *task.Journal, a arguments) (*target, error) {
	t, err := p.open(ctx, tool.Call{Task: j.Task, Instructors: j.Reach()}, a.Document)
	if err != nil {
		return nil, err
	}
	step := j.Pending()
	if step != nil && slices.ContainsFunc(j.Entries[step.Turn:], func(e task.Entry) bool {
		return e.Kind == task.Asked && e.Call == step.Ref && e.Effect != nil && e.Effect.Binding != t.binding(j.Task)
	}) {
		return nil, knowledge.ErrChanged
	}
	return t, nil
}

func (p *Proposals) describe(in *task.Task, a arguments) (effect task.Effect, _ error) {
	j, err := p.Tasks.Open(in.ID)
	if err == nil {
		err = p.checkEdit(j.Task, a)
	}
	if err != nil {
		return effect, err
	}
	t, err := p.current(context.Background(), j, a)
	if err != nil {
		return effect, err
	}
	// From here on even a refusal tells of what the document says.
	if read := j.Task.Join(t.label); read.Level != j.Task.Level || len(read.Sources) != len(j.Task.Sources) {
		if j.Task, err = p.Tasks.Edit(in.ID, func(e *task.Edit) error { e.Raise(t.label); return nil }); err != nil {
			return effect, err
		}
	}
	result, err := t.redline(a.Changes, redline.Signature{})
	if err != nil {
		return effect, err
	}
	proposal := Proposal{Title: t.title, Link: t.link, Source: t.source, Tracked: result.Tracked, Wider: p.wider(j.Task, t)}
	for i, passage := range result.Passages {
		proposal.Passages = append(proposal.Passages, Passage{passage, a.Changes[i].Reason})
	}
	effect = task.Effect{Target: t.address, Binding: t.binding(in), Minimum: authority.Approve, Kept: t.kept}
	effect.Content, err = json.Marshal(proposal)
	return effect, err
}

// checkEdit holds a person's edit to the passages that were proposed. With any other, whoever reads the task
// could try out what a document says with the requester's access.
func (p *Proposals) checkEdit(t *task.Task, a arguments) error {
	if err := a.check(); err != nil || t.Decision == 0 {
		return err
	}
	d, err := p.Inbox.Get(t.Decision)
	if err != nil || d.Status != decision.Open {
		return err
	}
	var proposed arguments
	if json.Unmarshal(d.Arguments, &proposed) != nil || a.Document != proposed.Document {
		return fault.Invalid("document", "stays the one that was proposed")
	}
	for i, c := range a.Changes {
		if !slices.ContainsFunc(proposed.Changes, func(first change) bool { return first.Before == c.Before }) {
			return fault.Invalid(fmt.Sprintf("changes[%d].before", i), "is not one of the proposed passages; leave some out, or change their new text")
		}
	}
	return nil
}

// wider reports whether a document is classified lower than a sensitive task, or has a reader who is kept from what the task holds.
func (p *Proposals) wider(in *task.Task, t *target) bool {
	if t.reads == nil {
		return false
	}
	checker := p.Inbox.Access
	keptOut := func(m *people.Member) bool {
		return t.reads(m) && (!checker.ReadsLabel(m, in.Label) || !checker.Admits(m.ID, &in.Scope))
	}
	return in.Level.Above(label.Internal) && in.Level.Above(t.label.Level) || slices.ContainsFunc(checker.Directory.Members.All(), keptOut)
}
