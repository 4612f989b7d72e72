package standing

import (
	"cmp"
	"context"
	"sync"

	"github.com/shopspring/decimal"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// Month is what an employee's runs have used in a calendar month.
type Month struct {
	Month    string          `json:"month" doc:"YYYY-MM, in the site's time zone"`
	Turns    int             `json:"turns"`
	Cost     decimal.Decimal `json:"cost"`
	Refusals int             `json:"refusals" doc:"Turns that could have passed the cap"`

	refusedAt string
}

// purse knows the most that the turns under way can cost. A turn's cost is stored before that is let go of,
// so the sum of the two is never below the truth.
type purse struct {
	mu       sync.Mutex
	reserved map[string]decimal.Decimal // by employee
	released chan struct{}
}

func (f *feature) registerPurse() {
	f.purse.reserved, f.purse.released = map[string]decimal.Decimal{}, make(chan struct{})
	f.Tasks.Tasks.PayFrom(f.reserve)
}

func (f *feature) thisMonth(q store.Querier, employee string) (*Month, error) {
	month := f.Now().In(f.Site.Only().Location()).Format("2006-01")
	m, err := store.One(q, func(m *Month) []any { return []any{&m.Month, &m.Turns, &m.Cost, &m.Refusals, &m.refusedAt} },
		`SELECT month, turns, cost, refusals, refused_at FROM account_months WHERE employee = ? AND month = ?`, employee, month)
	return cmp.Or(m, &Month{Month: month}), err
}

func (f *feature) count(employee string, change func(*Month)) error {
	return f.DB.Write(func(tx *store.Tx) error {
		m, err := f.thisMonth(tx, employee)
		if err != nil {
			return err
		}
		change(m)
		return tx.Exec(`REPLACE INTO account_months VALUES (?, ?, ?, ?, ?, ?)`, employee, m.Month, m.Turns, m.Cost.String(), m.Refusals, m.refusedAt)
	})
}

func (f *feature) capOf(employee string) string {
	return cmp.Or(f.accounts.ByID(employee), &Account{}).Cap
}

var errCap = fault.Conflict("The service account is too near its monthly cap for another turn. Raise the cap, or wait for next month.")

func (f *feature) reserve(ctx context.Context, t *task.Task, most decimal.Decimal) (task.Reservation, error) {
	payer := t.FirstEmployee()
	for {
		limit := f.capOf(payer)
		released, err := f.setAside(payer, limit, most)
		switch {
		case fault.Public(err) != nil:
			return task.Reservation{}, cmp.Or(f.count(payer, func(m *Month) { m.Refusals, m.refusedAt = m.Refusals+1, limit }), err)
		case released == nil:
			charge := func(cost decimal.Decimal) error {
				return f.count(payer, func(m *Month) { m.Turns, m.Cost, m.refusedAt = m.Turns+1, m.Cost.Add(cost), "" })
			}
			return task.Reservation{Charge: charge, Release: func() { f.purse.release(payer, most) }}, err
		}
		select {
		case <-ctx.Done():
			return task.Reservation{}, ctx.Err()
		case <-released:
		}
	}
}

// setAside returns a channel to wait on when only the turns under way stand in this one's way.
func (f *feature) setAside(employee, limit string, most decimal.Decimal) (<-chan struct{}, error) {
	p := &f.purse
	p.mu.Lock()
	defer p.mu.Unlock()
	if limit != "" {
		month, err := f.thisMonth(f.DB, employee)
		switch left := decimal.RequireFromString(limit).Sub(month.Cost).Sub(most); {
		case err != nil:
			return nil, err
		case left.IsNegative():
			return nil, errCap
		case left.LessThan(p.reserved[employee]):
			return p.released, nil
		}
	}
	p.reserved[employee] = p.reserved[employee].Add(most)
	return nil, nil
}

func (p *purse) release(employee string, most decimal.Decimal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.reserved[employee] = p.reserved[employee].Sub(most)
	close(p.released)
	p.released = make(chan struct{})
}

// atCap reports whether the account's last turn this month was refused, under the cap that it still has.
func (f *feature) atCap(q store.Querier, employee string) (bool, error) {
	month, err := f.thisMonth(q, employee)
	return month.refusedAt != "" && month.refusedAt == f.capOf(employee), err
}
