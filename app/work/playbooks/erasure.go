package playbooks

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/content"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

// stepTexts selects what people wrote in the step that is named value.
const stepTexts = `json_extract(value, '$.key', '$.title', '$.instructions', '$.done_criteria')`

func (f feature) registerContent() {
	f.Content.Add(content.Kind{
		Name: noun, Tables: []string{"playbooks"}, Look: f.describeBook, Export: f.exportBook, Erase: f.redactBook,
		Find: content.InKeys(f.DB, `SELECT id, json_extract(playbook, '$.name', '$.title', '$.run_title') FROM playbooks
			UNION ALL SELECT p.id, `+stepTexts+` FROM playbooks p, json_each(p.playbook, '$.steps')`),
	})
	f.Content.Add(content.Kind{
		Name: runNoun, Tables: []string{"playbook_runs"}, Look: f.describeRun, Export: f.exportRun, Erase: f.redactRun, Expire: f.expireRuns,
		Find: content.InKeys(f.DB, `SELECT id, run ->> 'title' FROM playbook_runs
			UNION ALL SELECT r.id, `+stepTexts+` FROM playbook_runs r, json_each(r.steps)`),
	})
}

func (f feature) describeBook(m *people.Member, key string) (*content.Look, error) {
	b, err := loadBook(f.DB, key)
	if b == nil {
		return nil, err
	}
	return &content.Look{Open: f.sees(m, b.Team), Title: b.Title, Link: "/playbooks/" + b.Name}, nil
}

func (f feature) describeRun(m *people.Member, key string) (*content.Look, error) {
	r, err := loadRun(f.DB, key)
	if r == nil {
		return nil, err
	}
	return &content.Look{Open: f.sees(m, r.Team), Title: r.Title, Link: r.page()}, nil
}

func (f feature) exportBook(_ context.Context, item content.Item, put content.Put) error {
	b, err := loadBook(f.DB, item.Key)
	if b == nil {
		return err
	}
	return put("playbook.json", portable.Encode(b.Playbook))
}

func (f feature) exportRun(_ context.Context, item content.Item, put content.Put) error {
	r, err := loadRun(f.DB, item.Key)
	if r == nil {
		return err
	}
	return cmp.Or(put("run.json", portable.Encode(r.Run)), put("steps.json", portable.Encode(r.steps)))
}

func erasedKey() string { return "erased-" + strings.ToLower(rand.Text()[:8]) }

// redact takes the lines that mention a person out of some texts and steps, and renames a key that does.
func redact(person *content.Person, steps []*Step, texts ...*string) {
	for _, s := range steps {
		texts = append(texts, &s.Title, &s.Instructions, &s.Criteria)
		if !person.InAny(s.Key) {
			continue
		}
		was := s.Key
		s.Key = erasedKey()
		for _, later := range steps {
			if i := slices.Index(later.DependsOn, was); i >= 0 {
				later.DependsOn[i] = s.Key
			}
			if d := later.deadline(); d.from == was {
				later.Deadline = deadline{s.Key, d.days}.String()
			}
		}
	}
	for _, text := range texts {
		if person.InAny(*text) {
			*text = cmp.Or(person.Without(*text), "…")
		}
	}
}

// redactBook also archives the playbook, since what is left may no longer mean what its author did.
func (f feature) redactBook(_ context.Context, actor string, person *content.Person, key string) error {
	return f.DB.Write(func(tx *store.Tx) error {
		b, err := loadBook(tx, key)
		if b == nil {
			return err
		}
		steps := make([]*Step, len(b.Steps))
		for i := range steps {
			steps[i] = &b.Steps[i]
		}
		if redact(person, steps, &b.Title, &b.RunTitle); person.InAny(b.Name) {
			b.Name = erasedKey()
		}
		b.Archived, b.salt, b.Revision = true, rand.Text(), b.Revision+1
		return f.putBook(tx, b, actor, "erased")
	})
}

func (f feature) redactRun(_ context.Context, actor string, person *content.Person, key string) error {
	return f.DB.Write(func(tx *store.Tx) error {
		r, err := loadRun(tx, key)
		if r == nil {
			return err
		}
		steps := make([]*Step, len(r.steps))
		for i := range steps {
			steps[i] = &r.steps[i].Step
		}
		redact(person, steps, &r.Title)
		return f.putErased(tx, r, actor)
	})
}

func (f feature) putErased(tx *store.Tx, r *run, actor string) error {
	r.salt = rand.Text()
	f.announce(tx, f.teamAudience(r.Team))
	return cmp.Or(putRun(tx, r), f.auditRun(tx, r, audit.Entry{Actor: actor, Action: "erased"}))
}

// expireRuns leaves of an old run its anchor, and which step was done when.
func (f feature) expireRuns(ctx context.Context, days map[label.Level]int, now time.Time) (erased bool, _ error) {
	outlived := func(r *run) bool {
		return r.Status != open && !r.Erased && days[r.Level] > 0 && r.Closed.Before(now.AddDate(0, 0, -days[r.Level]))
	}
	heads, err := store.All(f.DB, (*run).fields, selectHeads+`WHERE status != 'open' AND run ->> 'erased' IS NULL`)
	heads = slices.DeleteFunc(heads, func(r run) bool { return !outlived(&r) })
	for i := 0; err == nil && i < len(heads); i++ {
		err = cmp.Or(ctx.Err(), f.DB.Write(func(tx *store.Tx) error {
			r, err := loadRun(tx, heads[i].id)
			if r == nil || !outlived(r) {
				return err
			}
			for j := range r.steps {
				r.steps[j].Instructions, r.steps[j].Criteria = "", ""
			}
			r.Title, r.Erased, erased = r.Anchor, true, true
			return f.putErased(tx, r, "")
		}))
	}
	return erased, err
}
