// Package projects serves projects and emergency access to them, and tells people what befalls theirs.
package projects

import (
	"context"
	"slices"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/decision"
	"deskhand/app/core/notify"
	"deskhand/app/core/project"
	"deskhand/app/oversight/leavers"
)

// regroupedTimer's key is a project whose readers changed.
const regroupedTimer = "projects.regrouped"

type feature struct {
	*decision.Inbox
	projects *project.Projects
}

// Register adds the routes, and follows the projects.
func Register(a *api.API, inbox *decision.Inbox, belongings *leavers.Belongings) {
	f := feature{inbox, inbox.Access.Projects}
	f.projects.Follow(f.tell)
	f.projects.Follow(f.regroup)
	f.Timers.Handle(regroupedTimer, func(_ context.Context, id string) error { return f.ReseatIn(id) })
	belongings.Add(leavers.Belonging{Name: "projects", Count: func(member string) int { return len(f.owned(member)) }, Move: f.handOver})
	f.registerRoutes(a)
	f.registerEmergencies(a)
}

func notice(kind notify.Kind, p *project.Project, at time.Time) notify.Notice {
	return notify.Notice{Kind: kind, Project: p.ID, At: at}
}

func (f feature) tell(c config.Change[project.Project]) error {
	if c.New == nil {
		return nil
	}
	joined := slices.DeleteFunc(append(slices.Clone(c.New.Members), c.New.Owner), func(id string) bool {
		return id == c.Actor || c.Old.Has(id) || !c.New.Has(id)
	})
	if err := f.Notices.Tell(c.Tx, notice(notify.Joined, c.New, f.Now()), joined...); err != nil {
		return err
	}
	if c.Old == nil || len(c.New.Unconfirmed) <= len(c.Old.Unconfirmed) {
		return nil
	}
	return f.Notices.Tell(c.Tx, notice(notify.Unconfirmed, c.New, f.Now()), slices.DeleteFunc(f.projects.Keepers(c.New), func(id string) bool { return !c.New.Has(id) })...)
}

// regroup has open decisions go to those who can now make them. Votes need no such care: they are counted as of each moment.
func (f feature) regroup(c config.Change[project.Project]) error {
	if c.Old == nil || c.New == nil || c.New.SameReaders(c.Old) {
		return nil
	}
	return f.Timers.Set(c.Tx, regroupedTimer, c.New.ID, f.Now())
}
