package playbooks

import (
	"cmp"
	"log/slog"

	"deskhand/app/core/audit"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// heldBy gives the playbooks that a member wrote or owns a step of, and the open runs with such a step that has yet to start.
// Steps that have started are work items, which are handed over as such.
func heldBy(q store.Querier, member string) ([]book, []run, error) {
	books, booksErr := store.All(q, (*book).fields, selectBooks+`WHERE NOT archived AND (playbook ->> 'author' = ?1
		OR EXISTS (SELECT 1 FROM json_each(playbook, '$.steps') WHERE value ->> 'owner' = 'person:' || ?1))`, member)
	runs, err := store.All(q, (*run).fields, selectRuns+`WHERE status = 'open' AND EXISTS (SELECT 1 FROM json_each(steps) WHERE value ->> 'item' IS NULL
		AND (value ->> 'owner' = 'person:' || ?1 OR ifnull(value ->> 'assigner', value ->> 'author') = ?1))`, member)
	return books, runs, cmp.Or(booksErr, err)
}

func (f feature) countHeld(member string) int {
	books, runs, err := heldBy(f.DB, member)
	if err != nil {
		slog.Error("cannot count a member's playbooks", "cause", err)
	}
	return len(books) + len(runs)
}

// handOver gives a successor in the team the leaver's steps and, if they may write playbooks there, the leaver's authorship.
func (f feature) handOver(tx *store.Tx, admin, from, to *people.Member) (moved bool, _ error) {
	books, runs, err := heldBy(tx, from.ID)
	var changed bool
	pass := func(field *string, prefix string, allowed bool) {
		if allowed && *field == prefix+from.ID {
			*field, changed, moved = prefix+to.ID, true, true
		}
	}
	for i := 0; err == nil && i < len(books); i++ {
		b := &books[i]
		changed = false
		for j := range b.Steps {
			pass(&b.Steps[j].Owner, ownerPerson+":", f.Items.Works(to, b.Team))
		}
		if changed {
			b.Revision++
		}
		if pass(&b.Author, "", f.edits(to, b.Team)); changed {
			err = f.putBook(tx, b, admin.ID, "handed_over")
		}
	}
	for i := 0; err == nil && i < len(runs); i++ {
		r := &runs[i]
		changed = false
		for j := range r.steps {
			if s := &r.steps[j]; s.Item == 0 {
				pass(&s.Owner, ownerPerson+":", f.Items.Works(to, r.Team))
				pass(&s.Author, "", f.edits(to, r.Team))
				pass(&s.Assigner, "", f.edits(to, r.Team))
			}
		}
		if changed {
			err = cmp.Or(f.auditRun(tx, r, audit.Entry{Actor: admin.ID, Action: "handed_over"}), f.advance(tx, r, f.clock(), nil))
		}
	}
	return moved, err
}
