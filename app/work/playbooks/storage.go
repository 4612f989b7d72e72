package playbooks

import (
	"cmp"
	"slices"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/live"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

// book is a stored playbook.
type book struct {
	id store.ID
	Playbook
	salt string
}

const selectBooks = `SELECT id, playbook, salt FROM playbooks `

func (b *book) fields() []any { return []any{&b.id, store.JSON{To: &b.Playbook}, &b.salt} }

func loadBook(q store.Querier, id any) (*book, error) {
	return store.One(q, (*book).fields, selectBooks+`WHERE id = ?`, id)
}

func bookNamed(q store.Querier, name string) (*book, error) {
	return store.One(q, (*book).fields, selectBooks+`WHERE name = ?`, name)
}

// putBook stores and audits a playbook, and has its schedule follow.
func (f feature) putBook(tx *store.Tx, b *book, actor, action string) (err error) {
	config.Stamp(&b.Playbook, b.id.String())
	if b.Schedule == "" || b.Archived {
		err = f.Ticker.Clear(tx, noun, b.ID)
	} else {
		_, err = f.Ticker.Set(tx, noun, b.ID, b.Spec)
	}
	f.announce(tx, f.teamAudience(b.Team))
	return cmp.Or(err,
		tx.Exec(`UPDATE playbooks SET name = ?, team = ?, archived = ?, salt = ?, playbook = ? WHERE id = ?`, b.Name, b.Team, b.Archived, b.salt, store.JSON{To: &b.Playbook}, b.id),
		f.Log.Append(tx, audit.Entry{Actor: actor, Action: noun + "." + action, Subject: noun + "/" + b.ID, Digest: audit.Digest(b.salt, portable.Encode(b.Playbook))}))
}

// runStep is a step of one run.
type runStep struct {
	Step
	// Author is the member who answers for its words, and for its owner unless an Assigner gave it out anew.
	Author   string `json:"author"`
	Assigner string `json:"assigner,omitempty"`
	// Item is zero until the step starts. Diverted says why that went to the team instead of its owner.
	Item     store.ID `json:"item,omitzero"`
	Diverted string   `json:"diverted,omitempty"`
	// Due is only Planned while the step that it counts from is not done.
	Due     time.Time `json:"due,omitzero"`
	Planned bool      `json:"planned,omitzero"`
	Started time.Time `json:"started,omitzero"`
	Done    time.Time `json:"done,omitzero"`
}

// run is a stored run.
type run struct {
	id, playbook store.ID
	Run
	steps []runStep
	salt  string
}

const (
	selectRuns  = `SELECT id, playbook, run, salt, steps FROM playbook_runs `
	selectHeads = `SELECT id, playbook, run, salt, '[]' FROM playbook_runs `
)

func (r *run) fields() []any {
	return []any{&r.id, &r.playbook, store.JSON{To: &r.Run}, &r.salt, store.JSON{To: &r.steps}}
}

func loadRun(q store.Querier, id any) (*run, error) {
	return store.One(q, (*run).fields, selectRuns+`WHERE id = ?`, id)
}

func (r *run) page() string { return runPages + r.id.String() }

// step gives nil for a key that the run does not have.
func (r *run) step(key string) *runStep {
	if i := slices.IndexFunc(r.steps, func(s runStep) bool { return s.Key == key }); i >= 0 {
		return &r.steps[i]
	}
	return nil
}

// inOrder lists the steps so that each comes after those that it follows.
func (r *run) inOrder() (ordered []*runStep) {
	steps := make([]Step, len(r.steps))
	for i := range r.steps {
		steps[i] = r.steps[i].Step
	}
	order, _ := inOrder(steps) // a cycle was refused when they were saved
	for _, i := range order {
		ordered = append(ordered, &r.steps[i])
	}
	return ordered
}

func putRun(tx *store.Tx, r *run) error {
	return tx.Exec(`UPDATE playbook_runs SET status = ?, salt = ?, run = ?, steps = ? WHERE id = ?`, r.Status, r.salt, store.JSON{To: &r.Run}, store.JSON{To: r.steps}, r.id)
}

func (f feature) auditRun(tx *store.Tx, r *run, entry audit.Entry) error {
	entry.Action, entry.Subject = runNoun+"."+entry.Action, runNoun+"/"+r.id.String()
	return f.Log.Append(tx, entry)
}

func (f feature) announce(tx *store.Tx, audience []string) {
	tx.OnCommit(func() { f.Hub.Publish(live.Event{Kind: noun, Audience: audience}) })
}
