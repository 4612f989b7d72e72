package decision

import (
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"deskhand/app/core/formula"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Filter chooses a page of decisions, newest first.
type Filter struct {
	Status string
	// Mine keeps only those that wait for the member.
	Mine bool
	// Employee is an id, or empty for any.
	Employee string
	After    store.ID
	Limit    int
}

// Listed is a decision with its task.
type Listed struct {
	Decision *Decision
	Task     *task.Task
}

// List returns the decisions of tasks that a member can read.
func (in *Inbox) List(m *people.Member, f Filter) (page []Listed, err error) {
	principals := store.JSON{To: in.Access.Principals(m)}
	const seenBy = ` AND d.id < ?1 AND EXISTS (
		SELECT 1 FROM task_audience a WHERE a.principal IN (SELECT value FROM json_each(?3)) AND a.task = d.task)
		AND (?5 = '' OR (SELECT employee FROM tasks WHERE id = d.task) = ?5)`
	var narrowing any = f.Status
	from := `decisions d WHERE d.status = ?2`
	if f.Mine {
		from = `decisions d WHERE d.id IN (
			SELECT id FROM decisions INDEXED BY decisions_only_for WHERE status = 'open' AND only_for IN (SELECT value FROM json_each(?2)))`
		narrowing = store.JSON{To: in.standsFor(m.ID)}
	} else if f.Status == "" {
		from = `decisions d WHERE ?2 = ''`
	}
	few, err := in.Tasks.SeeFew(in.Access.Principals(m)...)
	if err != nil {
		return nil, err
	}
	if few && !f.Mine {
		from = `decisions d INDEXED BY decisions_task WHERE ?2 IN ('', d.status) AND d.task IN (
			SELECT task FROM task_audience WHERE principal IN (SELECT value FROM json_each(?3)))`
	}
	for below := f.After.Below(); ; {
		seen, err := store.All(in.DB, fields, `SELECT `+columns+` FROM `+from+seenBy+` ORDER BY d.id DESC LIMIT ?4`, below, narrowing, principals, f.Limit, f.Employee)
		if err != nil || len(seen) == 0 {
			return page, err
		}
		for i := range seen {
			d := &seen[i]
			t, err := in.Tasks.Get(d.Task)
			if err != nil {
				return nil, err
			}
			if below = d.ID; in.Access.Reads(m, &t.Scope) && (!f.Mine || in.waitsFor(m.ID, t, d)) {
				page = append(page, Listed{d, t})
			}
			if len(page) == f.Limit {
				return page, nil
			}
		}
	}
}

func (in *Inbox) waitsFor(member string, t *task.Task, d *Decision) bool {
	panel := in.Panel(t, d)
	return d.Status == Open && (panel.CanVote(member) || panel.Short && member == t.Answerable())
}

// Group is open approvals of the same tool by the same employee, which can be reviewed together.
type Group struct {
	Tool      string     `json:"tool"`
	Employee  string     `json:"employee_id"`
	Decisions []store.ID `json:"decisions"`
	Totals    []Total    `json:"totals"`
}

// Total is the exact sum of one argument across a group.
type Total struct {
	Field    string          `json:"field"`
	Currency string          `json:"currency,omitempty"`
	Sum      decimal.Decimal `json:"sum"`
	Unread   int             `json:"unread" doc:"How many values are not in the sum because they are not plain numbers"`
}

var amountName = regexp.MustCompile(`(?i)(^|_)(amount|total|price|cost|value|quantity|valor|pre[cç]o|quantidade)($|_)`)

// Groups finds the like decisions in a page that a member can approve.
func (in *Inbox) Groups(member string, page []Listed) (groups []Group) {
	for _, item := range page {
		d := item.Decision
		if d.Status != Open || d.Tool == "" || !slices.Contains(in.Choices(d), task.Approve) {
			continue
		}
		if panel := in.Panel(item.Task, d); !panel.CanVote(member) {
			continue
		}
		i := slices.IndexFunc(groups, func(g Group) bool { return g.Tool == d.Tool && g.Employee == item.Task.Employee })
		if i < 0 {
			i, groups = len(groups), append(groups, Group{Tool: d.Tool, Employee: item.Task.Employee})
		}
		groups[i].add(d)
	}
	return slices.DeleteFunc(groups, func(g Group) bool { return len(g.Decisions) < 2 })
}

func (g *Group) add(d *Decision) {
	g.Decisions = append(g.Decisions, d.ID)
	arguments, _ := formula.FromJSON(d.Arguments) // what cannot be read has no amounts
	currency, _ := arguments["currency"].(string)
	for name, value := range arguments {
		if !amountName.MatchString(name) {
			continue
		}
		i := slices.IndexFunc(g.Totals, func(t Total) bool { return t.Field == name && t.Currency == currency })
		if i < 0 {
			i, g.Totals = len(g.Totals), append(g.Totals, Total{Field: name, Currency: currency})
		}
		if amount, err := formula.Number(value); err == nil {
			g.Totals[i].Sum = g.Totals[i].Sum.Add(amount)
		} else {
			g.Totals[i].Unread++
		}
	}
	slices.SortFunc(g.Totals, func(a, b Total) int { return strings.Compare(a.Field+a.Currency, b.Field+b.Currency) })
}
