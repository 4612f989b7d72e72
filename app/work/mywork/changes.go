package mywork

import (
	"cmp"
	"context"
	"fmt"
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
	toldBytes = 400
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
