package queues

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/work/mywork"
	"deskhand/app/work/watchers"
)

// Counts are of all the items that a queue or a category has had.
type Counts struct {
	Open         int64 `json:"open"`
	OpenBreached int64 `json:"open_breached"`
	Done         int64 `json:"done"`
	Automatic    int64 `json:"automatic" doc:"Done by an employee alone"`
	Assisted     int64 `json:"assisted" doc:"Begun by an employee, and done by a person"`
	Human        int64 `json:"human"`
	Breached     int64 `json:"breached" doc:"Open or done"`
	Average      int64 `json:"average_seconds" doc:"From arrival to completion, by the clock"`
	millis       int64
}

// CategoryCounts are one category's.
type CategoryCounts struct {
	Name string `json:"name"`
	Counts
}

// Figures is how a queue is doing.
type Figures struct {
	Counts
	Categories []CategoryCounts `json:"categories"`
	byStatus   map[mywork.Status]int64
}

func (c *Counts) add(t mywork.Tally) {
	count := func(into *int64, when bool) {
		if when {
			*into += t.Items
		}
	}
	count(&c.Open, t.Status.Open())
	count(&c.OpenBreached, t.Status.Open() && t.Breached)
	count(&c.Done, t.Status == mywork.Done)
	count(&c.Automatic, t.Handling == mywork.Automatic)
	count(&c.Assisted, t.Handling == mywork.Assisted)
	count(&c.Human, t.Handling == mywork.Human)
	count(&c.Breached, t.Breached && t.Status != mywork.Cancelled)
	c.millis += t.Millis
	c.Average = c.millis / max(c.Done, 1) / time.Second.Milliseconds()
}

func figuresOf(db store.Querier, q *Queue) (*Figures, error) {
	tallies, err := mywork.Tallies(db, q.ID)
	slices.SortFunc(tallies, func(a, b mywork.Tally) int { return strings.Compare(a.Category, b.Category) })
	f := &Figures{byStatus: map[mywork.Status]int64{}}
	for i, t := range tallies {
		if i == 0 || t.Category != tallies[i-1].Category {
			f.Categories = append(f.Categories, CategoryCounts{Name: t.Category})
		}
		f.add(t)
		f.Categories[len(f.Categories)-1].add(t)
		f.byStatus[t.Status] += t.Items
	}
	return f, err
}

func (s *Queues) addNumbers() {
	seen := func(m *people.Member) (slugs []string) {
		for _, q := range s.Set.All() {
			if s.SeesTeam(m, q.Team) {
				slugs = append(slugs, q.Slug)
			}
		}
		return slugs
	}
	add := func(name string, pick func(*Figures) int64) {
		s.Watchers.AddNumber(watchers.Number{Name: name, Of: seen, Count: func(_ *people.Member, team, slug string) (int64, error) {
			q := s.Set.ByKey(slug)
			if q == nil || cmp.Or(team, q.Team) != q.Team {
				return 0, fault.Invalid("source.number", "is about another team's queue")
			}
			f, err := figuresOf(s.DB, q)
			return pick(f), err
		}})
	}
	add("queue_open", func(f *Figures) int64 { return f.Open })
	add("queue_breached", func(f *Figures) int64 { return f.OpenBreached })
}
