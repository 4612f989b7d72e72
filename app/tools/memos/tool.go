package memos

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"deskhand/app/core/audit"
	"deskhand/app/core/authority"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

const maxMemoBytes = 100_000

//go:embed schema.json
var schema []byte

var cue = regexp.MustCompile(`(?i)\b(memo|decid|decis|recomm?end|choose|choice|escolh|should we|devemos|which (supplier|vendor|option)|qual (fornecedor|opção)|pros and cons|prós e contras|vale a pena)`)

func (s *memos) registerTool() error {
	return tool.Add(s.Registry, tool.Definition[submitted]{
		Name: "submit_decision_memo", Description: "When asked to choose, deliver the weighed options. Code adds up the totals.",
		Group: "memos", Action: authority.Sandbox, Schema: tool.Unwrap(schema), Cue: cue, Run: s.submit,
	})
}

// earlier finds the memo that a new one is a version of: the one that went back, or an undecided one on the same question.
func earlier(q store.Querier, id store.ID, a *Analysis) (*Memo, error) {
	all, err := memosOf(q, id)
	sameQuestion := func(m Memo) bool { return m.Decision == nil && key(m.Question) == key(a.Question) }
	for _, is := range []func(Memo) bool{sameQuestion, func(m Memo) bool { return m.revising() }} {
		if i := slices.IndexFunc(all, is); i >= 0 {
			return &all[i], nil
		}
	}
	return nil, err
}

func (s *memos) submit(ctx context.Context, call tool.Call, arguments submitted) (result tool.Result, _ error) {
	a, err := arguments.analysis()
	if err != nil {
		return result, err
	}
	if whole, err := json.Marshal(a); err != nil || len(whole) > maxMemoBytes {
		return result, cmp.Or(err, fault.TooLarge("arguments", "a memo can be at most %d bytes; shorten it", maxMemoBytes))
	}
	notes, err := s.review(ctx, call, a)
	if err != nil {
		return result, err
	}
	old, err := earlier(s.DB, call.Task.ID, a)
	if err != nil {
		return result, err
	}
	back := old == nil && slices.ContainsFunc(notes, func(n Note) bool { return n.Serious })
	if result.Text, result.Failed = report(a, notes, back), back; !back {
		language := s.core.Site.Only().Language
		result.Files = []file.Content{{Name: a.fileName(language), Data: []byte(a.markdown(language))}}
	}
	result.Keep = func(e *task.Edit) error { return keep(e, a, notes, back) }
	return result, nil
}

// keep stores a version with the call's result, so that a crash makes no second one.
func keep(e *task.Edit, a *Analysis, notes []Note, back bool) error {
	m, err := earlier(e.Tx, e.ID, a)
	if err == nil && m == nil {
		m = &Memo{Task: e.ID}
		m.ID, err = e.Tx.Insert(`INSERT INTO memos (task, employee) VALUES (?, ?)`, e.ID, e.Employee)
	}
	if err != nil {
		return err
	}
	action := "submitted"
	if m.Analysis, m.Notes, m.Version, m.Created = *a, notes, m.Version+1, e.Updated; back {
		m.SentBack, action = notes, "sent_back"
	}
	return record(e, m, e.Employee, action)
}

// record saves, audits and announces a change to a memo.
func record(e *task.Edit, m *Memo, actor, action string) error {
	whole, err := json.Marshal(m)
	e.Announce(noun)
	return cmp.Or(err, save(e.Tx, m), e.Audit(audit.Entry{Actor: actor, Action: noun + "." + action, Detail: address(m.ID), Digest: audit.Digest(e.Salt, whole)}))
}

func address(id store.ID) string { return noun + "/" + id.String() }

func report(a *Analysis, notes []Note, back bool) string {
	var out strings.Builder
	if back {
		out.WriteString("Not delivered: a reviewer sent the memo back. Deal with the notes, and call submit_decision_memo again with the whole memo.\n")
	} else {
		out.WriteString("The memo is delivered, and a person will record the decision. Tell them your recommendation, with these totals.\n")
	}
	for _, o := range a.Options {
		fmt.Fprintf(&out, "%s: %s of 10\n", o.Name, o.Total)
	}
	for _, note := range notes {
		out.WriteString("Reviewer's note: " + note.Text + "\n")
	}
	return strings.TrimSpace(out.String())
}
