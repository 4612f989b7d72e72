// Package leavers winds up what a member leaves behind. Their own access ends with the change that deactivates them.
package leavers

import (
	"context"
	"slices"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/decision"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// One timer looks after everyone who has left, however many a directory deactivates at once.
const leftTimer = "leavers.left"

type feature struct {
	*decision.Inbox
	belongings *Belongings
}

// Register follows the members, and adds the routes of a hand-over.
func Register(a *api.API, inbox *decision.Inbox) *Belongings {
	f := feature{inbox, &Belongings{}}
	f.Access.Directory.Members.Follow(func(c config.Change[people.Member]) error {
		if !c.Old.Present() || c.New.Present() {
			return nil
		}
		if err := f.tellAdmins(c); err != nil {
			return err
		}
		return f.Timers.Set(c.Tx, leftTimer, "", f.Now())
	})
	f.Timers.Handle(leftTimer, f.windUp)
	f.registerHandover(a)
	return f.belongings
}

// adminsTold keeps a directory that deactivates many at once from sending a notice for each.
type adminsTold bool

func (f feature) tellAdmins(c config.Change[people.Member]) error {
	told := store.Scratch[adminsTold](c.Tx)
	if bool(*told) || !f.owes(c.New) {
		return nil
	}
	*told = true
	admins := slices.DeleteFunc(f.Access.Directory.Admins(), func(id string) bool { return id == c.New.ID })
	return f.Notices.Tell(c.Tx, notify.Notice{Kind: notify.MemberLeft, At: f.Now()}, admins...)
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
