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
	// A memo that went back is delivered as it stands when its task ends, and stays so if the task goes on.
	s.core.Tasks.FollowEnd(func(e *task.Edit, _ *task.Entry) error {
		return e.Tx.Exec(`UPDATE memos SET revising = 0 WHERE task = ? AND revising != 0`, e.ID)
	})
	return tool.Add(s.Registry, tool.Definition[submitted]{
		Name: "submit_decision_memo", Description: "When asked to choose, deliver the weighed options. Code adds up the totals.",
		Group: "memos", Action: authority.Sandbox, Schema: tool.Unwrap(schema), Cue: cue, Run: s.submit,
	})
}

// earlier finds the memo that a new one is a version of: an undecided one on the same question or, since an employee
// may reword that, one with an option in common whose notes it has read.
func earlier(all []Memo, a *Analysis, turn int) *Memo {
	sameQuestion := func(m Memo) bool { return m.Decision == nil && key(m.Question) == key(a.Question) }
	reworded := func(m Memo) bool {
		return m.backIn != 0 && m.backIn < turn && slices.ContainsFunc(m.Options, func(o Option) bool { return a.option(o.Name) != nil })
	}
	for _, is := range []func(Memo) bool{sameQuestion, reworded} {
		if i := slices.IndexFunc(all, is); i >= 0 {
			return &all[i]
		}
	}
	return nil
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
	all, err := memosOf(s.DB, call.Task.ID)
	if err != nil {
		return result, err
	}
	back := earlier(all, a, call.Ref.Turn) == nil && slices.ContainsFunc(notes, func(n Note) bool { return n.Serious })
	if result.Text, result.Failed = report(a, notes, back), back; !back {
		language := s.core.Site.Only().Language
		result.Files = []file.Content{{Name: a.fileName(language, all), Data: []byte(a.markdown(language))}}
	}
	result.Keep = func(e *task.Edit) error { return keep(e, a, notes, call.Ref.Turn, back) }
	return result, nil
}

// keep stores a version with the call's result, so that a crash makes no second one.
func keep(e *task.Edit, a *Analysis, notes []Note, turn int, back bool) error {
	all, err := memosOf(e.Tx, e.ID)
	m := earlier(all, a, turn)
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
	if m.backIn = 0; back && !e.Status.Ended() {
		m.backIn = turn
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
