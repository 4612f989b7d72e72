package queues

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
	"deskhand/app/work/mywork"
)

// Request is what is sent to a queue.
type Request struct {
	Title     string       `json:"title,omitempty" maxLength:"300" doc:"By default the body's first line"`
	Body      string       `json:"body,omitempty" maxLength:"100000"`
	Priority  string       `json:"priority,omitempty" enum:"low,normal,high,urgent"`
	Category  string       `json:"category,omitempty" maxLength:"100" doc:"By default the keywords choose"`
	Files     []api.Upload `json:"files,omitempty" maxItems:"100"`
	DedupeKey string       `json:"dedupe_key,omitempty" maxLength:"255" doc:"Sending the same key to the same queue again returns the first item"`
}

// Put makes an item in a queue, as part of another change. The queue gives it what n leaves open: its category,
// deadline, destination and origin. A category's evidence adds to n's. Like [mywork.Items.Create], a follower can call it.
func (s *Queues) Put(tx *store.Tx, q *Queue, actor string, n mywork.New) (_ *mywork.Item, err error) {
	c := q.named(n.Category)
	if c == nil {
		c = q.categoryOf(n.Title, n.Body)
	}
	if n.Origin.Kind == "" {
		n.Origin = mywork.Origin{Kind: noun, ID: q.ID, Title: q.Name, Page: "/queues/" + q.Slug}
	}
	if n.Due.IsZero() {
		n.Due = s.deadline(c)
	}
	n.Team, n.Queue, n.Category, n.Label = q.Team, q.ID, c.Name, n.Join(label.Label{Level: q.Level})
	n.Evidence = mywork.Evidence{File: n.Evidence.File || c.Evidence.File, Approval: n.Evidence.Approval || c.Evidence.Approval}
	if n.Employee == "" && n.Assignee == "" {
		if n.Employee, err = s.leastBusy(tx, c.Employees); err != nil {
			return nil, err
		}
	}
	return s.Create(tx, actor, n)
}

// leastBusy is the employee with the fewest open tasks, and among equals the one who has gone longest without a new one.
// It is empty when none takes work.
func (s *Queues) leastBusy(tx *store.Tx, listed []string) (chosen string, _ error) {
	able := slices.DeleteFunc(slices.Clone(listed), func(id string) bool { return !s.Available(id) })
	if len(able) == 1 {
		return able[0], nil
	}
	least := []int64{math.MaxInt64}
	for _, id := range able {
		load, err := store.One(tx, func(l *[2]int64) []any { return []any{&l[0], &l[1]} }, `SELECT
			(SELECT count(*) FROM tasks WHERE employee = ?1 AND status IN ('queued', 'running', 'waiting_human', 'waiting_external', 'waiting_task')),
			(SELECT ifnull(max(id), 0) FROM tasks WHERE employee = ?1)`, id)
		if err != nil {
			return "", err
		}
		if slices.Compare(load[:], least) < 0 {
			chosen, least = id, load[:]
		}
	}
	return chosen, nil
}

// arrival is a request with who sent it.
type arrival struct {
	Request
	// member is empty for a webhook's.
	member string
	// mark tells a repeat, for as long as it lasts. Zero is for good.
	mark  string
	lasts time.Duration
	// admit checks the sender against the queue as it now is, and names the member whose access an employee is held to.
	admit func(store.Querier, *Queue) (string, error)
}

func markOf(q *Queue, parts ...string) string {
	return audit.Digest(q.ID, []byte(strings.Join(parts, "/")))
}

// receive stores a request, unless it came before.
func (s *Queues) receive(q *Queue, a *arrival) (id store.ID, duplicate bool, _ error) {
	n := mywork.New{Body: strings.TrimSpace(a.Body)}
	n.Title, n.Priority, n.Category, n.Requester, n.Outside = strings.TrimSpace(a.Title), a.Priority, a.Category, a.member, a.member == ""
	if n.Title == "" && n.Body == "" {
		return 0, false, fault.Invalid("title", "say what you need")
	}
	if err := s.DB.Reserve.Room(len(n.Body)); err != nil {
		return 0, false, err
	}
	staged, err := s.Stage(a.Files)
	if err != nil {
		return 0, false, err
	}
	defer staged.Close()
	err = s.DB.Write(func(tx *store.Tx) (err error) {
		if there, err := stored(tx, q.ID); !there {
			return cmp.Or(err, errNoQueue)
		}
		q = cmp.Or(s.Set.ByID(q.ID), q)
		author, err := a.admit(tx, q)
		if err != nil {
			return err
		}
		if id, err = s.earlier(tx, q, a); id != 0 || err != nil {
			duplicate = true
			return err
		}
		n.Authors, n.Files = []string{author}, staged.Take(tx)
		it, err := s.Put(tx, q, a.member, n)
		if err != nil {
			return err
		}
		if id = it.ID; a.mark == "" {
			return nil
		}
		return tx.Exec(`REPLACE INTO queue_seen VALUES (?, ?, ?, ?)`, q.ID, a.mark, id, s.Now().UnixMilli())
	})
	return id, duplicate, err
}

func (s *Queues) earlier(tx *store.Tx, q *Queue, a *arrival) (store.ID, error) {
	if a.mark == "" {
		return 0, nil
	}
	return store.Value[store.ID](tx, `SELECT item FROM queue_seen WHERE queue = ?1 AND mark = ?2 AND (?3 = 0 OR at > ?4 - ?3)`,
		q.ID, a.mark, a.lasts.Milliseconds(), s.Now().UnixMilli())
}
