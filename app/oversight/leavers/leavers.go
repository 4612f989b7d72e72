// Package leavers winds up what a member leaves behind. Their own access ends with the change that deactivates them.
package leavers

import (
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/decision"
	"deskhand/app/core/people"
)

// One timer looks after everyone who has left, however many a directory deactivates at once.
const leftTimer = "leavers.left"

type feature struct{ *decision.Inbox }

// Register follows the members, and adds the routes of a hand-over.
func Register(a *api.API, inbox *decision.Inbox) {
	f := feature{inbox}
	f.Access.Directory.Members.Follow(func(c config.Change[people.Member]) error {
		if !c.Old.Present() || c.New.Present() {
			return nil
		}
		return f.Timers.Set(c.Tx, leftTimer, "", f.Now())
	})
	f.Timers.Handle(leftTimer, f.windUp)
	f.registerHandover(a)
}

// windUp stops leavers' tasks, which ran under their access, and passes on the decisions that waited for them.
func (f feature) windUp(context.Context, string) error {
	var gone []string
	for _, m := range f.Access.Directory.Members.All() {
		if !m.Active {
			gone = append(gone, m.ID)
		}
	}
	open, err := f.Tasks.OpenFor(gone)
	if err == nil {
		err = f.StopAll(open, "")
	}
	if err != nil {
		return err
	}
	return f.Reseat()
}
