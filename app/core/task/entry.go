package task

import (
	"encoding/json"
	"strings"
	"time"

	"deskhand/app/core/authority"
	"deskhand/app/core/label"
	"deskhand/app/core/llm"
	"deskhand/app/core/store"
)

// Kind is what a journal entry records.
type Kind string

// The kinds of entry.
const (
	Message    Kind = "message"     // a person wrote
	Turn       Kind = "turn"        // the model answered or asked for calls
	Correction Kind = "correction"  // the model was told to try its turn again
	Asked      Kind = "asked"       // a decision opened
	Decided    Kind = "decided"     // and closed
	AskedAgain Kind = "asked_again" // a reply did not approve
	Intent     Kind = "intent"      // a write is about to be sent
	Unsent     Kind = "unsent"      // a call did not leave, and will be tried again
	Waiting    Kind = "waiting"     // a call that changes nothing has begun, and waits
	Consulted  Kind = "consulted"   // the model answered a tool's own question
	Heard      Kind = "heard"       // news came from outside the task. It is data, and instructs nobody
	Result     Kind = "result"      // a call is over
	Compaction Kind = "compaction"  // old turns left the model's context
	Round      Kind = "round"       // a round used all its steps
	Shared     Kind = "shared"      // the requester shared the task
	Posted     Kind = "posted"      // the chat became a task
	TakenOver  Kind = "taken_over"  // another member became the requester
	Classified Kind = "classified"  // a person set the level of the task, or of a file
	Ended      Kind = "ended"       // the task is done, failed or stopped
	Erased     Kind = "erased"      // all that came before is gone
)

// Outcome is how a call ended.
type Outcome string

// The outcomes.
const (
	OK        Outcome = "ok"
	Errored   Outcome = "error"
	Invalid   Outcome = "invalid"
	Denied    Outcome = "denied"
	Rejected  Outcome = "rejected"
	Cancelled Outcome = "cancelled"
	Simulated Outcome = "simulated"
)

// The choices that close a decision.
const (
	Approve     = "approve"
	EditCall    = "edit"
	Reject      = "reject"
	Instruct    = "instruct"
	Answer      = "answer"
	Happened    = "happened"
	NotHappened = "not_happened"
	Accept      = "accept"
	SendBack    = "send_back"
	// Superseded is nobody's choice: authority changed, and the call is judged again.
	Superseded = "superseded"
)

// Ref names a call by its position: its turn's place in the journal, and its own in the turn.
type Ref struct {
	Turn  int `json:"turn"`
	Index int `json:"index"`
}

// Effect is what a call would do, in full.
type Effect struct {
	Action     authority.Action `json:"action_type"`
	Connection string           `json:"connection,omitempty" doc:"The host that it goes to"`
	Target     string           `json:"target,omitempty"`
	Content    json.RawMessage  `json:"content,omitzero" doc:"Exactly what is sent"`
	// Attachments are the task's files that go with it. A tool names them, and the gate adds the rest.
	Attachments []Attachment `json:"attachments,omitempty"`
	// Recipients are the addresses and numbers that it goes to, which reveal nothing to their own holders.
	Recipients []string `json:"recipients,omitempty"`
	// Facts, when set, are what the rules of authority see in place of the arguments.
	Facts json.RawMessage `json:"facts,omitzero"`
	// Binding is a digest of whatever else shapes the call, such as its headers.
	Binding string         `json:"binding,omitempty"`
	Minimum authority.Mode `json:"minimum_mode,omitempty"`
	// Kept names what it changes, where only those who look after that can approve.
	Kept string `json:"kept,omitempty"`
}

// Attachment is one version of a task's file.
type Attachment struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	SHA256  string `json:"sha256"`
}

// Vote is one person's approval of one digest.
type Vote struct {
	Member string `json:"member"`
	// Seat is the approver whose say it is: the member, or whoever they stand in for.
	Seat string    `json:"seat"`
	Note string    `json:"note,omitempty"`
	At   time.Time `json:"at"`
}

// Entry is one event of a task. Which fields it has depends on its kind.
type Entry struct {
	Seq     int         `json:"seq" doc:"Place in the journal, from 1"`
	At      time.Time   `json:"at"`
	Kind    Kind        `json:"kind" enum:"message,turn,correction,asked,decided,asked_again,intent,unsent,waiting,consulted,heard,result,compaction,round,shared,posted,taken_over,classified,ended,erased"`
	Actor   string      `json:"actor,omitempty" doc:"The member's id, when a person did it"`
	Text    string      `json:"text,omitempty"`
	Files   []string    `json:"files,omitempty"`
	Readers []string    `json:"readers,omitempty" doc:"Ids of the members who could read a chat once it was posted"`
	Level   label.Level `json:"classification,omitempty" enum:"public,internal,confidential,restricted" doc:"The level that was set, or that the entry raised the task to"`

	For  []string `json:"for,omitempty" doc:"On a service account's or an employee's message, or its news: ids of those whose words are in it"`
	From store.ID `json:"from_task,omitzero" doc:"The task that a message or news came from. The actor is then its employee"`

	Calls       []llm.Call `json:"calls,omitempty"`
	Model       string     `json:"model,omitempty" doc:"Empty for a turn that no model made"`
	ModelDigest string     `json:"model_digest,omitempty" doc:"Names the model's exact weights and template, where its server tells"`
	// Through is the last entry that a turn's model saw, or that a compaction replaces.
	Through int   `json:"through,omitzero"`
	Usage   Usage `json:"usage,omitzero"`

	Call      Ref             `json:"call,omitzero"`
	Tool      string          `json:"tool,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitzero" doc:"A person's edit of the call"`
	Effect    *Effect         `json:"effect,omitzero"`
	Digest    string          `json:"digest,omitempty"`
	Outcome   Outcome         `json:"outcome,omitempty" enum:"ok,error,invalid,denied,rejected,cancelled,simulated"`
	Refusal   string          `json:"refusal,omitempty" doc:"The code of the check that denied the call"`
	Citations []Citation      `json:"citations,omitempty" doc:"The passages that a result shows, which later turns cite by number"`

	Decision  store.ID `json:"decision,omitzero"`
	Choice    string   `json:"choice,omitempty"`
	Votes     []Vote   `json:"votes,omitempty"`
	Escalated bool     `json:"escalated,omitzero"`
	Status    Status   `json:"status,omitempty"`
}

// IsNews reports whether an entry is something that the model must see before the task can end.
func (k Kind) IsNews() bool { return k == Message || k == Heard }

// Said is a person's words with the names of the files that came with them.
func (entry *Entry) Said() string {
	if len(entry.Files) == 0 {
		return entry.Text
	}
	return entry.Text + "\n\nAttached files: " + strings.Join(entry.Files, ", ")
}
