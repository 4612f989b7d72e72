package gate

import (
	"context"
	"fmt"
	"slices"

	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/decision"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

const reconsiderTimer = "gate.reconsider"

// followAuthority asks afresh when a change of authority alters who must approve an open request.
func (g *Gate) followAuthority() {
	changed := func(tx *store.Tx) error { return g.Timers.Set(tx, reconsiderTimer, "", g.Inbox.Now()) }
	g.Floor.Follow(func(c config.Change[authority.Floor]) error {
		for i, name := range c.New.AlwaysAsk {
			if !slices.Contains(c.Old.AlwaysAsk, name) && !slices.Contains(c.New.Hub.AlwaysAsk, name) && tool.Named(g.Tools.All(), name) == nil {
				return fault.Invalid(fmt.Sprintf("always_ask[%d]", i), "is not a tool")
			}
		}
		return changed(c.Tx)
	})
	g.Access.Employees.Follow(func(c config.Change[employee.Employee]) error {
		if c.Old == nil || slices.Equal(c.Old.Rules, c.New.Rules) {
			return nil
		}
		return changed(c.Tx)
	})
	g.Timers.Handle(reconsiderTimer, func(context.Context, string) error { return g.Inbox.Supersede(approval, g.demandChanged) })
}

func (g *Gate) demandChanged(t *task.Task, d *decision.Decision) bool {
	v := g.standing(t, d.Tool, d.Effect, d.Arguments)
	v.Tighten(authority.Approve, authority.Reason{}) // what was once asked is never run unasked
	return v.Mode == authority.Never || v.Needed() != d.Needed || v.Separation != (len(d.Barred) > 0) || !slices.Equal(v.Approvers, d.Named)
}
