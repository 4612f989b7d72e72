package handoffs

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/authority"
	"deskhand/app/core/employee"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

// The codes of refused hand-offs, which the journal keeps with the name that was asked for.
const (
	notListed   = "not_listed"
	ambiguous   = "ambiguous"
	cycle       = "cycle"
	noAccess    = "no_access"
	unavailable = "unavailable"
)

var tooMany = authority.Reason{Code: "too_many", Detail: fmt.Sprintf("This work has had its %d hand-offs. Do the rest yourself.", mostHandoffs)}

// admit finds the colleague that a hand-off names, or says why there is none.
func (h *Handoffs) admit(j *task.Journal, name string, members []string) (*employee.Employee, authority.Reason, error) {
	refuse := func(code, why string) (*employee.Employee, authority.Reason, error) {
		var slugs []string
		for _, e := range h.Offered(j.Task) {
			slugs = append(slugs, e.Slug)
		}
		if len(slugs) == 0 {
			return nil, authority.Reason{Code: code, Detail: why + " Do the work yourself."}, nil
		}
		return nil, authority.Reason{Code: code, Detail: why + " Your colleagues: " + strings.Join(slugs, ", ") + "."}, nil
	}
	found := named(h.listed(h.Access.Employees.ByID(j.Task.Employee)), name)
	switch {
	case len(found) == 0:
		return refuse(notListed, fmt.Sprintf("%.80q is not one of your colleagues.", name))
	case len(found) > 1:
		return refuse(ambiguous, "Several colleagues have that name.")
	case slices.Contains(j.Task.Through(), found[0].ID):
		return refuse(cycle, "This work came through that colleague, so it cannot go back there.")
	case !h.openTo(found[0], j.Task, members...):
		return refuse(noAccess, "Someone who asked for this work may not give work to that colleague.")
	case h.TakesWork(found[0].ID) != nil:
		return refuse(unavailable, "That colleague is paused or suspended.")
	}
	p, err := poolOf(h.DB, j)
	if err != nil {
		return nil, authority.Reason{}, err
	}
	if full, err := p.full(h.DB); full || err != nil {
		return nil, tooMany, err
	}
	return found[0], authority.Reason{}, nil
}

// checkHandoff refuses before anybody is asked to approve what could not start.
func (h *Handoffs) checkHandoff(_ context.Context, p tool.Proposal) (tool.Objection, error) {
	if p.Tool != toolName {
		return tool.Objection{}, nil
	}
	colleague, refusal, err := h.admit(p.Journal, p.Effect.Target, wording(p.Journal, p.Journal.Pending().Ref))
	if colleague != nil {
		return tool.Objection{}, nil
	}
	return tool.Objection{Mode: authority.Never, Reason: refusal}, err
}

// checkBorrowedTool puts to a person each use of a tool that an earlier employee could not have called itself.
func (h *Handoffs) checkBorrowedTool(_ context.Context, p tool.Proposal) (tool.Objection, error) {
	for _, id := range p.Journal.Task.Through() {
		if earlier := h.Access.Employees.ByID(id); tool.Named(h.Registry.For(earlier, nil), p.Tool) == nil {
			return tool.Objection{Mode: authority.Approve, Reason: authority.Reason{Code: "borrowed_tool", Detail: earlier.Name}}, nil
		}
	}
	return tool.Objection{}, nil
}

// checkRepeat puts to a person a write that another task of the chain has sent, or has had decided, so that
// a hand-off gets around neither the rule on repeats nor a rejection.
func (h *Handoffs) checkRepeat(_ context.Context, p tool.Proposal) (tool.Objection, error) {
	t := p.Journal.Task
	if !p.Effect.Action.Changes() || p.Tool == toolName || t.From == nil && !handedOff(p.Journal.Entries) {
		return tool.Objection{}, nil
	}
	others, err := store.All(h.DB, func(e *task.Effect) []any { return []any{store.JSON{To: e}} },
		`SELECT entry -> 'effect' FROM journal WHERE task IN (SELECT task FROM handoffs WHERE first = ?1 UNION SELECT ?1) AND task != ?2
		AND entry ->> 'kind' IN ('intent', 'asked') AND entry ->> 'tool' = ?3 AND entry -> 'effect' IS NOT NULL`, firstOf(t), t.ID, p.Tool)
	if !slices.ContainsFunc(others, func(other task.Effect) bool { return sameEffect(&other, p.Effect) }) {
		return tool.Objection{}, err
	}
	return tool.Objection{Mode: authority.Approve, Reason: authority.Reason{Code: "repeat_in_chain"}}, err
}

func sameEffect(a, b *task.Effect) bool {
	return a.Connection == b.Connection && a.Target == b.Target && bytes.Equal(tool.Canonical(a.Content), tool.Canonical(b.Content)) &&
		slices.EqualFunc(a.Attachments, b.Attachments, func(x, y task.Attachment) bool { return x.SHA256 == y.SHA256 })
}

func handedOff(entries []task.Entry) bool {
	for i := range entries {
		if entry := &entries[i]; entry.Tool == toolName && entry.Outcome == task.OK {
			return true
		}
	}
	return false
}
