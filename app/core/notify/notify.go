// Package notify keeps each member's notices. A notice holds no content, only the task that it is about,
// so it shows nothing that its reader may not see when they open it.
package notify

import (
	"path"
	"slices"
	"time"

	"deskhand/app/core/config"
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
	Started   Kind = "started"
	// NeedsInput goes to those who watch an employee, where Asked goes to those who can decide.
	NeedsInput Kind = "needs_input"
	SignedOff  Kind = "signed_off"
	Declined   Kind = "declined"
	// OverBudget names the task for its requester, and the project for those who can raise the budget.
	OverBudget Kind = "over_budget"
	// These name a project.
	Joined        Kind = "project_joined"
	BreakGlass    Kind = "break_glass"
	Unconfirmed   Kind = "unconfirmed"
	ProjectReport Kind = "project_report"
	// These are about the member, and name no task.
	HandedOver     Kind = "handed_over"
	PasswordReset  Kind = "password_reset"
	FactorCleared  Kind = "second_factor_cleared"
	AddressChanged Kind = "address_changed"
	DeputyChanged  Kind = "deputy_changed"
	// Replied tells of a message from outside that its task did not take up.
	Replied Kind = "replied"
	// WatcherFired goes to the watcher's creator.
	WatcherFired Kind = "watcher_fired"
	// These name a work item's page.
	WorkAssigned Kind = "work_assigned"
	WorkReview   Kind = "work_review"
	WorkLate     Kind = "work_late"
	WorkEnded    Kind = "work_ended"
	// MemberLeft tells the admins that there is something to hand over.
	MemberLeft Kind = "member_left"
	// These name a meeting's page. One is stuck when its invitations or its briefing need a person.
	BriefingReady Kind = "briefing_ready"
	MinutesReady  Kind = "minutes_ready"
	MeetingStuck  Kind = "meeting_stuck"
	// PolicyWaits tells them that a hub's policy waits for them, was refused, or clashes with something of the site's.
	PolicyWaits Kind = "policy_waits"
)

// Warnings are the kinds that tell of someone else's hand on the member's account or confidential project. No preference hides one.
var Warnings = []Kind{PasswordReset, FactorCleared, AddressChanged, DeputyChanged, BreakGlass, Unconfirmed}

// Notice tells one member of something that happened in a task, or to their account.
type Notice struct {
	ID      store.ID  `json:"id"`
	Kind    Kind      `json:"kind" enum:"asked,reminder,escalated,expired,too_few_approvers,acted,started,done,failed,shared,needs_input,watcher_fired,replied,work_assigned,work_review,work_late,work_ended,signed_off,declined,over_budget,project_joined,project_report,break_glass,unconfirmed,handed_over,password_reset,second_factor_cleared,address_changed,deputy_changed,member_left,briefing_ready,minutes_ready,meeting_stuck,policy_waits"`
	Task    store.ID  `json:"task,omitzero"`
	Project string    `json:"project_id,omitempty"`
	Page    string    `json:"page,omitempty" doc:"The path in the web UI of what it is about, if that is no task or project"`
	At      time.Time `json:"at"`
	Read    bool      `json:"read"`
}

// Follower is told of each new notice, inside the transaction that stores it.
type Follower func(tx *store.Tx, member string, notice Notice) error

// Notices stores notices, and what each member wants of them.
type Notices struct {
	config.Base
	followers *[]Follower
	titles    map[string]Title
}

// New returns the site's notices.
func New(base config.Base) Notices {
	return Notices{Base: base, followers: new([]Follower), titles: map[string]Title{}}
}

// Follow adds another way of telling members. It is called while wiring.
func (n Notices) Follow(fn Follower) { *n.followers = append(*n.followers, fn) }

// Title names the thing with an id, or is empty for a member who may not read it.
type Title func(m *people.Member, id string) (string, error)

// Name gives titles to the notices whose page is a folder, such as /work-items/, and an id. It is called while wiring.
func (n Notices) Name(folder string, title Title) { n.titles[folder] = title }

// TitleOf names a notice's page for a member.
func (n Notices) TitleOf(m *people.Member, notice Notice) (string, error) {
	if folder, id := path.Split(notice.Page); n.titles[folder] != nil {
		return n.titles[folder](m, id)
	}
	return "", nil
}

// Send tells each member once, as part of the change that it is about.
func (n Notices) Send(e *task.Edit, kind Kind, members ...string) error {
	if i := slices.Index(members, e.Requester); i >= 0 && people.IsAccount(e.Requester) {
		// What is meant for a service account goes to whoever answers for the task. Who hears how it ended is for what started it to say.
		if members = slices.Delete(slices.Clone(members), i, i+1); kind != Done && kind != Failed {
			members = append(members, e.Answerable())
		}
	}
	return n.Tell(e.Tx, Notice{Kind: kind, Task: e.ID, At: e.Updated}, members...)
}

// Tell is Send for a change that is not a task's.
func (n Notices) Tell(tx *store.Tx, notice Notice, members ...string) (err error) {
	if len(members) == 0 {
		return nil
	}
	audience := []string{}
	for _, member := range slices.Compact(slices.Sorted(slices.Values(members))) {
		audience = append(audience, people.Principal(member))
		notice.ID, err = tx.Insert(`INSERT INTO notices (member, kind, task, project, page, at) VALUES (?, ?, ?, ?, ?, ?)`,
			member, notice.Kind, notice.Task, notice.Project, notice.Page, notice.At.UnixMilli())
		if err != nil {
			return err
		}
		for _, follow := range *n.followers {
			if err := follow(tx, member, notice); err != nil {
				return err
			}
		}
	}
	n.announce(tx, audience)
	return nil
}

func (n Notices) announce(tx *store.Tx, audience []string) {
	tx.OnCommit(func() { n.Hub.Publish(live.Event{Kind: "notice", Audience: audience}) })
}

// Columns are those of the table notices, as n, in the order of [Fields].
const Columns = `n.id, n.kind, n.task, n.project, n.page, n.at, n.read`

// Fields scans a notice.
func Fields(n *Notice) []any {
	return []any{&n.ID, &n.Kind, &n.Task, &n.Project, &n.Page, store.Millis{To: &n.At}, &n.Read}
}

// List returns a page of the notices that a member wants in the app, newest first.
func (n Notices) List(member string, after store.ID, limit int) ([]Notice, error) {
	wanted, err := PreferencesOf(n.DB, member)
	if err != nil {
		return nil, err
	}
	return store.All(n.DB, Fields, `SELECT `+Columns+` FROM notices n
		WHERE member = ? AND id < ? AND kind NOT IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT ?`, member, after.Below(), wanted.hidden(), limit)
}

// MarkRead marks a member's notices as read, up to the newest that they saw.
func (n Notices) MarkRead(member string, through store.ID) error {
	return n.markRead(member, 0, through)
}

// MarkOneRead marks a notice as read, if it is the member's.
func (n Notices) MarkOneRead(member string, id store.ID) error { return n.markRead(member, id, id) }

// markRead leaves what the app does not show, which is still to be mailed.
func (n Notices) markRead(member string, from, through store.ID) error {
	return n.DB.Write(func(tx *store.Tx) error {
		wanted, err := PreferencesOf(tx, member)
		if err != nil {
			return err
		}
		n.announce(tx, []string{people.Principal(member)})
		return tx.Exec(`UPDATE notices SET read = 1 WHERE member = ? AND id BETWEEN ? AND ? AND NOT read AND kind NOT IN (SELECT value FROM json_each(?))`,
			member, from, through, wanted.hidden())
	})
}
