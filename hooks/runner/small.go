package runner

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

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

var question = regexp.MustCompile(`(?i)^(how|what|when|where|which|who|qual|quais|quando|quant[oa]s?|quem|como|onde|o que)\b[^?\n]{1,500}\?$`)

// lookUp puts a person's plain question to a tool that has its answer. A model with no tool training would make one up.
func lookUp(ctx context.Context, j *task.Journal, tools []*tool.Tool) (bool, error) {
	last := &j.Entries[len(j.Entries)-1]
	asked := strings.TrimSpace(last.Text)
	if last.Kind != task.Message || len(last.Files) > 0 || !question.MatchString(asked) {
		return false, nil
	}
	for _, t := range tools {
		if t.Answers != nil && t.Answers(ctx, tool.Call{Task: j.Task, Instructors: task.Instructors(j.Entries)}, asked) {
			arguments, _ := json.Marshal(map[string]string{"query": asked}) // strings always encode
			return true, j.Add(task.Entry{Kind: task.Turn, Through: len(j.Entries), Calls: []llm.Call{{Name: t.Name, Arguments: arguments}}})
		}
	}
	return false, nil
}

// lookedUp gives the numbers of the passages that lookUp has just brought, if it has.
func lookedUp(j *task.Journal) (numbers []int) {
	if turn := j.LastTurn(); turn != nil && turn.Model == "" {
		for _, c := range j.Entries[len(j.Entries)-1].Citations {
			numbers = append(numbers, c.Number)
		}
	}
	return numbers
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
