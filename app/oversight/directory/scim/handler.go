package scim

import (
	"cmp"
	"errors"
	"net/http"
	"strings"
	"time"

	protocol "github.com/elimity-com/scim"
	scimerrors "github.com/elimity-com/scim/errors"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/oversight/directory/roster"
)

const (
	longestName       = 1000
	maxAttributeBytes = 64 << 10
)

// handler serves one kind of resource, for one request.
type handler struct {
	feature
	*kind
	base string
}

// row is a stored resource, without what scim_seats holds.
type row struct {
	id                string
	attributes        object
	created, modified time.Time
}

func rowFields(r *row) []any {
	return []any{&r.id, store.JSON{To: &r.attributes}, store.Millis{To: &r.created}, store.Millis{To: &r.modified}}
}

func (k *kind) selectRows(rest string) string {
	return `SELECT id, attributes, created, modified FROM ` + k.table + ` ` + rest
}

func (k *kind) load(q store.Querier, id string) (*row, error) {
	r, err := store.One(q, rowFields, k.selectRows(`WHERE id = ?`), id)
	if r == nil && err == nil {
		err = fault.NotFound(strings.ToLower(k.name))
	}
	return r, err
}

// checkName returns the resource's unique name as it is stored, unless it is empty or another's.
func (k *kind) checkName(q store.Querier, r *row) (string, error) {
	name := strings.ToLower(text(r.attributes[k.unique]))
	if strings.TrimSpace(name) == "" || len(name) > longestName {
		return "", explain(scimerrors.ScimErrorInvalidValue, "%s must have from 1 to %d characters.", k.unique, longestName)
	}
	taken, err := store.Value[bool](q, `SELECT id != ? FROM `+k.table+` WHERE name = ?`, r.id, name)
	if taken {
		err = explain(scimerrors.ScimErrorUniqueness, "Another %s has this %s.", strings.ToLower(k.name), k.unique)
	}
	return name, err
}

// put stores a resource, and audits it if it is new or has changed.
func (h handler) put(b *roster.Batch, r *row, name string) error {
	attributes, err := store.JSON{To: r.attributes}.Value()
	if err != nil {
		return err
	}
	if len(text(attributes)) > maxAttributeBytes {
		return explain(scimerrors.ScimErrorInvalidValue, "A resource's attributes can take at most %d KB.", maxAttributeBytes>>10)
	}
	written, err := store.Value[bool](b.Tx, `INSERT INTO `+h.table+` (id, name, external_id, attributes, created, modified) VALUES (?1, ?2, ?3, ?4, ?5, ?5)
		ON CONFLICT (id) DO UPDATE SET name = ?2, external_id = ?3, attributes = ?4, modified = ?5 WHERE attributes != ?4 RETURNING 1`,
		r.id, name, text(r.attributes[externalID]), attributes, h.Now().UnixMilli())
	if !written {
		return err
	}
	if r.created.IsZero() {
		return h.audit(b, r.id, "created", "")
	}
	return h.audit(b, r.id, "changed", "")
}

func (h handler) audit(b *roster.Batch, id, verb, detail string) error {
	h.Announce(b.Tx)
	noun := "scim_" + strings.ToLower(h.name)
	return b.Audit(noun+"."+verb, noun+"/"+id, detail)
}

// write changes a resource, or makes one when id is empty. edit returns the changes to a group's members.
func (h handler) write(id string, edit func(*row) ([]operation, error)) (string, error) {
	var conflict error
	err := h.Change(people.SCIM, func(b *roster.Batch) (err error) {
		r := &row{}
		if id != "" {
			if r, err = h.load(b.Tx, id); err != nil {
				return err
			}
		}
		seats, err := edit(r)
		if err != nil {
			return err
		}
		name, err := h.checkName(b.Tx, r)
		if err != nil {
			return err
		}
		if h.kind == groups {
			err = h.saveGroup(b, r, name, seats)
		} else if err = h.saveUser(b, r, name); errors.Is(err, errKeptOut) {
			conflict, err = errKeptOut, nil // commits the note that admins see
		}
		id = r.id
		return err
	})
	return id, cmp.Or(err, conflict)
}

// Create implements protocol.ResourceHandler.
func (h handler) Create(r *http.Request, attributes protocol.ResourceAttributes) (protocol.Resource, error) {
	return h.Replace(r, "", attributes)
}

// Replace implements protocol.ResourceHandler.
func (h handler) Replace(r *http.Request, id string, attributes protocol.ResourceAttributes) (protocol.Resource, error) {
	id, err := h.write(id, func(stored *row) ([]operation, error) {
		seats := operation{op: protocol.PatchOperationReplace, value: attributes[members]}
		delete(attributes, members)
		stored.attributes = prune(attributes)
		return []operation{seats}, nil
	})
	if err != nil {
		return protocol.Resource{}, public(err)
	}
	return h.Get(r, id)
}

// Patch implements protocol.ResourceHandler. A group is not sent back unless asked for, since it may be thousands of times the change.
func (h handler) Patch(r *http.Request, id string, operations []protocol.PatchOperation) (protocol.Resource, error) {
	_, err := h.write(id, func(stored *row) ([]operation, error) { return h.patch(stored.attributes, operations) })
	if err != nil {
		return protocol.Resource{}, public(err)
	}
	if h.kind == groups && !r.URL.Query().Has("attributes") {
		return protocol.Resource{}, nil
	}
	return h.Get(r, id)
}

// Get implements protocol.ResourceHandler.
func (h handler) Get(r *http.Request, id string) (resource protocol.Resource, err error) {
	stored, err := h.load(h.Base.DB, id)
	if err == nil {
		resource, err = h.resource(stored, h.asked(r))
	}
	if err != nil {
		return resource, public(err)
	}
	return resource, nil
}

// Delete implements protocol.ResourceHandler.
func (h handler) Delete(_ *http.Request, id string) error {
	remove := h.deleteUser
	if h.kind == groups {
		remove = h.deleteGroup
	}
	if err := remove(id); err != nil {
		return public(err)
	}
	return nil
}

func (h handler) deleteRow(b *roster.Batch, id string) error {
	if _, err := h.load(b.Tx, id); err != nil {
		return err
	}
	return cmp.Or(b.Tx.Exec(`DELETE FROM `+h.table+` WHERE id = ?`, id), h.audit(b, id, "deleted", ""))
}
