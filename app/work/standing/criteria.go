package standing

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"deskhand/app/core/authority"
	"deskhand/app/core/fault"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

const (
	reportTool = "report_criteria"
	askReport  = "Before you finish, report on every criterion with " + reportTool + ". Then give your answer again."
)

type report struct {
	Criteria []struct {
		Number int    `json:"number"`
		Note   string `json:"note,omitempty" jsonschema:"What shows it"`
		Met    bool   `json:"met"`
	} `json:"criteria"`
}

// Criterion is one check, and what the employee said of it.
type Criterion struct {
	Text   string `json:"text"`
	Status string `json:"status" enum:"met,unmet,unreported"`
	Note   string `json:"note,omitempty"`
}

const met, unmet, unreported = "met", "unmet", "unreported"

func (f *feature) registerCriteria() error {
	f.Tasks.Tasks.CheckFinish(checkCriteria)
	return tool.Add(f.Registry, tool.Definition[report]{
		Name: reportTool, Description: "Report whether each numbered criterion of this run is met.", Action: authority.Read,
		For: func(t *task.Task) bool { return len(t.Brief.Criteria) > 0 },
		Run: func(_ context.Context, call tool.Call, r report) (tool.Result, error) {
			for _, said := range r.Criteria {
				if count := len(call.Task.Brief.Criteria); said.Number < 1 || said.Number > count {
					return tool.Result{}, fault.Invalid("number", "the criteria are numbered from 1 to %d", count)
				}
			}
			return tool.Result{Text: "Recorded."}, nil
		},
	})
}

// criteriaOf reads from the journal the last that was said of each.
func criteriaOf(j *task.Journal) []Criterion {
	criteria := make([]Criterion, len(j.Task.Brief.Criteria))
	for i, text := range j.Task.Brief.Criteria {
		criteria[i] = Criterion{Text: text, Status: unreported}
	}
	for _, entry := range j.Entries {
		var r report
		if entry.Kind != task.Result || entry.Tool != reportTool || entry.Outcome != task.OK ||
			json.Unmarshal(j.Entries[entry.Call.Turn-1].Calls[entry.Call.Index].Arguments, &r) != nil {
			continue
		}
		for _, said := range r.Criteria {
			if i := said.Number - 1; i >= 0 && i < len(criteria) {
				if criteria[i].Status, criteria[i].Note = unmet, said.Note; said.Met {
					criteria[i].Status = met
				}
			}
		}
	}
	return criteria
}

// checkCriteria asks once for a missing report, which small models tend to forget.
func checkCriteria(j *task.Journal) task.Finding {
	if len(j.Task.Brief.Criteria) == 0 {
		return task.Finding{}
	}
	asked := slices.ContainsFunc(j.SinceMessage(), func(entry task.Entry) bool { return entry.Kind == task.Correction && entry.Text == askReport })
	var problems []string
	for _, c := range criteriaOf(j) {
		switch {
		case c.Status == unreported && !asked:
			return task.Finding{SendBack: askReport}
		case c.Status == unreported:
			problems = append(problems, "Not reported on: "+c.Text)
		case c.Status == unmet:
			problems = append(problems, "Not met: "+c.Text)
		}
	}
	return task.Finding{Fail: strings.Join(problems, "\n")}
}
