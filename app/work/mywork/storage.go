package mywork

import (
	"cmp"
	"slices"

	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

const (
	selectBrief = `SELECT id, terms, progress, asked, salt, '{}' FROM work_items `
	selectWhole = `SELECT id, terms, progress, asked, salt, texts FROM work_items `
)

func (it *Item) fields() []any {
	return []any{&it.ID, store.JSON{To: &it.Terms}, store.JSON{To: &it.Progress}, store.JSON{To: &it.asked}, &it.salt, store.JSON{To: &it.Texts}}
}

var errNoItem = fault.NotFound("work item")

// Get returns an item, whoever asks.
func Get(q store.Querier, id store.ID) (*Item, error) {
	it, err := store.One(q, (*Item).fields, selectWhole+`WHERE id = ?`, id)
	if it == nil {
		return nil, cmp.Or(err, errNoItem)
	}
	return it, nil
}

// Of returns the items of one origin, oldest first, without their texts.
func Of(q store.Querier, kind, id string) ([]Item, error) {
	return store.All(q, (*Item).fields, selectBrief+`WHERE origin = ? ORDER BY id`, kind+"/"+id)
}

// ofTask returns the item whose latest task this is, or nil.
func ofTask(q store.Querier, t *task.Task) (*Item, error) {
	if t.Intake == nil {
		return nil, nil
	}
	return store.One(q, (*Item).fields, selectWhole+`WHERE task = ? AND task != 0`, t.ID)
}

// turn orders every list, and taking: open items come first, the breached before the others, then by priority, then the oldest.
// Closed ones follow, the latest first.
func (it *Item) turn() int64 {
	if !it.Status.Open() {
		return 1<<62 - (it.Closed.Unix()<<24 | int64(it.ID)&(1<<24-1))
	}
	rank := len(task.Priorities) - slices.Index(task.Priorities, it.Priority)
	if !it.Breached {
		rank += len(task.Priorities)
	}
	return int64(rank)<<40 | int64(it.ID)
}

func put(tx *store.Tx, it *Item) error {
	var due, took int64
	if it.Status.Open() && !it.Breached && !it.Due.IsZero() {
		due = it.Due.UnixMilli()
	}
	if it.Status == Done {
		took = it.Closed.Sub(it.Created).Milliseconds()
	}
	return tx.Exec(`UPDATE work_items SET status = ?, turn = ?, team = ?, queue = ?, assignee = ?, requester = ?, task = ?, due = ?,
		category = ?, handling = ?, breached = ?, took = ?, terms = ?, progress = ?, asked = ?, salt = ?, texts = ? WHERE id = ?`,
		it.Status, it.turn(), it.Team, it.Queue, it.Assignee, it.Requester, it.Task, due, it.Category, it.Handling, it.Breached, took,
		store.JSON{To: &it.Terms}, store.JSON{To: &it.Progress}, store.JSON{To: &it.asked}, it.salt, store.JSON{To: &it.Texts}, it.ID)
}

func (e *Event) fields() []any { return []any{&e.ID, store.JSON{To: e}} }

// Events returns a page of an item's history, oldest first. A negative limit is none.
func Events(q store.Querier, item, after store.ID, limit int) ([]Event, error) {
	return store.All(q, (*Event).fields, `SELECT seq, event FROM work_events WHERE item = ? AND seq > ? ORDER BY seq LIMIT ?`, item, after, limit)
}

func subject(id store.ID) string { return noun + "/" + id.String() }
func givenTo(id store.ID) string { return subject(id) + "/given" }

// Given returns the files that came with an item.
func Given(q store.Querier, id store.ID) ([]file.File, error) { return newest(q, givenTo(id)) }

// Delivered returns the files that were added by those who worked on an item. They can be given to another in the same transaction.
func Delivered(q store.Querier, id store.ID) ([]file.File, error) { return newest(q, subject(id)) }

func newest(q store.Querier, holder string) ([]file.File, error) {
	files, err := file.Held(q, holder)
	return slices.CompactFunc(files, func(a, b file.File) bool { return a.Name == b.Name }), err
}

func allFiles(q store.Querier, id store.ID) ([]file.File, error) {
	given, givenErr := Given(q, id)
	delivered, err := Delivered(q, id)
	return append(given, delivered...), cmp.Or(givenErr, err)
}

// everyVersion is all that an item holds on disk.
func everyVersion(q store.Querier, id store.ID) ([]file.File, error) {
	given, givenErr := file.Held(q, givenTo(id))
	delivered, err := file.Held(q, subject(id))
	return append(given, delivered...), cmp.Or(givenErr, err)
}
