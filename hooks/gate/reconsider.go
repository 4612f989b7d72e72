package gate

import (
	"context"
	"slices"

	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/store"
)

const reconsiderTimer = "gate.reconsider"

// followAuthority judges stuck approvals again when authority changes. A small site's owner lowers the floor
// because a request cannot find its approvers, and that request must not go on demanding them.
func (g *Gate) followAuthority() {
	changed := func(tx *store.Tx) error { return g.Timers.Set(tx, reconsiderTimer, "", g.Inbox.Now()) }
	g.Floor.Follow(func(c config.Change[authority.Floor]) error { return changed(c.Tx) })
	g.Access.Employees.Follow(func(c config.Change[employee.Employee]) error {
		if c.Old == nil || c.Old.Level == c.New.Level && slices.Equal(c.Old.Rules, c.New.Rules) {
			return nil
		}
		return changed(c.Tx)
	})
	g.Timers.Handle(reconsiderTimer, func(context.Context, string) error { return g.Inbox.SupersedeStuck(approval) })
}
