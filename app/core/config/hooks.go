package config

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/store"
)

const actorKey, byKeyKey = "@actor", "@byKey"

// SetActor names the member whose act it is when the record is next saved or deleted.
func SetActor(record *core.Record, member string) { record.SetRaw(actorKey, member) }

// bindHooks wraps each write in a transaction, which PocketBase's hooks are not by themselves.
func (s *Set[T]) bindHooks(app core.App) {
	govern := func(e *core.RecordEvent) error {
		outer := e.App
		defer func() { e.App = outer }()
		return s.base.DB.Transact(outer, func(tx *store.Tx) error {
			e.App = tx.App
			return s.govern(tx, e)
		})
	}
	app.OnRecordCreate(s.Collection).BindFunc(govern)
	app.OnRecordUpdate(s.Collection).BindFunc(govern)
	app.OnRecordDelete(s.Collection).BindFunc(govern)
}

func (s *Set[T]) govern(tx *store.Tx, e *core.RecordEvent) (err error) {
	record := e.Record
	c := Change[T]{Tx: tx, Actor: record.GetString(actorKey), ByKey: record.GetBool(byKeyKey), Record: record}
	if s.KeyField == "" && e.Type != core.ModelEventTypeUpdate {
		return fault.Forbidden("There is exactly one %s record: edit it.", s.Noun)
	}
	if record.Id == "" {
		record.Id = core.GenerateDefaultRandomId()
	}
	if !record.IsNew() {
		stored, err := tx.App.FindRecordById(s.Collection, record.Id)
		if err != nil {
			return err
		}
		if !s.Renames && s.keyOfRecord(record) != s.keyOfRecord(stored) {
			return fault.Invalid(s.KeyField, "is fixed, since scripts and other records go by it")
		}
		if c.Old, err = s.decode(stored); err != nil {
			return err
		}
	}
	if e.Type != core.ModelEventTypeDelete {
		if c.New, err = s.decode(record); err != nil {
			return err
		}
	}
	return s.Commit(c, func() (key, salt string, err error) {
		if c.New != nil {
			fill(record, c.New)
		}
		err = e.Next()
		return s.keyOfRecord(record), record.GetString("salt"), err
	})
}

// Commit validates a change, has write store it, and audits it. Record hooks call it,
// and so does a kind that keeps some of its values out of the dashboard's reach.
func (s *Set[T]) Commit(c Change[T], write func() (key, salt string, err error)) error {
	id := MetaOf(cmp.Or(c.New, c.Old)).ID
	if c.New != nil {
		s.complete(c.New, id)
		if err := Validate(c.New); err != nil {
			return err
		}
	}
	for _, vet := range s.vetters {
		if err := vet(c); err != nil {
			return err
		}
	}
	if c.New != nil {
		Stamp(c.New, id) // Check may have resolved names to ids
	}
	key, salt, err := write()
	if err != nil {
		return err
	}
	if err := s.base.Log.Append(c.Tx, s.entry(c, id, salt)); err != nil {
		return err
	}
	s.publish(c.Tx, key, c.New, cmp.Or(c.New, c.Old))
	for _, follow := range s.followers {
		if err := follow(c); err != nil {
			return err
		}
	}
	return nil
}

// publish has a change take effect once it is committed. value is nil for a deletion, and known never is.
func (s *Set[T]) publish(tx *store.Tx, key string, value, known *T) {
	next := cached[T]{value: value, key: key, edit: s.edits.Add(1)}
	tx.OnCommit(func() {
		s.remember(MetaOf(known).ID, next)
		event := live.Event{Kind: s.Noun}
		if s.Audience != nil {
			event.Audience = s.Audience(known)
		}
		s.base.Hub.Publish(event)
	})
}

// Adopt adds a stored value that is kept outside the collection. It is called while loading.
func (s *Set[T]) Adopt(key string, value *T) {
	id := MetaOf(value).ID
	s.complete(value, id)
	s.remember(id, cached[T]{value: value, key: key})
}

func (s *Set[T]) entry(c Change[T], id, salt string) audit.Entry {
	entry := audit.Entry{Actor: c.Actor, Action: s.Noun + ".deleted", Subject: s.Noun + "/" + id}
	if c.New == nil {
		return entry
	}
	entry.Action, entry.Digest = s.Noun+".created", audit.Digest(salt, encode(c.New))
	var details []string
	if c.Old != nil {
		entry.Action = s.Noun + ".changed"
		details = append(details, "fields="+strings.Join(changedFields(c.Old, c.New), ","))
	}
	if c.Old != nil && s.Difference != nil {
		details = append(details, s.Difference(c.Old, c.New))
	} else if s.Summary != nil {
		details = append(details, s.Summary(c.New))
	}
	entry.Detail = strings.Join(details, " ")
	return entry
}

func changedFields(before, after any) (names []string) {
	old := fieldsOf(before)
	for name, value := range fieldsOf(after) {
		if name != "version" && !bytes.Equal(value, old[name]) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
