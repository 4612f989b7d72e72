package mywork

import (
	"slices"
	"time"

	"deskhand/app/core/label"
	"deskhand/app/core/store"
)

// Status is where an item stands.
type Status string

// The statuses.
const (
	Waiting      Status = "waiting"  // for anyone in its team
	Assigned     Status = "assigned" // to a person who has not started
	InProgress   Status = "in_progress"
	WithEmployee Status = "with_employee"
	InReview     Status = "in_review" // its evidence waits for approval
	Done         Status = "done"
	Failed       Status = "failed" // only an item that fails with its employee
	Cancelled    Status = "cancelled"
)

var (
	open   = []Status{Waiting, Assigned, InProgress, WithEmployee, InReview}
	closed = []Status{Done, Failed, Cancelled}
)

// Open reports whether the work is still owed. Any other item moves only if somebody reopens it.
func (s Status) Open() bool { return slices.Contains(open, s) }

// Who did the work of an item that is done.
const (
	Automatic = "automatic"
	Assisted  = "assisted"
	Human     = "human"
)

// Origin is what an item is for.
type Origin struct {
	Kind  string `json:"kind" doc:"Such as queue, playbook or meeting"`
	ID    string `json:"id,omitempty" doc:"Of the queue, the playbook's run or the meeting"`
	Key   string `json:"key,omitempty" doc:"The part of it, such as a step"`
	Title string `json:"title,omitempty"`
	Page  string `json:"page,omitempty" doc:"Its path in the web UI"`
}

// Evidence is what an item needs before it is done.
type Evidence struct {
	File     bool `json:"file,omitzero" doc:"A file, other than those that came with it"`
	Approval bool `json:"approval,omitzero" doc:"The approval of a maintainer who did none of the work"`
}

// Terms are what an item's origin chooses. Only Origin and Title are needed, with a Team, an Assignee or a Requester.
type Terms struct {
	Origin   Origin    `json:"origin"`
	Title    string    `json:"title"`
	Priority string    `json:"priority" enum:"low,normal,high,urgent"`
	Due      time.Time `json:"due,omitzero"`
	Evidence Evidence  `json:"evidence"`

	// Team sees the item, and its maintainers manage and approve it. Without one, the requester does.
	Team     string `json:"team,omitempty" doc:"An id"`
	Queue    string `json:"queue_id,omitempty"`
	Category string `json:"category,omitempty"`
	// An item goes to its Employee, else its Assignee, else its team, else its requester: the first who can take it.
	Employee  string `json:"employee_id,omitempty" doc:"The employee who has it, or last had it"`
	Assignee  string `json:"assignee,omitempty" doc:"The id of the member who has it"`
	Requester string `json:"requester,omitempty" doc:"A member's id"`
	// Readers also see it, though it is in none of their lists.
	Readers []string `json:"readers,omitempty" doc:"Ids of members"`
	// Authors are the members, besides the requester, whose words it holds. An employee reads only what all of them may.
	Authors []string `json:"authors,omitempty" doc:"Ids of members"`
	// Outside marks a body that no member wrote, which an employee is told to take as data.
	Outside bool `json:"outside,omitzero" doc:"Its text came from another system"`
	// Fails makes it fail when its employee fails, is stopped or is paused. Any other item goes back to people.
	Fails   bool   `json:"fails_with_employee,omitzero"`
	Project string `json:"project_id,omitempty"`
	label.Label
}

// Texts are an item's long parts, which lists leave out.
type Texts struct {
	Body     string `json:"body,omitempty"`
	Criteria string `json:"criteria,omitempty" doc:"When it counts as done"`
	Summary  string `json:"summary,omitempty" doc:"What the employee said when it handed the item to people"`
	Draft    string `json:"draft,omitempty"`
	Result   string `json:"result,omitempty"`
	Error    string `json:"error,omitempty" doc:"Why its employee did not finish"`
}

// Progress is what has become of an item.
type Progress struct {
	Status   Status     `json:"status" enum:"waiting,assigned,in_progress,with_employee,in_review,done,failed,cancelled"`
	Reason   string     `json:"reason,omitempty" doc:"Why it came to people or failed: handed, failed, stopped, paused, no_file, not_done, rejected or left"`
	Task     store.ID   `json:"task,omitzero" doc:"Its employee's latest"`
	Earlier  []store.ID `json:"earlier_tasks,omitempty" hidden:"true"` // the tasks before it, also those of items that this one replaces
	Review   store.ID   `json:"review_task,omitzero" doc:"The latest review that was asked for"`
	Workers  []string   `json:"workers,omitempty" doc:"Ids of the members who worked on it, and so cannot approve it"`
	Handling string     `json:"handling,omitempty" enum:"automatic,assisted,human" doc:"Who did the work, once it is done"`
	Breached bool       `json:"breached" doc:"It was open past its deadline"`
	Created  time.Time  `json:"created"`
	Updated  time.Time  `json:"updated"`
	Closed   time.Time  `json:"closed,omitzero"`
	Erased   bool       `json:"erased,omitzero"`
	Version  int        `json:"version" doc:"Send it as If-Match to refuse an action when the item has changed"`
}

// Item is one piece of work. Its Label is that of all that it holds, and rises with what its employee reads.
type Item struct {
	ID store.ID `json:"id"`
	Terms
	Progress
	Texts

	// asked is the label that it came with, which covers its title, body and given files.
	asked label.Label
	salt  string
}

// Asked is the label of its title, body and given files.
func (it *Item) Asked() label.Label { return it.asked }

// Page is the item's path in the web UI.
func (it *Item) Page() string { return pages + it.ID.String() }

// The kinds of event. Those that a person can cause are also the API's actions.
const (
	Created  = "create"
	Assign   = "assign"
	Start    = "start"
	Release  = "release"
	Finish   = "done"
	Approve  = "approve"
	Reject   = "reject"
	Reopen   = "reopen"
	Cancel   = "cancel"
	Note     = "note"
	Attach   = "attach"
	Detach   = "detach"
	Hand     = "hand_to_person"
	Return   = "return" // it came back from an employee or a leaver
	Fail     = "fail"
	Breach   = "breach"
	Redate   = "redate"
	AskCheck = "review_request"
	Erase    = "erase"
)

// Event is one line of an item's history.
type Event struct {
	ID     store.ID  `json:"id"`
	At     time.Time `json:"at"`
	Kind   string    `json:"kind" enum:"create,assign,start,release,done,approve,reject,reopen,cancel,note,attach,detach,hand_to_person,return,fail,breach,redate,review_request,erase"`
	Actor  string    `json:"actor,omitempty" doc:"A member's or an employee's id"`
	Status Status    `json:"status" enum:"waiting,assigned,in_progress,with_employee,in_review,done,failed,cancelled" doc:"After it"`
	With   string    `json:"with,omitempty" doc:"The id of the member or employee who then had the item"`
	Reason string    `json:"reason,omitempty"`
	Text   string    `json:"text,omitempty" doc:"A note, or a file's name"`
}

// Change is what followers are told.
type Change struct {
	Tx   *store.Tx
	Item *Item
	// Before is empty for a new item.
	Before Status
	Event  Event
}

// Became reports whether the change brought the item to a status.
func (c *Change) Became(status Status) bool { return c.Event.Status == status && c.Before != status }
