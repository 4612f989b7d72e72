package playbooks

import (
	"cmp"
	"slices"

	"deskhand/app/core/store"
)

// Lateness is where a playbook's last runs were late.
type Lateness struct {
	Runs  int        `json:"runs" doc:"How many were looked at. Cancelled ones are left out"`
	Steps []StepLate `json:"steps" doc:"Those that the playbook has now, the most often late first"`
}

// StepLate is one step's record.
type StepLate struct {
	Key         string  `json:"key"`
	Title       string  `json:"title"`
	Runs        int     `json:"runs" doc:"Those in which it had a deadline, and was done or has passed it"`
	Late        int     `json:"late"`
	StartedLate int     `json:"started_late" doc:"Of those, how often the steps before it kept it from starting until after its deadline"`
	AverageDays float64 `json:"average_days" doc:"Business days late, when it was late"`
	WorstDays   int     `json:"worst_days"`
}

func (f feature) lateness(b *book, last int) (Lateness, error) {
	runs, err := store.All(f.DB, (*run).fields, selectRuns+`WHERE playbook = ? AND team = ? AND status != 'cancelled' ORDER BY id DESC LIMIT ?`, b.id, b.Team, last)
	c, all := f.clock(), Lateness{Runs: len(runs)}
	for _, step := range b.Steps {
		record, days := StepLate{Key: step.Key, Title: step.Title}, 0
		for i := range runs {
			s := runs[i].step(step.Key)
			if s == nil || s.firmDue().IsZero() {
				continue
			}
			late := c.lateDays(s, runs[i].Closed)
			if late > 0 || !s.Done.IsZero() {
				record.Runs++
			}
			if late == 0 {
				continue
			}
			record.Late, record.WorstDays, days = record.Late+1, max(record.WorstDays, late), days+late
			if len(s.DependsOn) > 0 && cmp.Or(s.Started, c.now).After(s.Due) {
				record.StartedLate++
			}
		}
		record.AverageDays = float64(days) / float64(max(record.Late, 1))
		all.Steps = append(all.Steps, record)
	}
	share := func(s StepLate) float64 { return float64(s.Late) / float64(max(s.Runs, 1)) }
	slices.SortStableFunc(all.Steps, func(a, b StepLate) int {
		return cmp.Or(cmp.Compare(share(b), share(a)), cmp.Compare(a.StartedLate, b.StartedLate), cmp.Compare(b.AverageDays, a.AverageDays))
	})
	return all, err
}
