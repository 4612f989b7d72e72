package mywork

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/authority"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/text"
)

const (
	sentEarlier = "Earlier tasks for this work sent the changes below. Do not make them again. A person is asked about each change that you make.\n"
	notYours    = "this work item is no longer with you, so you can only answer questions. To have you go on, a person must retry it or assign it to you."
	// toldBytes is how much of each earlier change an employee is told.
	toldBytes   = 400
	handoffTool = "handoff_task"
)

// checkChange is a check of the gate, for an item's tasks and their hand-offs. One that lost its item changes nothing,
// since people may be doing the same work. One that follows a task which sent a change asks about every change:
// another employee can make the same one with other words or another tool.
func (s *Items) checkChange(_ context.Context, p tool.Proposal) (tool.Objection, error) {
	t := p.Journal.Task
	if t.Intake == nil || !strings.HasPrefix(t.Intake.Page, pages) || !p.Effect.Action.Changes() {
		return tool.Objection{}, nil
	}
	first := t.ID
	if t.From != nil {
		first = t.From.First
	}
	it, err := store.One(s.DB, (*Item).fields, selectBrief+`WHERE task = ? AND task != 0`, first)
	if it == nil || !it.isEmployees() {
		return tool.Objection{Mode: authority.Never, Reason: authority.Reason{Code: "item_left", Detail: notYours}}, err
	}
	for _, id := range it.Earlier {
		journal, err := s.Tasks.Tasks.Entries(id, 0, -1)
		if err != nil || len(sentIn(journal)) > 0 {
			return tool.Objection{Mode: authority.Approve, Reason: authority.Reason{Code: "repeat_in_chain"}}, err
		}
	}
	return tool.Objection{}, nil
}

// isEmployees reports whether an item's employee has it, or finished it.
func (it *Item) isEmployees() bool {
	return it.Status == WithEmployee || it.Assignee == "" && (it.Status == InReview || it.Status == Done)
}

// sentIn describes the changes of a task that happened, or may have.
func sentIn(journal []task.Entry) (sent []string) {
	pending := ""
	for i := range journal {
		switch entry := &journal[i]; {
		case entry.Kind == task.Erased:
			sent = append(sent, "Unknown, since the task was erased.")
		case entry.Kind == task.Intent:
			pending = text.Head(fmt.Sprintf("%s %s %s", entry.Tool, entry.Effect.Target, entry.Effect.Content), toldBytes)
		case entry.Kind == task.Result && entry.Outcome == task.OK && pending != "":
			sent, pending = append(sent, "Done: "+pending), ""
		case entry.Kind == task.Result || entry.Kind == task.Unsent || entry.Choice == task.NotHappened:
			pending = ""
		}
	}
	if pending != "" {
		sent = append(sent, "Sent, and may have happened: "+pending)
	}
	return sent
}

// recallSent is what a new task is told of the earlier ones' changes, or empty. The item takes on their labels with it.
func (e *Edit) recallSent() (string, error) {
	var all []string
	for _, id := range e.Earlier {
		t, taskErr := task.In(e.Tx, id)
		journal, err := task.EntriesIn(e.Tx, id)
		if err = cmp.Or(taskErr, err); err != nil {
			return "", err
		}
		if sent := sentIn(journal); len(sent) > 0 {
			all, e.Label = append(all, sent...), e.Join(t.Label)
		}
	}
	if len(all) == 0 {
		return "", nil
	}
	return sentEarlier + strings.Join(all, "\n"), nil
}

// leftUndone reports whether a change failed, or was refused or only simulated, and the same tool made none afterwards,
// whatever the employee then said. The same goes for a hand-off and its colleague. Refusing to make a change a second
// time leaves it done, and an employee who cannot hand work off does it itself.
func leftUndone(journal []task.Entry, tools []*tool.Tool) bool {
	undone, made, repeats := map[string]bool{}, map[string]bool{}, map[task.Ref]bool{}
	for i := range journal {
		switch entry := &journal[i]; {
		case entry.Kind == task.Heard && entry.From != 0 && entry.Outcome == "":
			delete(undone, entry.Actor)
		case entry.Kind == task.Heard && entry.From != 0:
			undone[entry.Actor] = true
		case entry.Choice == task.Reject:
			repeats[entry.Call] = made[entry.Digest]
		case entry.Kind != task.Result || repeats[entry.Call] || !isChange(entry, tools):
		case entry.Outcome == task.OK:
			made[entry.Digest] = true
			delete(undone, entry.Tool)
		case entry.Outcome == task.Denied && made[entry.Digest]:
		case entry.Tool == handoffTool && !slices.Contains([]task.Outcome{task.Rejected, task.Simulated}, entry.Outcome):
		default:
			undone[entry.Tool] = true
		}
	}
	return len(undone) > 0
}

// isChange goes by the tool for a call that ended before its effect was known.
func isChange(result *task.Entry, tools []*tool.Tool) bool {
	if result.Effect != nil {
		return result.Effect.Action.Changes()
	}
	if t := tool.Named(tools, result.Tool); t != nil {
		return t.Action.Changes()
	}
	return result.Outcome == task.Rejected // its tool has been deleted since
}
