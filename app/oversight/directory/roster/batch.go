package roster

import (
	"maps"
	"slices"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// batchSize bounds how long a directory keeps other writers waiting.
const batchSize = 250

// Batch is one transaction of a directory's changes. It saves each team once, however many people come and go.
type Batch struct {
	Tx     *store.Tx
	roster *Roster
	origin string
	mapped map[string][]*Mapping
	// seats says, by team and member, who must be in and who out.
	seats map[string]map[string]bool
}

// Change runs fn as a directory.
func (r *Roster) Change(origin string, fn func(*Batch) error) error {
	return r.Base.DB.Transact(r.Base.DB.App(), func(tx *store.Tx) error {
		b := &Batch{Tx: tx, roster: r, origin: origin, mapped: r.Mapped(origin), seats: map[string]map[string]bool{}}
		if err := fn(b); err != nil {
			return err
		}
		for _, team := range slices.Sorted(maps.Keys(b.seats)) {
			if err := b.saveSeats(team, b.seats[team]); err != nil {
				return err
			}
		}
		return nil
	})
}

// ChangeEach runs fn as a directory for each item, in as many transactions as it takes.
func ChangeEach[T any](r *Roster, origin string, items []T, fn func(*Batch, T) error) error {
	for some := range slices.Chunk(items, batchSize) {
		err := r.Change(origin, func(b *Batch) error {
			for _, item := range some {
				if err := fn(b, item); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Audit records an act of the directory.
func (b *Batch) Audit(action, subject, detail string) error {
	return b.roster.Base.Log.Append(b.Tx, audit.Entry{Actor: b.origin, Action: action, Subject: subject, Detail: detail})
}

func (b *Batch) seat(member string, teams []string, in bool) {
	for _, team := range teams {
		if b.seats[team] == nil {
			b.seats[team] = map[string]bool{}
		}
		b.seats[team][member] = in
	}
}

// saveSeats leaves a maintainer or a developer that role while they stay in the team.
func (b *Batch) saveSeats(id string, seats map[string]bool) error {
	team, err := store.One(b.Tx, func(t *people.Team) []any {
		return []any{&t.Slug, store.JSON{To: &t.Maintainers}, store.JSON{To: &t.Developers}, store.JSON{To: &t.Members}}
	}, `SELECT slug, maintainers, developers, members FROM teams WHERE id = ?`, id)
	if team == nil {
		return err // an admin has deleted it
	}
	changed := false
	for _, ids := range []*[]string{&team.Maintainers, &team.Developers, &team.Members} {
		*ids = slices.DeleteFunc(*ids, func(member string) bool {
			in, named := seats[member]
			if in {
				delete(seats, member)
			}
			changed = changed || named && !in
			return named && !in
		})
	}
	for _, member := range slices.Sorted(maps.Keys(seats)) {
		if seats[member] {
			team.Members, changed = append(team.Members, member), true
		}
	}
	if !changed {
		return nil
	}
	_, err = b.roster.People.Teams.SaveIn(b.Tx, config.Edit[people.Team]{Actor: b.origin, Key: team.Slug, Apply: func(t *people.Team) error {
		t.Maintainers, t.Developers, t.Members = team.Maintainers, team.Developers, team.Members
		return nil
	}})
	return err
}
