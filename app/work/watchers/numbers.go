package watchers

import (
	"strings"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Number is a figure of the site's that can be watched.
type Number struct {
	Name string
	// Of, if set, lists what a member can ask the number of, such as queues. It is then spelled name:of.
	Of func(m *people.Member) []string
	// Count counts only what the member sees and, given a team's id, only what that team sees too. It does not write.
	Count func(m *people.Member, team, of string) (int64, error)
}

// AddNumber offers one more. It is called while wiring.
func (s *Watchers) AddNumber(n Number) { s.numbers = append(s.numbers, n) }

func (n Number) names(m *people.Member) (names []string) {
	if n.Of == nil {
		return []string{n.Name}
	}
	for _, of := range n.Of(m) {
		names = append(names, n.Name+":"+of)
	}
	return names
}

func (s *Watchers) numberNames(m *people.Member) (names []string) {
	for _, n := range s.numbers {
		names = append(names, n.names(m)...)
	}
	return names
}

func (s *Watchers) count(m *people.Member, w *Watcher) (int64, error) {
	for _, n := range s.numbers {
		for _, name := range n.names(m) {
			if name == w.Source.Number {
				_, of, _ := strings.Cut(name, ":")
				return n.Count(m, w.Team, of)
			}
		}
	}
	return 0, fault.Invalid("source.number", "expected one of %s", strings.Join(s.numberNames(m), ", "))
}

func (s *Watchers) addTaskNumbers() {
	add := func(name string, since func() time.Time, statuses ...task.Status) {
		s.AddNumber(Number{Name: name, Count: func(m *people.Member, team, _ string) (int64, error) {
			// A team is in the audience of its own tasks, except those of a confidential project.
			return store.Value[int64](s.DB, `SELECT count(*) FROM tasks t
				WHERE status IN (SELECT value FROM json_each(?1)) AND updated > ?2 AND chat != 'private'
				AND EXISTS (SELECT 1 FROM task_audience WHERE task = t.id AND principal IN (SELECT value FROM json_each(?3)))
				AND (?4 = '' OR team = ?4 AND EXISTS (SELECT 1 FROM task_audience WHERE task = t.id AND principal = ?5))`,
				store.JSON{To: statuses}, since().UnixMilli(), store.JSON{To: s.Access.Principals(m)}, team, people.See)
		}})
	}
	add("open_tasks", func() time.Time { return time.Time{} }, task.Queued, task.Running, task.WaitingHuman, task.WaitingExternal)
	add("failed_tasks_24h", func() time.Time { return s.Now().Add(-24 * time.Hour) }, task.Failed)
}
