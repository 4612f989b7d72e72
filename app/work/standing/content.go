package standing

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"unicode/utf8"

	"deskhand/app/core/content"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

func (f *feature) registerContent() {
	f.Content.FreeTables("service_accounts", "account_months", "standing_seen", "standing_skips", "runs", "folders")
	f.Content.Add(content.Kind{
		Name: "run", TaskTables: []string{"run_inputs"},
		Find: content.Together(content.InTasksJSON(f.DB, `SELECT task, input FROM run_inputs`),
			content.InTasks(f.DB, `SELECT id, ifnull(state ->> '$.brief.section', '') FROM runs CROSS JOIN tasks ON id = task`)),
	})
	f.Content.Add(content.Kind{Name: "standing_task", Tables: []string{"standing_tasks"}, Find: f.findTasks, Look: f.lookAtTask, Export: f.exportTask, Erase: f.redactTask})
	f.Content.Add(content.Kind{Name: "queued_event", Tables: []string{"standing_events"}, Find: f.findEvents, Look: f.lookAtEvent, Export: f.exportEvent, Erase: f.dropEvent})
}

// texts are the places where people write freely.
func (t *Task) texts() []*string {
	texts := []*string{&t.Title, &t.Instruction, &t.Pattern, &t.Approval.Words}
	for i := range t.Criteria {
		texts = append(texts, &t.Criteria[i])
	}
	for i := range t.Variables {
		texts = append(texts, &t.Variables[i].Default)
	}
	return texts
}

func (f *feature) findTasks(_ context.Context, person *content.Person, found func(content.Item)) error {
	for _, t := range f.standing.All() {
		if slices.ContainsFunc(t.texts(), func(text *string) bool { return person.InAny(*text) }) {
			found(content.Item{Key: t.ID})
		}
	}
	return nil
}

func (f *feature) lookAtTask(m *people.Member, id string) (*content.Look, error) {
	if t := f.standing.ByID(id); t != nil {
		return &content.Look{Open: f.knows(m, t), Title: t.Title, Link: "/standing/" + id}, nil
	}
	return nil, nil
}

func (f *feature) exportTask(_ context.Context, item content.Item, put content.Put) error {
	if item.Key == "" {
		return nil
	}
	data, err := json.MarshalIndent(f.standing.ByID(item.Key), "", "  ")
	return errors.Join(err, put("standing_task.json", data))
}

// redactTask also switches it off, since what is left may no longer mean what its owner did.
func (f *feature) redactTask(_ context.Context, actor string, person *content.Person, id string) error {
	return f.DB.Write(func(tx *store.Tx) error {
		return cmp.Or(tx.Exec(`UPDATE standing_tasks SET salt = ? WHERE id = ?`, rand.Text(), id), f.standing.Change(tx, actor, id, func(t *Task) {
			for _, text := range t.texts() {
				if person.InAny(*text) {
					*text, t.Enabled = cmp.Or(person.Without(*text), "…"), false
				}
			}
		}))
	})
}

type storedEvent struct {
	standing string
	input
	data []byte
}

func eventOf(q store.Querier, id string) (*storedEvent, error) {
	return store.One(q, func(e *storedEvent) []any { return []any{&e.standing, store.JSON{To: &e.input}, &e.data} },
		`SELECT standing, input, file FROM standing_events WHERE id = ?`, id)
}

// findEvents reports a file that is not plain text as unread. Once its run starts, it is searched like any task's.
func (f *feature) findEvents(ctx context.Context, person *content.Person, found func(content.Item)) error {
	ids, err := store.All(f.DB, store.Column[string], `SELECT id FROM standing_events`)
	for i := 0; err == nil && i < len(ids); i++ {
		var e *storedEvent
		if e, err = eventOf(f.DB, ids[i]); e == nil {
			continue
		}
		if person.InAny(append(slices.Collect(maps.Values(e.Values)), e.File, e.Body)...) || person.In(e.data) {
			found(content.Item{Key: ids[i]})
		} else if !utf8.Valid(e.data) {
			found(content.Item{Key: ids[i], Unread: true})
		}
		err = ctx.Err()
	}
	return err
}

func (f *feature) lookAtEvent(m *people.Member, id string) (*content.Look, error) {
	e, err := eventOf(f.DB, id)
	if e == nil {
		return nil, err
	}
	look, err := f.lookAtTask(m, e.standing)
	if look != nil {
		look.Open = look.Open && m.Administers() // who read every folder
	}
	return look, err
}

func (f *feature) exportEvent(_ context.Context, item content.Item, put content.Put) error {
	e, err := eventOf(f.DB, item.Key)
	if e == nil {
		return err
	}
	data, err := json.MarshalIndent(e.input, "", "  ")
	if err == nil && e.File != "" {
		err = put("files/"+e.File, e.data)
	}
	return errors.Join(err, put("event.json", data))
}

func (f *feature) dropEvent(_ context.Context, actor string, _ *content.Person, id string) error {
	return f.DB.Write(func(tx *store.Tx) error {
		standing, err := store.Value[string](tx, `DELETE FROM standing_events WHERE id = ? RETURNING standing`, id)
		if standing == "" {
			return err
		}
		return f.Log.Append(tx, auditOf(actor, "standing_task.event_erased", standing, "event="+id))
	})
}
