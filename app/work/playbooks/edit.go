package playbooks

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/schedule"
	"deskhand/app/core/store"
)

var errNoEditor = fault.Forbidden("A playbook is written by its team's maintainers and developers.")

// save creates or changes a playbook, and makes the member its author.
func (f feature) save(m *people.Member, onlyNew bool, edit config.Edit[Playbook]) (b *book, err error) {
	if err := f.DB.Reserve.Room(0); err != nil {
		return nil, err
	}
	err = f.DB.Write(func(tx *store.Tx) error {
		action := "changed"
		switch b, err = bookNamed(tx, edit.Key); {
		case err != nil:
			return err
		case b == nil:
			b, action = &book{salt: rand.Text()}, "created"
			if b.id, err = tx.Insert(`INSERT INTO playbooks (name) VALUES (?)`, edit.Key); err != nil {
				return err
			}
		case onlyNew:
			return &fault.Error{Status: http.StatusPreconditionFailed, Field: "name", Message: "is taken"}
		case !f.sees(m, b.Team):
			return fault.NotFound(noun)
		case !f.edits(m, b.Team):
			return errNoEditor
		default:
			f.announce(tx, f.teamAudience(b.Team)) // which may be losing it
		}
		p, err := edit.On(&b.Playbook)
		if err != nil {
			return err
		}
		p.Name, p.Author, p.Revision, p.NextRun, p.CanChange, p.CanRun = edit.Key, m.ID, b.Revision, time.Time{}, false, false
		if err := f.check(m, &b.Playbook, p); err != nil {
			return err
		}
		if !slices.Equal(portable.Encode(p.Steps), portable.Encode(b.Steps)) {
			p.Revision++
		}
		b.Playbook = *p
		return f.putBook(tx, b, m.ID, action)
	})
	return b, err
}

// check tidies a playbook, and holds it to what its author may do. old is empty for a new one.
func (f feature) check(m *people.Member, old, p *Playbook) error {
	p.Title, p.RunTitle, p.Level = cmp.Or(strings.TrimSpace(p.Title), p.Name), strings.TrimSpace(p.RunTitle), cmp.Or(p.Level, label.Internal)
	team := f.Access.Directory.Teams.Find(p.Team)
	switch {
	case team == nil:
		return fault.Invalid("team", "name the team whose process this is")
	case !f.edits(m, team.ID):
		return errNoEditor
	case old.Level.Above(p.Level) && !m.Administers():
		return fault.Forbidden("Only admins lower a classification.")
	}
	p.Team = team.ID
	if err := config.Validate(p); err != nil {
		return err
	}
	for i := range p.Steps {
		if err := f.checkStep(m, &p.Steps[i], i); err != nil {
			return fault.Within(fmt.Sprintf("steps[%d]", i), err)
		}
	}
	if strings.TrimSpace(p.Schedule) == "" {
		p.Spec = schedule.Spec{}
	} else if _, err := f.Ticker.Check(&p.Spec, schedule.Closest); err != nil {
		return err
	}
	return cmp.Or(checkGraph(p.Steps), checkRunTitle(p.RunTitle))
}

func (f feature) checkStep(m *people.Member, s *Step, position int) (err error) {
	if s.Title = cmp.Or(strings.TrimSpace(s.Title), s.Key); s.Title == "" {
		return fault.Invalid("title", "is required")
	}
	s.Key = cmp.Or(s.Key, config.Slug(s.Title, fmt.Sprint("step-", position+1)))
	s.Instructions, s.Criteria, s.OwnerName = strings.TrimSpace(s.Instructions), strings.TrimSpace(s.Criteria), ""
	s.Evidence = slices.Compact(slices.Sorted(slices.Values(s.Evidence)))
	var keys []string
	for _, key := range s.DependsOn {
		if key = strings.ToLower(strings.TrimSpace(key)); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	s.DependsOn = keys
	if s.Deadline, err = tidyDeadline(s.Deadline); err != nil {
		return err
	}
	s.Owner, err = f.resolveOwner(m, s.Owner)
	return err
}

func (f feature) archive(m *people.Member, name string) error {
	return f.DB.Write(func(tx *store.Tx) error {
		b, err := f.seenBook(tx, m, name)
		switch {
		case err != nil:
			return err
		case !f.edits(m, b.Team):
			return errNoEditor
		case b.Archived:
			return nil
		}
		b.Archived = true
		return f.putBook(tx, b, m.ID, "archived")
	})
}
