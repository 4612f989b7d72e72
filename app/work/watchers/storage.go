package watchers

import (
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/label"
	"deskhand/app/core/live"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

// keptEvents is how long each watcher's log grows.
const keptEvents = 200

// Progress is what has come of a watcher's looks.
type Progress struct {
	Fired      int       `json:"fired" doc:"How many times"`
	LastLook   time.Time `json:"last_look,omitzero"`
	LastChange time.Time `json:"last_change,omitzero" doc:"When it last fired"`
	LastError  string    `json:"last_error,omitempty"`
	ErrorAt    time.Time `json:"last_error_at,omitzero"`
	Failing    bool      `json:"failing" doc:"The last look ended in that error"`
	Value      string    `json:"value,omitempty" doc:"The start of what it last saw"`
	Holds      bool      `json:"holds" doc:"The threshold is crossed or the phrase is there, so it fires only after that has ended"`
}

type state struct {
	Progress
	// Seen is set while the table watcher_texts has the text to compare with. Label is that text's, and the value's.
	Seen  bool        `json:"seen"`
	Label label.Label `json:"label"`
}

// forget has the next look start a new baseline.
func (s *state) forget() { s.Seen, s.Value, s.Label = false, "", label.Label{} }

// record is a stored watcher.
type record struct {
	id store.ID
	Watcher
	state state
	// due counts the scheduled looks that were asked for since the last one.
	due  int
	salt string
}

func (r *record) fields() []any {
	return []any{&r.id, store.JSON{To: &r.Watcher}, store.JSON{To: &r.state}, &r.due, &r.salt}
}

const selectRecords = `SELECT id, watcher, state, due, salt FROM watchers `

// load gives nil for one that is gone.
func load(q store.Querier, id any) (*record, error) {
	return store.One(q, (*record).fields, selectRecords+`WHERE id = ?`, id)
}

// put stores a watcher with its state, and has its schedule follow.
func (s *Watchers) put(tx *store.Tx, r *record, actor, action string) error {
	config.Stamp(&r.Watcher, r.id.String())
	err := tx.Exec(`UPDATE watchers SET creator = ?, team = ?, watcher = ?, due = due * ? WHERE id = ?`, r.Creator, r.Team, store.JSON{To: r.Watcher}, r.Enabled, r.id)
	if err != nil {
		return err
	}
	if r.Enabled {
		_, err = s.Ticker.Set(tx, noun, r.ID, r.Spec)
	} else {
		err = s.Ticker.Clear(tx, noun, r.ID)
	}
	if err != nil {
		return err
	}
	if err := s.putState(tx, r); err != nil {
		return err
	}
	return s.audit(tx, r, audit.Entry{Actor: actor, Action: action, Detail: "source=" + r.Source.Kind + " action=" + r.Action}, portable.Encode(r.Watcher))
}

func (s *Watchers) putState(tx *store.Tx, r *record) error {
	s.announce(tx, r)
	if !r.state.Seen {
		if err := tx.Exec(`DELETE FROM watcher_texts WHERE watcher = ?`, r.id); err != nil {
			return err
		}
	}
	return tx.Exec(`UPDATE watchers SET state = ? WHERE id = ?`, store.JSON{To: r.state}, r.id)
}

func (s *Watchers) remove(tx *store.Tx, r *record, actor string) error {
	for _, query := range []string{`DELETE FROM watchers WHERE id = ?`, `DELETE FROM watcher_texts WHERE watcher = ?`, `DELETE FROM watcher_events WHERE watcher = ?`} {
		if err := tx.Exec(query, r.id); err != nil {
			return err
		}
	}
	if err := s.Ticker.Clear(tx, noun, r.ID); err != nil {
		return err
	}
	s.announce(tx, r)
	return s.audit(tx, r, audit.Entry{Actor: actor, Action: "deleted"}, nil)
}

func (s *Watchers) audit(tx *store.Tx, r *record, entry audit.Entry, content []byte) error {
	entry.Action, entry.Subject = noun+"."+entry.Action, noun+"/"+r.ID
	if content != nil {
		entry.Digest = audit.Digest(r.salt, content)
	}
	return s.Log.Append(tx, entry)
}

func (s *Watchers) announce(tx *store.Tx, r *record) {
	event := live.Event{Kind: noun, Audience: s.audience(&r.Watcher)}
	tx.OnCommit(func() { s.Hub.Publish(event) })
}

// Event is one line of a watcher's log.
type Event struct {
	ID   store.ID  `json:"id"`
	At   time.Time `json:"at"`
	Kind string    `json:"kind" enum:"fired,error,missed"`
	// Text is empty for a reader who may not read what the look found.
	Text     string      `json:"text" doc:"What changed, or the error"`
	Readable bool        `json:"readable"`
	Task     store.ID    `json:"task,omitzero"`
	Missed   []time.Time `json:"missed,omitempty" doc:"The looks that were due while the site was down"`
	label    label.Label
}

func (e *Event) fields() []any {
	return []any{&e.ID, store.Millis{To: &e.At}, &e.Kind, &e.Text, &e.Task, store.JSON{To: &e.Missed}, store.JSON{To: &e.label}}
}

const selectEvents = `SELECT id, at, kind, text, task, missed, label FROM watcher_events `

func (s *Watchers) addEvent(tx *store.Tx, id any, e Event) error {
	err := tx.Exec(`INSERT INTO watcher_events (watcher, at, kind, text, task, missed, label) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		id, s.Now().UnixMilli(), e.Kind, e.Text, e.Task, store.JSON{To: e.Missed}, store.JSON{To: e.label})
	if err != nil {
		return err
	}
	// Each kind has its own count, so that a source that keeps failing does not push the changes out.
	return tx.Exec(`DELETE FROM watcher_events WHERE id IN (SELECT id FROM watcher_events WHERE watcher = ? AND kind = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`,
		id, e.Kind, keptEvents)
}
