package project

import (
	"github.com/shopspring/decimal"

	"deskhand/app/core/store"
)

// Spent is what a project's tasks have cost.
func Spent(q store.Querier, id string) (decimal.Decimal, error) {
	return store.Value[decimal.Decimal](q, `SELECT spent FROM projects WHERE id = ?`, id)
}

// Spend adds a cost, in the transaction that journals it.
func Spend(tx *store.Tx, id string, cost decimal.Decimal) error {
	if id == "" || cost.IsZero() {
		return nil
	}
	spent, err := Spent(tx, id)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE projects SET spent = ? WHERE id = ?`, spent.Add(cost).String(), id)
}

// Exceeds reports whether some spending has used up the project's budget.
func (p *Project) Exceeds(spent decimal.Decimal) bool {
	return p.Budget != "" && spent.GreaterThanOrEqual(decimal.RequireFromString(p.Budget))
}

// Exhausted reports whether a project has used up its budget, as the store or a transaction sees it. No project never has.
func Exhausted(q store.Querier, id string) (bool, error) {
	if id == "" {
		return false, nil
	}
	p, err := In(q, id)
	if p == nil || p.Budget == "" {
		return false, err
	}
	spent, err := Spent(q, id)
	return p.Exceeds(spent), err
}
