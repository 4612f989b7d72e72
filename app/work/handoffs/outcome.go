package handoffs

import (
	"cmp"
	"slices"

	"deskhand/app/core/employee"
	"deskhand/app/core/task"
	"deskhand/app/formats/text"
)

// Undone says how the last thing that a task tried to change or have done came to nothing, whatever its model then said, or is empty.
// Refusing to make a change a second time leaves it done. A denied hand-off does not count: the employee is told to do the work itself.
func Undone(journal []task.Entry) (undone task.Outcome) {
	made, repeats := map[string]bool{}, map[task.Ref]bool{}
	for i := range journal {
		switch entry := &journal[i]; {
		case entry.Kind == task.Heard:
			undone = cmp.Or(entry.Outcome, undone)
		case entry.Choice == task.Reject:
			repeats[entry.Call] = made[entry.Digest]
		case entry.Kind != task.Result || repeats[entry.Call] || entry.Tool == toolName && entry.Outcome == task.Denied:
		case slices.Contains([]task.Outcome{task.Rejected, task.Denied, task.Simulated}, entry.Outcome):
			undone = entry.Outcome
		case entry.Effect == nil || !entry.Effect.Action.Changes():
		case entry.Outcome == task.OK:
			undone, made[entry.Digest] = "", true
		default:
			undone = entry.Outcome
		}
	}
	return undone
}

// outcome says how a hand-off ended, for its parent's journal and model. The first is empty when it did its work.
func (h *Handoffs) outcome(parent *task.Task, d *delivery) (task.Outcome, string) {
	switch child := d.child; {
	case child.Status == task.Done:
		return d.undone, "is done. The answer:\n" + d.answer + h.caveat(parent, d.undone)
	case child.Status == task.Failed:
		return task.Errored, "failed, perhaps part of the way: " + text.Head(child.Error, leastRoom)
	case !child.AtRest():
		return task.Rejected, "was stopped while a write was under way, which may or may not have happened. Do not repeat it."
	case child.Reason == task.Expired:
		return task.Rejected, "is not done: it needed a person's decision, and nobody gave one in time. That counts as no."
	}
	return task.Rejected, "was stopped before it was done. Do not start it again unless a person asks."
}

// caveat keeps a parent from building on a change that only the colleague's model believes in.
func (h *Handoffs) caveat(parent *task.Task, undone task.Outcome) string {
	switch {
	case undone == "":
		return ""
	case undone != task.Simulated:
		return "\n[Whatever that answer says, the last thing that your colleague tried to change or have done was not done.]"
	case parent.Mode == task.Shadow || h.Access.AnyWorker(&parent.Scope, func(e *employee.Employee) bool { return e.Shadow }):
		return "" // it goes on as if that had worked, as with its own changes
	}
	return "\n[Whatever that answer says, its changes were only simulated, in shadow mode. They did not happen.]"
}
