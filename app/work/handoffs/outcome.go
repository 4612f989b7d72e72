package handoffs

import (
	"cmp"
	"maps"
	"slices"

	"deskhand/app/core/employee"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
	"deskhand/app/formats/text"
)

// Undone says how a task's change came to nothing, if the same tool made none afterwards, whatever its model then said.
// The same goes for a hand-off and its colleague. Refusing to make a change a second time leaves it done,
// and an employee who cannot hand work off does it itself.
func Undone(journal []task.Entry, tools []*tool.Tool) task.Outcome {
	undone, made, repeats := map[string]task.Outcome{}, map[string]bool{}, map[task.Ref]bool{}
	for i := range journal {
		switch entry := &journal[i]; {
		case entry.Kind == task.Heard && entry.From != 0:
			undone[entry.Actor] = entry.Outcome
		case entry.Choice == task.Reject:
			repeats[entry.Call] = made[entry.Digest]
		case entry.Kind != task.Result || repeats[entry.Call] || !isChange(entry, tools):
		case entry.Outcome == task.OK:
			made[entry.Digest], undone[entry.Tool] = true, ""
		case entry.Outcome == task.Denied && made[entry.Digest]:
		case entry.Tool == toolName && !slices.Contains([]task.Outcome{task.Rejected, task.Simulated}, entry.Outcome):
		default:
			undone[entry.Tool] = entry.Outcome
		}
	}
	return cmp.Or(slices.Sorted(maps.Values(undone))...) // a simulation sorts last, so it hides no real failure
}

// isChange goes by the tool for a call that ended before its effect was known.
func isChange(result *task.Entry, tools []*tool.Tool) bool {
	if result.Effect != nil {
		return result.Effect.Action.Changes()
	}
	if t := tool.Named(tools, result.Tool); t != nil {
		return t.Action.Changes()
	}
	return result.Outcome == task.Rejected // its tool has been deleted since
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
		return "\n[Whatever that answer says, something that your colleague tried to change or have done was not done.]"
	case parent.Mode == task.Shadow || h.Access.AnyWorker(&parent.Scope, func(e *employee.Employee) bool { return e.Shadow }):
		return "" // it goes on as if that had worked, as with its own changes
	}
	return "\n[Whatever that answer says, its changes were only simulated, in shadow mode. They did not happen.]"
}
