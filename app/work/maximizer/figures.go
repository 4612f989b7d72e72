package maximizer

import (
	"errors"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// standstill is how long an open task can go without a step before it counts as stuck.
const standstill = 4 * time.Hour

// Figures are what a project's tasks came to in a period, and where they stood at its end.
type Figures struct {
	From      time.Time       `json:"from"`
	To        time.Time       `json:"to"`
	Delivered int             `json:"delivered" doc:"Tasks that were done, without the hand-offs that another task waited for"`
	Failed    int             `json:"failed" doc:"Counted in the same way"`
	Retries   int             `json:"retries"`
	Handoffs  int             `json:"handoffs"`
	Decisions int             `json:"decisions" doc:"Made by people"`
	People    int             `json:"supervisors" doc:"The people who gave a task, wrote to one or decided"`
	PerPerson decimal.Decimal `json:"deliveries_per_supervisor"`
	Cost      decimal.Decimal `json:"cost"`
	Open      int             `json:"open"`
	Waiting   int             `json:"waiting_for_a_person"`
	Stuck     int             `json:"stuck"`
}

// Day is one day's share of a period.
type Day struct {
	Date      string `json:"date" doc:"In the site's time zone"`
	Delivered int    `json:"delivered"`
	Failed    int    `json:"failed"`
}

// survey is one look at a project, up to now.
type survey struct {
	Figures
	days  []Day
	stuck []store.ID // those that have stood longest first

	db      *store.Store
	project string
	// within is null for all of the project's tasks, or else the principals that a task's audience must meet.
	within store.JSON
}

// seen keeps to the tasks that are within the survey, given the column that names one.
func seen(column string) string {
	return ` AND (?2 = 'null' OR EXISTS (SELECT 1 FROM task_audience a WHERE a.principal IN (SELECT value FROM json_each(?2)) AND a.task = ` + column + `))`
}

const openTasks = ` FROM tasks t INDEXED BY tasks_project_status WHERE t.project = ?1 AND t.project != ''
	AND t.status IN ('queued', 'running', 'waiting_human', 'waiting_external', 'waiting_task')`

// touched are the tasks that did anything since ?3: each has either ended since, or is open.
const touched = ` FROM tasks t WHERE t.id IN (SELECT task FROM project_events WHERE project = ?1 AND at >= ?3 UNION SELECT t.id` + openTasks + `)`

// lastStep is when a task last got anywhere. A reminder updates a waiting task, but adds nothing to its journal.
const lastStep = `iif(status = 'waiting_human',
	(SELECT CAST(unixepoch(entry ->> 'at', 'subsec') * 1000 AS INTEGER) FROM journal WHERE task = t.id AND seq = t.entries), updated)`

func (f *feature) survey(project string, within []string, from time.Time) (*survey, error) {
	s := &survey{db: f.DB, project: project, within: store.JSON{To: within}}
	s.From, s.To = from.UTC().Truncate(time.Millisecond), f.Now().UTC().Truncate(time.Millisecond).Add(time.Millisecond)
	return s, errors.Join(s.countEvents(f.Site.Only().Location()), s.countTasks())
}

func (s *survey) countEvents(zone *time.Location) error {
	type event struct {
		at           time.Time
		task         store.ID
		kind, member string
	}
	counts, people, ends := map[string]int{}, map[string]bool{}, map[store.ID]event{}
	err := store.Each(s.db, func(e *event) []any { return []any{store.Millis{To: &e.at}, &e.task, &e.kind, &e.member} }, func(e event) error {
		if counts[e.kind]++; e.member != "" {
			people[e.member] = true
		}
		if e.kind == delivered || e.kind == failed {
			ends[e.task] = e // a task that was continued counts once, as it last ended
		}
		return nil
	}, `SELECT at, task, kind, member FROM project_events e WHERE project = ?1 AND at >= ?3 AND at < ?4`+seen("e.task")+` ORDER BY at`,
		s.project, s.within, s.From.UnixMilli(), s.To.UnixMilli())
	s.Retries, s.Handoffs, s.Decisions, s.People = counts[retried], counts[handedOff], counts[decided], len(people)

	index := map[string]int{}
	year, month, first := s.From.In(zone).Date()
	for last := s.To.In(zone).Format(time.DateOnly); len(s.days) == 0 || s.days[len(s.days)-1].Date < last; {
		date := time.Date(year, month, first+len(s.days), 12, 0, 0, 0, time.UTC).Format(time.DateOnly)
		index[date], s.days = len(s.days), append(s.days, Day{Date: date})
	}
	for _, e := range ends {
		if day := &s.days[index[e.at.In(zone).Format(time.DateOnly)]]; e.kind == delivered {
			day.Delivered, s.Delivered = day.Delivered+1, s.Delivered+1
		} else {
			day.Failed, s.Failed = day.Failed+1, s.Failed+1
		}
	}
	s.PerPerson = decimal.NewFromInt(int64(s.Delivered)).DivRound(decimal.NewFromInt(int64(max(s.People, 1))), 1)
	return err
}

// standing is what the survey needs of one task.
type standing struct {
	id      store.ID
	status  task.Status
	reason  string
	updated time.Time
	cost    decimal.Decimal
	created string
	awaited bool
}

func (t *standing) fields() []any {
	return []any{&t.id, &t.status, &t.reason, store.Millis{To: &t.updated}, &t.cost, &t.created, &t.awaited}
}

// isStuck leaves out what another task explains: one that waits for its hand-offs, and a hand-off whose end its parent was told of.
func (t *standing) isStuck(now time.Time) bool {
	if t.status.Ended() {
		return !t.awaited && (t.status == task.Failed || t.reason == task.Expired)
	}
	return t.status == task.WaitingExternal && task.IsObstacle(t.reason) || t.status != task.WaitingTask && now.Sub(t.updated) > standstill
}

func (s *survey) countTasks() error {
	tasks, err := store.All(s.db, (*standing).fields, `SELECT id, status, reason, `+lastStep+`, ifnull(usage ->> 'cost', '0'),
		iif(usage ->> 'cost' IS NULL, '', state ->> 'created'), status IN ('failed', 'stopped') AND state ->> '$.from.awaited' IS NOT NULL`+touched+seen("t.id"),
		s.project, s.within, s.From.UnixMilli())
	slices.SortFunc(tasks, func(a, b standing) int { return a.updated.Compare(b.updated) })
	for i := 0; err == nil && i < len(tasks); i++ {
		t := &tasks[i]
		if !t.status.Ended() {
			s.Open++
		}
		if t.status == task.WaitingHuman {
			s.Waiting++
		}
		if t.isStuck(s.To) {
			s.stuck = append(s.stuck, t.id)
		}
		err = s.addCost(t)
	}
	s.Stuck = len(s.stuck)
	return err
}

// addCost reads the journal only of a task that began before the period.
func (s *survey) addCost(t *standing) error {
	if t.cost.IsZero() || t.updated.Before(s.From) {
		return nil
	}
	if created, err := time.Parse(time.RFC3339, t.created); err != nil || !created.Before(s.From) {
		s.Cost = s.Cost.Add(t.cost)
		return err
	}
	return store.Each(s.db, store.Column[decimal.Decimal], func(cost decimal.Decimal) error {
		s.Cost = s.Cost.Add(cost)
		return nil
	}, `SELECT entry ->> '$.usage.cost' FROM journal WHERE task = ? AND entry ->> '$.usage.cost' IS NOT NULL
		AND unixepoch(entry ->> 'at', 'subsec') * 1000 >= ?`, t.id, s.From.UnixMilli())
}
