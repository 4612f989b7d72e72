package scim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	protocol "github.com/elimity-com/scim"
	scimerrors "github.com/elimity-com/scim/errors"

	"deskhand/app/core/store"
	"deskhand/app/oversight/directory/roster"
)

func seatedIn(q store.Querier, group string) ([]string, error) {
	return store.All(q, store.Column[string], `SELECT member FROM scim_seats WHERE group_id = ?`, group)
}

// reseat changes a group's members. It reads only those whom the operations name, where they do.
func (h handler) reseat(b *roster.Batch, group string, operations []operation) error {
	wanted := map[string]bool{}
	for _, o := range operations {
		leaving, err := h.unseated(b.Tx, group, o, wanted)
		if err != nil {
			return err
		}
		for _, id := range leaving {
			wanted[id] = false
		}
		for _, item := range listOf(o.value) {
			wanted[text(complexOf(item)["value"])] = o.op != protocol.PatchOperationRemove
		}
	}
	moved := map[bool][]string{}
	for _, id := range slices.Sorted(maps.Keys(wanted)) {
		changed, err := h.seat(b.Tx, group, id, wanted[id])
		if changed {
			moved[wanted[id]], err = append(moved[wanted[id]], id), regrant(b, id)
		}
		if err != nil {
			return err
		}
	}
	if len(moved) == 0 {
		return nil
	}
	if err := b.Tx.Exec(`UPDATE scim_groups SET modified = ? WHERE id = ?`, h.Now().UnixMilli(), group); err != nil {
		return err
	}
	return h.audit(b, group, "members_changed", fmt.Sprintf("added=%v removed=%v", moved[true], moved[false]))
}

// unseated returns whom an operation takes out, besides those that its value lists.
// Entra's older dialect removes by a list, and then only the listed go, even when the list is empty.
func (h handler) unseated(q store.Querier, group string, o operation, wanted map[string]bool) ([]string, error) {
	if o.sub != "" {
		return nil, explain(scimerrors.ScimErrorMutability, "A group's member cannot be edited. Remove one and add another.")
	}
	if _, listed := o.value.([]any); o.op == protocol.PatchOperationAdd || o.op == protocol.PatchOperationRemove && listed {
		return nil, nil
	}
	if id, ok := pinned(o.filter)["value"]; ok && isComparison(o.filter) {
		return []string{strings.ToLower(id)}, nil
	}
	seated, err := seatedIn(q, group)
	return slices.DeleteFunc(slices.AppendSeq(seated, maps.Keys(wanted)), func(id string) bool { return !o.selects(object{"value": id}) }), err
}

// seat reports whether anything changed. A user who was deleted or made local, and a nested group, are passed over:
// providers go on naming those, and a refusal would also hold up the removals in the same request.
func (h handler) seat(tx *store.Tx, group, id string, in bool) (bool, error) {
	if !in {
		return store.Value[bool](tx, `DELETE FROM scim_seats WHERE group_id = ? AND member = ? RETURNING 1`, group, id)
	}
	added, err := store.Value[bool](tx, `INSERT OR IGNORE INTO scim_seats SELECT ?, id FROM scim_users WHERE id = ? RETURNING 1`, group, id)
	if added || err != nil || h.People.Members.ByID(id) != nil {
		return added, err
	}
	if _, err := groups.load(tx, id); err != nil {
		return false, explain(scimerrors.ScimErrorInvalidValue, "The member %.80q is not the id of a user.", id)
	}
	return false, nil
}
