package erasure

import (
	"slices"

	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const taskKind, hidden = "task", "hidden"

// match is an item that a request found.
type match struct {
	id   store.ID
	kind string
	content.Item
	outcome string
}

const selectMatch = `SELECT id, kind, task, key, outcome FROM subject_matches `

func matchFields(m *match) []any { return []any{&m.id, &m.kind, &m.Task, &m.Key, &m.outcome} }

// matchesOf returns a page of a request's matches. The empty outcome is any.
func matchesOf(q store.Querier, request, after store.ID, outcome string, limit int) ([]match, error) {
	return store.All(q, matchFields, selectMatch+`INDEXED BY subject_matches_request WHERE request = ? AND id > ? AND ? IN ('', outcome) ORDER BY id LIMIT ?`,
		request, after, outcome, limit)
}

// eachPage visits a request's matches of one outcome, some at a time. visit may change their outcomes.
func (x *Eraser) eachPage(request store.ID, outcome string, visit func([]match) error) error {
	for after := store.ID(0); ; {
		page, err := matchesOf(x.DB, request, after, outcome, atOnce)
		if err == nil && len(page) > 0 {
			after, err = page[len(page)-1].id, visit(page)
		}
		if err != nil || len(page) < atOnce {
			return err
		}
	}
}

func setOutcome(tx *store.Tx, m *match, outcome string) error {
	return tx.Exec(`UPDATE subject_matches SET outcome = ? WHERE id = ?`, outcome, m.id)
}

func (x *Eraser) kindOf(m *match) content.Kind {
	if i := slices.IndexFunc(x.Content.All(), func(kind content.Kind) bool { return kind.Name == m.kind }); i >= 0 {
		return x.Content.All()[i]
	}
	return content.Kind{}
}

// look tells what a member may know of a match. It gives nil for one that is gone.
func (x *Eraser) look(member *people.Member, m *match) (*content.Look, error) {
	if m.Task == 0 {
		if kind := x.kindOf(m); kind.Look != nil {
			return kind.Look(member, m.Key)
		}
		return &content.Look{}, nil
	}
	t, err := x.Tasks.Tasks.Get(m.Task)
	if err != nil {
		return nil, err
	}
	isHeld, err := t.UnderHold(x.DB)
	return &content.Look{Open: x.Access.Reads(member, &t.Scope), Title: t.Title, Link: "/tasks/" + t.ID.String(), Held: isHeld}, err
}

// prospect is what an erasure would do with a match as things stand.
func (x *Eraser) prospect(r *Request, m *match) (string, error) {
	switch look, err := x.look(x.Access.Directory.Members.ByID(r.Requester), m); {
	case err != nil:
		return "", err
	case look == nil:
		return erased, nil
	case m.Unread:
		return unread, nil
	case look.Held:
		return held, nil
	case look.Manual != "" || m.Task == 0 && x.kindOf(m).Erase == nil:
		return manual, nil
	}
	return toErase, nil
}

// Match is something that mentions the person.
type Match struct {
	ID      store.ID `json:"id"`
	Kind    string   `json:"kind" doc:"task, employee, workspace, member, setting and so on, or hidden for what the caller may not read"`
	Outcome string   `json:"outcome" enum:"to_erase,erased,waiting,held,manual,unread,kept,remains"`
	Task    store.ID `json:"task,omitzero"`
	Title   string   `json:"title,omitempty"`
	Link    string   `json:"link,omitempty" doc:"Its page in the web UI"`
	Manual  string   `json:"manual,omitempty" doc:"What a person must do: edit it, deactivate the member, or remove it at its source"`
}

func (x *Eraser) show(member *people.Member, m *match) (Match, error) {
	shown := Match{ID: m.id, Kind: m.kind, Outcome: m.outcome}
	look, err := x.look(member, m)
	switch {
	case look == nil:
	case !look.Open:
		shown.Kind = hidden
	default:
		shown.Task, shown.Title, shown.Link, shown.Manual = m.Task, look.Title, look.Link, look.Manual
	}
	return shown, err
}
