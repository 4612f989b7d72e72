package erasure

import (
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Delete erases a finished task for a member whose right the caller has checked, as part of another change.
func (x *Eraser) Delete(tx *store.Tx, id store.ID, actor string) error {
	t, err := task.In(tx, id)
	if err != nil || t.Erased != nil {
		return err
	}
	switch held, err := t.UnderHold(tx); {
	case err != nil:
		return err
	case held:
		return fault.Conflict("This is under a legal hold, so it cannot be deleted.")
	}
	tx.OnCommit(x.worker.ring)
	return x.mark(tx, t, actor, task.ByDeletion)
}
