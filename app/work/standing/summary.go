package standing

import (
	"cmp"
	"context"
	"time"

	"github.com/shopspring/decimal"

	"deskhand/app/core/api"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Counts are runs by how they stand.
type Counts struct {
	Total   int              `json:"total"`
	Done    int              `json:"done"`
	Failed  int              `json:"failed"`
	Stopped int              `json:"stopped"`
	Waiting int              `json:"waiting" doc:"For a person"`
	Running int              `json:"running" doc:"All others that are open"`
	Cost    *decimal.Decimal `json:"cost,omitempty" doc:"Of those whose cost the caller may see"`
}

// Day counts the runs that started on one day, in the site's time zone.
type Day struct {
	Date string `json:"date"`
	Counts
}

// Summary counts the runs that started in a period.
type Summary struct {
	From time.Time `json:"from"`
	Counts
	Days []Day `json:"days" doc:"Only those with runs"`
}

type counted struct {
	started  time.Time
	status   task.Status
	employee string
	cost     decimal.Decimal
}

func (c *Counts) add(run counted, withCost bool) {
	switch c.Total++; run.status {
	case task.Done:
		c.Done++
	case task.Failed:
		c.Failed++
	case task.Stopped:
		c.Stopped++
	case task.WaitingHuman:
		c.Waiting++
	default:
		c.Running++
	}
	if withCost {
		c.Cost = new(cmp.Or(c.Cost, &decimal.Zero).Add(run.cost))
	}
}

func (f *feature) summarise(_ context.Context, m *people.Member, in *Runs) (*api.Body[Summary], error) {
	in.From = cmp.Or(in.From, cmp.Or(in.To, f.Now()).AddDate(0, 0, -30))
	args, err := f.choose(m, in)
	if err != nil {
		return nil, err
	}
	summary, zone, seesCosts := Summary{From: in.From}, f.Site.Only().Location(), map[string]bool{}
	err = store.Each(f.DB, func(c *counted) []any { return []any{store.Millis{To: &c.started}, &c.status, &c.employee, &c.cost} }, func(run counted) error {
		if _, known := seesCosts[run.employee]; !known {
			seesCosts[run.employee] = f.Access.SeesCosts(m, run.employee)
		}
		if date := run.started.In(zone).Format(time.DateOnly); len(summary.Days) == 0 || summary.Days[len(summary.Days)-1].Date != date {
			summary.Days = append(summary.Days, Day{Date: date})
		}
		summary.add(run, seesCosts[run.employee])
		summary.Days[len(summary.Days)-1].add(run, seesCosts[run.employee])
		return nil
	}, `SELECT r.started, t.status, t.employee, ifnull(t.usage ->> 'cost', '0')`+chosen+` ORDER BY r.started`, args...)
	return api.Answer(summary, err)
}
