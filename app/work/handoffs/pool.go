package handoffs

import (
	"cmp"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// pool is the limits that one message from a person gave one task. All that it hands off draws on them too.
type pool struct {
	payer store.ID
	// since is that message's place in the payer's journal, and before is the payer's usage up to it.
	since  int
	before task.Usage
}

// instruction is the last thing that a task was told to do.
func instruction(j *task.Journal) *task.Entry {
	return &j.Entries[max(len(j.Entries)-len(j.SinceMessage())-1, 0)]
}

// poolOf is the one that a task was handed, until a person writes to it.
func poolOf(q store.Querier, j *task.Journal) (pool, error) {
	told := instruction(j)
	if told.From == 0 {
		own := pool{payer: j.Task.ID, since: told.Seq}
		for i := range told.Seq {
			own.before.Add(j.Entries[i].Usage)
		}
		return own, nil
	}
	handed, err := store.One(q, func(p *pool) []any { return []any{&p.payer, &p.since, store.JSON{To: &p.before}} },
		`SELECT payer, since, before FROM handoffs WHERE task = ?`, j.Task.ID)
	if handed == nil {
		return pool{}, cmp.Or(err, fault.NotFound("hand-off"))
	}
	return *handed, nil
}

func (p pool) full(q store.Querier) (bool, error) {
	return store.Value[bool](q, `SELECT count(*) >= ? FROM handoffs WHERE payer = ? AND since = ?`, mostHandoffs, p.payer, p.since)
}

// share counts against a task what the others in its pool have used.
func (h *Handoffs) share(j *task.Journal, a task.Allowance) (task.Allowance, error) {
	if j.Task.From == nil && !handedOff(j.SinceMessage()) {
		return a, nil
	}
	p, err := poolOf(h.DB, j)
	if err != nil {
		return a, err
	}
	others, err := store.All(h.DB, func(u *task.Usage) []any { return []any{store.JSON{To: u}} },
		`SELECT usage FROM tasks WHERE id IN (SELECT task FROM handoffs WHERE payer = ?1 AND since = ?2 UNION SELECT ?1) AND id != ?3`, p.payer, p.since, j.Task.ID)
	if p.payer != j.Task.ID {
		others = append(others, task.Usage{Actions: -p.before.Actions, Millis: -p.before.Millis, Cost: p.before.Cost.Neg()})
	}
	for _, used := range others {
		a.Used.Add(used)
	}
	return a, err
}
