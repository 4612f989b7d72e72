package queues

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/work/mywork"
)

const longestKeyword = 100

func (s *Queues) bind() (err error) {
	s.Set, err = config.Bind(s.Base, config.Kind[Queue]{
		Collection: "queues", Noun: noun, KeyField: "slug", Defaults: s.tidy, Check: s.check,
		Summary: func(q *Queue) string {
			return fmt.Sprintf("team=%s categories=%d team_only=%t", q.Team, len(q.Categories), q.TeamOnly)
		},
	})
	if err != nil {
		return err
	}
	s.Set.Follow(func(c config.Change[Queue]) error {
		if c.New != nil {
			return nil
		}
		return cmp.Or(doorOf(c.Old).Revoke(c.Tx, s.Log, c.Actor), c.Tx.Exec(`DELETE FROM queue_seen WHERE queue = ?`, c.Old.ID))
	})
	s.Access.Directory.Teams.Vet(func(c config.Change[people.Team]) error {
		if c.New == nil && len(s.Set.Where(func(q *Queue) bool { return q.Team == c.Old.ID })) > 0 {
			return fault.Conflict("This team has a queue. Delete that first.")
		}
		return nil
	})
	return nil
}

// Knows reports whether a member may know of a queue.
func (s *Queues) Knows(m *people.Member, q *Queue) bool {
	return q != nil && m.Present() && (!q.TeamOnly || s.SeesTeam(m, q.Team))
}

// Sends reports whether a member may put work in a queue.
func (s *Queues) Sends(m *people.Member, q *Queue) bool {
	return q != nil && m.Present() && (!q.TeamOnly || s.Works(m, q.Team))
}

func (s *Queues) keeps(m *people.Member, q *Queue) bool {
	d := s.Access.Directory
	return m.Present() && (d.Teams.ByID(q.Team).MaintainedBy(m.ID) || d.Holds(m, people.Change))
}

func (s *Queues) find(m *people.Member, slugOrID string) (id, team string) {
	if q := s.Set.Find(slugOrID); s.Knows(m, q) {
		return q.ID, q.Team
	}
	return "", ""
}

func (s *Queues) tidy(q *Queue) {
	q.Name, q.Description, q.Default = cmp.Or(strings.TrimSpace(q.Name), q.Slug), strings.TrimSpace(q.Description), strings.TrimSpace(q.Default)
	q.Level = cmp.Or(q.Level, label.Internal)
	for i := range q.Categories {
		c := &q.Categories[i]
		c.Name, c.Employees = strings.TrimSpace(c.Name), s.Access.Employees.IDs(c.Employees)
		for k, keyword := range c.Keywords {
			c.Keywords[k] = strings.TrimSpace(keyword)
		}
		c.Keywords = slices.DeleteFunc(c.Keywords, func(keyword string) bool { return keyword == "" })
	}
	if c := q.named(q.Default); c != nil {
		q.Default = c.Name
	} else if q.Default != "" {
		q.Categories = append(q.Categories, Category{Name: q.Default})
	}
}

var errNotKeeper = fault.Forbidden("A queue is made and changed by its team's maintainers, admins and operators.")

func (s *Queues) check(c config.Change[Queue]) error {
	actor, q, old := s.Access.Directory.Members.ByID(c.Actor), cmp.Or(c.New, c.Old), cmp.Or(c.Old, &Queue{})
	switch {
	case c.Old != nil && !s.keeps(actor, old):
		return errNotKeeper
	case c.New == nil:
		return s.checkEmpty(c)
	case s.Access.Directory.Teams.ByID(q.Team) == nil:
		return fault.Invalid("team", "name one of the site's teams")
	case !s.keeps(actor, q):
		return errNotKeeper
	case c.Old != nil && q.Team != old.Team:
		return fault.Invalid("team", "is fixed, since the queue's items belong to it")
	case old.Level.Above(q.Level) && !actor.Administers():
		return fault.Forbidden("Only admins lower a classification.")
	}
	for i := range q.Categories {
		if err := s.checkCategory(actor, old, q, &q.Categories[i]); err != nil {
			return fault.Within(fmt.Sprintf("categories[%d]", i), err)
		}
	}
	return nil
}

// checkCategory lets an employee that was already listed stay, whatever became of it. One that takes no work is passed over.
func (s *Queues) checkCategory(actor *people.Member, old, q *Queue, c *Category) error {
	if c.Name == "" {
		return fault.Invalid("name", "give the category a name")
	}
	if q.named(c.Name) != c {
		return fault.Invalid("name", "two categories are named %s", c.Name)
	}
	for _, keyword := range c.Keywords {
		if strings.TrimSpace(plain(keyword)) == "" || utf8.RuneCountInString(keyword) > longestKeyword {
			return fault.Invalid("keywords", "%.40q must have a letter or a digit, and at most %d characters", keyword, longestKeyword)
		}
	}
	for _, id := range c.Employees {
		listed := slices.ContainsFunc(old.Categories, func(other Category) bool { return slices.Contains(other.Employees, id) })
		if e := s.Access.Employees.ByID(id); !listed && (!s.Access.May(actor, people.Change, e) || e.Access != employee.Team) {
			return fault.Invalid("employees", "each must be a team's employee that you may change, since it will work for whoever sends a request")
		}
	}
	return nil
}

func (s *Queues) checkEmpty(c config.Change[Queue]) error {
	figures, err := figuresOf(c.Tx, c.Old)
	if err == nil && figures.Open > 0 {
		return fault.Conflict("This queue has open items. Finish or cancel them first.")
	}
	return err
}

// keepClosed refuses to reopen an item of a deleted queue, which would wait on no board.
func keepClosed(c *mywork.Change) error {
	if c.Event.Kind != mywork.Reopen || c.Item.Queue == "" {
		return nil
	}
	if there, err := stored(c.Tx, c.Item.Queue); !there {
		return cmp.Or(err, fault.Conflict("This item's queue was deleted, so it cannot be reopened. Send a new request."))
	}
	return nil
}

// stored asks the transaction whether a queue is there, since a deletion is in memory only after its commit.
func stored(tx *store.Tx, id string) (bool, error) {
	return store.Value[bool](tx, `SELECT 1 FROM queues WHERE id = ?`, id)
}
