// Package notify keeps each member's notices. A notice holds no content, only the task that it is about,
// so it shows nothing that its reader may not see when they open it.
package notify

import (
	"slices"
	"time"

	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Kind is what a notice tells.
type Kind string

// The kinds of notice.
const (
	Asked     Kind = "asked"
	Reminder  Kind = "reminder"
	Escalated Kind = "escalated"
	Expired   Kind = "expired"
	TooFew    Kind = "too_few_approvers"
	Acted     Kind = "acted"
	Done      Kind = "done"
	Failed    Kind = "failed"
	Shared    Kind = "shared"
	// NeedsInput goes to those who watch an employee, where Asked goes to those who can decide.
	NeedsInput Kind = "needs_input"
	SignedOff  Kind = "signed_off"
	Declined   Kind = "declined"
	// These are about the member, and name no task.
	HandedOver    Kind = "handed_over"
	PasswordReset Kind = "password_reset"
)

// Notice tells one member of something that happened in a task, or to their account.
type Notice struct {
	ID   store.ID  `json:"id"`
	Kind Kind      `json:"kind" enum:"asked,reminder,escalated,expired,too_few_approvers,acted,done,failed,shared,needs_input,signed_off,declined,handed_over,password_reset"`
	Task store.ID  `json:"task,omitzero"`
	At   time.Time `json:"at"`
	Read bool      `json:"read"`
}

// Notices stores notices.
type Notices struct {
	DB  *store.Store
	Hub *live.Hub
}

// Send tells each member once, as part of the change that it is about.
func (n Notices) Send(e *task.Edit, kind Kind, members ...string) error {
	return n.Tell(e.Tx, Notice{Kind: kind, Task: e.ID, At: e.Updated}, members...)
}

// Tell is Send for a change that is not a task's.
func (n Notices) Tell(tx *store.Tx, notice Notice, members ...string) error {
	audience := []string{}
	for _, member := range slices.Compact(slices.Sorted(slices.Values(members))) {
		audience = append(audience, people.Principal(member))
		if err := tx.Exec(`INSERT INTO notices (member, kind, task, at) VALUES (?, ?, ?, ?)`, member, notice.Kind, notice.Task, notice.At.UnixMilli()); err != nil {
			return err
		}
	}
	tx.OnCommit(func() { n.Hub.Publish(live.Event{Kind: "notice", Audience: audience}) })
	return nil
}

// List returns a page of a member's notices, newest first.
func (n Notices) List(member string, after store.ID, limit int) ([]Notice, error) {
	return store.All(n.DB, func(n *Notice) []any { return []any{&n.ID, &n.Kind, &n.Task, store.Millis{To: &n.At}, &n.Read} },
		`SELECT id, kind, task, at, read FROM notices WHERE member = ? AND id < ? ORDER BY id DESC LIMIT ?`, member, after.Below(), limit)
}

// MarkRead marks a member's notices as read, up to the newest that they saw.
func (n Notices) MarkRead(member string, through store.ID) error {
	return n.DB.Write(func(tx *store.Tx) error {
		return tx.Exec(`UPDATE notices SET read = 1 WHERE member = ? AND id <= ? AND NOT read`, member, through)
	})
}
