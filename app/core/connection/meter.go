package connection

import (
	"time"

	"github.com/shopspring/decimal"

	"deskhand/app/core/store"
)

// Metered is what a connection was used for in one month.
type Metered struct {
	Month        string          `json:"month" doc:"YYYY-MM, in the site's time zone"`
	Calls        int             `json:"calls"`
	InputTokens  int             `json:"input_tokens"`
	OutputTokens int             `json:"output_tokens"`
	Cost         decimal.Decimal `json:"cost"`
}

const monthLayout = "2006-01"

// Meter counts one call. Tokens are kept by the price that they had, so a month's cost is exact.
func (m *Model) Meter(tx *store.Tx, at time.Time, inputTokens, outputTokens int) error {
	return tx.Exec(`INSERT INTO model_usage VALUES (?1, ?2, ?3, ?4, 1, ?5, ?6) ON CONFLICT DO UPDATE
		SET calls = calls + 1, input_tokens = input_tokens + ?5, output_tokens = output_tokens + ?6`,
		m.ID, at.Format(monthLayout), m.Prices.Input, m.Prices.Output, inputTokens, outputTokens)
}

// Metered adds up the month that holds at.
func (m *Model) Metered(db store.Querier, at time.Time) (Metered, error) {
	type priced struct {
		Metered
		Prices
	}
	total := Metered{Month: at.Format(monthLayout)}
	err := store.Each(db, func(p *priced) []any { return []any{&p.Input, &p.Output, &p.Calls, &p.InputTokens, &p.OutputTokens} },
		func(p priced) error {
			total.Calls += p.Calls
			total.InputTokens += p.InputTokens
			total.OutputTokens += p.OutputTokens
			total.Cost = total.Cost.Add(p.Prices.Cost(p.InputTokens, p.OutputTokens))
			return nil
		}, `SELECT input_price, output_price, calls, input_tokens, output_tokens FROM model_usage WHERE connection = ? AND month = ?`, m.ID, total.Month)
	return total, err
}
