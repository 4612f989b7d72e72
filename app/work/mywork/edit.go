package mywork

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/live"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

const longestTitle = 300

// Edit is an item inside a transaction. Each of its methods is one change, which it stores, audits and tells followers of.
// They check the item's status, and not the actor's rights.
type Edit struct {
	Tx *store.Tx
	*Item
	// Actor is a member's or an employee's id, or empty for Deskhand itself.
	Actor string
	items *Items
	// before is the item as it is stored.
	before Item
}

// New is what an item is made of.
type New struct {
	Terms
	Body, Criteria string
	// Files come from [file.Staged.Take], [file.OfTask] or [Delivered], in the same transaction.
	Files []file.File
	// Replaces are the earlier items for the same work. An employee is told what theirs sent, and does not repeat it unasked.
	Replaces []*Item
}

// Create makes an item, and gives it to the first who can take it. Followers hear of it before Create returns, and it may
// already have failed. Nothing about people or employees makes Create fail, so a follower can call it.
func (s *Items) Create(tx *store.Tx, actor string, n New) (_ *Item, err error) {
	it := &Item{Terms: n.Terms, Texts: Texts{Body: n.Body, Criteria: n.Criteria}, salt: rand.Text()}
	if letters := []rune(strings.TrimSpace(it.Title)); len(letters) > longestTitle {
		it.Title = string(letters[:longestTitle-1]) + "…"
	}
	it.Title, it.Priority = cmp.Or(strings.TrimSpace(it.Title), task.TitleOf(it.Body)), cmp.Or(it.Priority, "normal")
	it.Level, it.Created, it.Due = cmp.Or(it.Level, label.Internal), s.Now().UTC(), it.Due.UTC()
	if it.ID, err = tx.Insert(`INSERT INTO work_items (origin) VALUES (?)`, it.Origin.Kind+"/"+it.Origin.ID); err != nil {
		return nil, err
	}
	for _, f := range n.Files {
		it.Label, f.Author, f.Created = it.Join(label.Label{Level: f.Level}), cmp.Or(f.Author, actor), it.Created
		if err := file.Hold(tx, givenTo(it.ID), f); err != nil {
			return nil, err
		}
	}
	for _, old := range n.Replaces {
		it.Earlier = append(it.Earlier, old.tasks()...)
	}
	it.asked, it.Earlier = it.Label, slices.Compact(slices.Sorted(slices.Values(it.Earlier)))
	e := &Edit{Tx: tx, Item: it, Actor: actor, items: s}
	if it.Employee == "" {
		e.toPeople(it.Assignee, "")
	} else if err := e.toEmployee(it.Employee, ""); err != nil {
		return nil, err
	}
	return it, e.record(Created, "")
}

// EditIn changes an item as part of another change.
func (s *Items) EditIn(tx *store.Tx, id store.ID, actor string, fn func(*Edit) error) error {
	it, err := Get(tx, id)
	if err != nil {
		return err
	}
	return fn(s.editOf(tx, it, actor))
}

func (s *Items) editOf(tx *store.Tx, it *Item, actor string) *Edit {
	return &Edit{Tx: tx, Item: it, Actor: actor, items: s, before: *it}
}

// record ends a change.
func (e *Edit) record(kind, text string) error {
	s, before := e.items, e.before
	if before.Erased {
		return fault.Conflict("This item was erased, so it cannot go on.")
	}
	e.settle()
	event := Event{ID: store.ID(e.Version), At: e.Updated, Kind: kind, Actor: e.Actor, Status: e.Status, With: e.holder(), Text: text}
	if kind == Return || kind == Fail || kind == Created {
		event.Reason = e.Reason
	}
	if err := e.store(&event); err != nil {
		return err
	}
	if err := cmp.Or(e.keepDeadline(), e.tell(kind), e.stopTask()); err != nil {
		return err
	}
	audience := append(s.audience(&before), s.audience(e.Item)...)
	e.Tx.OnCommit(func() { s.Hub.Publish(live.Event{Kind: noun, Audience: audience}) })
	told := *e.Item
	for _, follow := range s.followers {
		if err := follow(&Change{Tx: e.Tx, Item: &told, Before: before.Status, Event: event}); err != nil {
			return err
		}
	}
	return e.reload()
}

// reload takes in what followers did.
func (e *Edit) reload() error {
	version, err := store.Value[int](e.Tx, `SELECT max(seq) FROM work_events WHERE item = ?`, e.ID)
	if err == nil && version != e.Version {
		var it *Item
		if it, err = Get(e.Tx, e.ID); err == nil {
			*e.Item = *it
		}
	}
	e.before = *e.Item
	return err
}

// settle works out what follows from the status.
func (e *Edit) settle() {
	e.Updated = e.items.Now().UTC()
	e.Version++
	if owed := e.Status.Open() || e.before.Status.Open(); owed && !e.Due.IsZero() && !e.Updated.Before(e.Due) {
		e.Breached = true
	}
	switch {
	case e.Status.Open():
		e.Closed = time.Time{}
	case e.Status != e.before.Status:
		e.Closed = e.Updated
	}
	switch {
	case e.Status != Done:
		e.Handling = ""
	case e.Task == 0:
		e.Handling = Human
	case e.Assignee == "":
		e.Handling = Automatic
	default:
		e.Handling = Assisted
	}
}

func (e *Edit) store(event *Event) error {
	if err := put(e.Tx, e.Item); err != nil {
		return err
	}
	if err := e.Tx.Exec(`INSERT INTO work_events (item, seq, event) VALUES (?, ?, ?)`, e.ID, event.ID, store.JSON{To: event}); err != nil {
		return err
	}
	entry := audit.Entry{Actor: e.Actor, Action: noun + "." + event.Kind, Subject: subject(e.ID), Detail: strings.TrimSpace(string(e.Status) + " " + event.With)}
	if event.Kind == Created || event.Text != "" || e.Texts != e.before.Texts {
		entry.Digest = audit.Digest(e.salt, portable.Encode([]any{e.Title, e.Texts, event.Text}))
	}
	if err := e.items.Log.Append(e.Tx, entry); err != nil || event.Kind == Breach || !e.Breached || e.before.Breached {
		return err
	}
	return e.items.Log.Append(e.Tx, audit.Entry{Action: noun + "." + Breach, Subject: subject(e.ID), Detail: entry.Detail})
}

func (it *Item) holder() string {
	if it.Status == WithEmployee {
		return it.Employee
	}
	return it.Assignee
}

// worked bars a member from approving.
func (e *Edit) worked(id string) {
	if e.items.member(id) != nil && !slices.Contains(e.Workers, id) {
		e.Workers = append(slices.Clip(e.Workers), id)
	}
}
