package dashboard

import (
	"reflect"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// edit makes a change in the dashboard the act of the admin behind it.
func (g Guard) edit(e *core.RecordRequestEvent) error {
	member, record := g.Directory.SignedIn(e.Auth), e.Record
	if !member.Administers() {
		return fault.Forbidden("Only admins change records.")
	}
	original := record.Original()
	untouched := func(field string) bool { return reflect.DeepEqual(record.GetRaw(field), original.GetRaw(field)) }
	if err := checkOwnFields(record, untouched); err != nil {
		return err
	}
	config.SetActor(record, member.ID)
	if record.IsNew() {
		return e.Next()
	}
	// PocketBase writes every field as it read it a moment ago, which could undo a stop-all or a deactivation.
	return g.transact(e.RequestEvent, func(tx *store.Tx) error {
		stored, err := tx.App.FindRecordById(record.Collection(), record.Id)
		if err != nil {
			return fault.NotFound("record")
		}
		for _, field := range record.Collection().Fields.FieldNames() {
			if untouched(field) {
				record.SetRaw(field, stored.GetRaw(field))
			}
		}
		return e.Next()
	})
}

// checkOwnFields refuses a value for what Deskhand alone sets.
func checkOwnFields(record *core.Record, untouched func(field string) bool) error {
	// A chosen id could be that of a private employee or of a deleted team, and inherit their work.
	if !untouched(core.FieldNameId) {
		return fault.Invalid(core.FieldNameId, "is given by Deskhand; leave it as it is")
	}
	for _, field := range record.Collection().Fields {
		switch name := field.GetName(); {
		case !field.GetHidden() || untouched(name):
		case name != core.FieldNamePassword:
			return fault.Forbidden("Deskhand alone sets %s.", name)
		case !record.IsNew():
			return fault.Forbidden("%s", passwordIsTheirs) // where it takes the present one
		}
	}
	return nil
}

// transact has the rest of a request write in one transaction.
func (g Guard) transact(e *core.RequestEvent, fn func(*store.Tx) error) error {
	outer := e.App
	defer func() { e.App = outer }()
	return g.Base.DB.Transact(outer, func(tx *store.Tx) error {
		e.App = tx.App
		return fn(tx)
	})
}
