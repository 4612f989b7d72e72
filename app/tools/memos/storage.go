package memos

import (
	"time"

	"deskhand/app/core/store"
)

// Memo is all that is kept of a decision memo.
type Memo struct {
	ID   store.ID `json:"id"`
	Task store.ID `json:"task"`
	Written
	// backIn is the model's turn in which the memo went back to its employee. It is 0 once the memo is delivered.
	backIn int
}

// Written is the part of a memo that goes when its task is erased.
type Written struct {
	Analysis
	Version int       `json:"version" doc:"From 1. It rises each time that the employee submits the memo again"`
	Created time.Time `json:"created"`
	Notes   []Note    `json:"critic_notes" doc:"On this version"`
	// SentBack holds the notes that the first version went back with.
	SentBack []Note   `json:"sent_back,omitempty" doc:"The notes that the first version went back to the employee with"`
	Decision *Verdict `json:"decision,omitzero"`
	Outcome  *Outcome `json:"outcome,omitzero"`
}

// Verdict is what a person decided.
type Verdict struct {
	Option   string    `json:"option" doc:"An option's name, or other"`
	Followed bool      `json:"followed" doc:"It is the recommended one"`
	Note     string    `json:"note,omitempty"`
	By       string    `json:"by" doc:"A member's id"`
	At       time.Time `json:"at"`
	FollowUp time.Time `json:"follow_up,omitzero" doc:"When they are asked how it went"`
}

// Outcome is how a decision went.
type Outcome struct {
	Result string    `json:"result" enum:"good,mixed,bad"`
	Note   string    `json:"note,omitempty"`
	By     string    `json:"by" doc:"A member's id"`
	At     time.Time `json:"at"`
}

func memoFields(m *Memo) []any { return []any{&m.ID, &m.Task, &m.backIn, store.JSON{To: &m.Written}} }

const selectMemos = `SELECT id, task, revising, memo FROM memos m WHERE memo IS NOT NULL AND `

func memoByID(q store.Querier, id store.ID) (*Memo, error) {
	return store.One(q, memoFields, selectMemos+`id = ?`, id)
}

func memosOf(q store.Querier, task store.ID) ([]Memo, error) {
	return store.All(q, memoFields, selectMemos+`task = ? ORDER BY id`, task)
}

// save copies to their own columns the few facts that outlive an erasure.
func save(tx *store.Tx, m *Memo) error {
	var followed, outcome any
	if m.Decision != nil {
		followed = m.Decision.Followed
	}
	if m.Outcome != nil {
		outcome = m.Outcome.Result
	}
	return tx.Exec(`UPDATE memos SET memo = ?, revising = ?, followed = ?, outcome = ? WHERE id = ?`, store.JSON{To: &m.Written}, m.backIn, followed, outcome, m.ID)
}
