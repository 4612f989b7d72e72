package runner

import (
	"encoding/json"
	"slices"

	"deskhand/app/core/employee"
	"deskhand/app/core/file"
	"deskhand/app/core/llm"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

// isCalledFor goes by what people wrote, so the list of tools changes only with a message.
func isCalledFor(t *tool.Tool, e *employee.Employee, j *task.Journal) bool {
	return t.Cue == nil || t.Cue.MatchString(e.Instructions) ||
		slices.ContainsFunc(j.Entries, func(entry task.Entry) bool { return entry.Instructs() && t.Cue.MatchString(entry.Said()) })
}

// readAttachments reads newly attached files on the model's behalf, through the gate like any call.
// A small model, or one with no tool training, does not think of it, and makes their content up.
func (r *Runner) readAttachments(j *task.Journal, tools []*tool.Tool, room int) (bool, error) {
	seen, attached := 0, []string{}
	if turn := j.LastTurn(); turn != nil {
		seen = turn.Through
	}
	for _, entry := range j.Entries[seen:] {
		if entry.Instructs() {
			attached = append(attached, entry.Files...)
		}
	}
	if len(attached) == 0 {
		return false, nil
	}
	files, err := r.Files.List(j.Task.ID)
	if err != nil {
		return false, err
	}
	turn := task.Entry{Kind: task.Turn, Through: len(j.Entries)}
	for _, f := range slices.DeleteFunc(files, func(f file.File) bool { return !slices.Contains(attached, f.Name) }) {
		opener := openerOf(tools, f.Name)
		if room -= int(f.Size); opener != nil && (room >= 0 || len(turn.Calls) == 0) {
			arguments, _ := json.Marshal(map[string]string{"name": f.Name}) // strings always encode
			turn.Calls = append(turn.Calls, llm.Call{Name: opener.Name, Arguments: arguments})
		}
	}
	if len(turn.Calls) == 0 {
		return false, nil
	}
	return true, j.Add(turn)
}

// openerOf is the last tool that opens a file, since later features are the more particular ones.
func openerOf(tools []*tool.Tool, name string) *tool.Tool {
	for _, t := range slices.Backward(tools) {
		if t.Opens != nil && t.Opens(name) {
			return t
		}
	}
	return nil
}
