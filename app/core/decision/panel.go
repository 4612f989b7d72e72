package decision

import (
	"maps"
	"slices"
	"time"

	"deskhand/app/core/task"
)

// Panel is who can decide, as of now.
type Panel struct {
	// Valid are the votes already cast that still count.
	Valid []task.Vote
	// Complete is set when those are enough.
	Complete bool
	// Short is set when too few people qualify.
	Short bool
	// Outsiders would qualify if the task were shared with them.
	Outsiders []string

	// seats maps each member with a say to the approvers whose say they have: themselves, then those they stand in for.
	seats    map[string][]string
	required []string
	needed   int
}

// Panel works out who can decide. The approver is the rule's, else the requester or, for a run, whoever started it,
// is named on its standing task or looks after the employee. Work that was taken in is for the last alone.
// Where that leaves too few, or after escalation, the manager and the team's maintainers join, and then the site's approvers.
func (in *Inbox) Panel(t *task.Task, d *Decision) Panel {
	p := Panel{seats: map[string][]string{}, needed: d.Needed}
	tiers, allowed := in.narrowToKeepers(d, &p, in.tiers(t, d))
	qualified := func(id string) bool {
		// A rule that names an approver does not want the requester to approve their own work, even as a maintainer.
		displaced := id == t.Requester && len(d.Named) > 0 && !slices.Contains(d.Named, id)
		return in.Access.Directory.Members.ByID(id).Present() && !slices.Contains(d.Barred, id) && !displaced && allowed(id)
	}
	reads := func(id string) bool { return in.Access.Involves(in.Access.Directory.Members.ByID(id), &t.Scope) }

	var approvers []string
	for rank, tier := range tiers {
		if len(approvers) >= p.needed && !d.Escalated {
			break
		}
		for _, id := range tier() {
			// A rule is not dropped silently: its approver keeps the seat even while unable to fill it, unless they are the requester.
			named := rank == 0 && len(d.Named) > 0 && (id != t.Requester || qualified(id))
			if !named && !qualified(id) || slices.Contains(approvers, id) || slices.Contains(p.Outsiders, id) {
				continue
			}
			if named && !d.Escalated {
				p.required = append(p.required, id)
			}
			if qualified(id) && reads(id) {
				p.seats[id] = []string{id}
			} else if qualified(id) && in.Access.Admits(id, &t.Scope) {
				p.Outsiders = append(p.Outsiders, id)
			}
			if named || reads(id) {
				approvers = append(approvers, id)
			}
		}
	}
	today := in.Now().In(in.Site.Only().Location()).Format(time.DateOnly)
	for _, id := range approvers {
		if m := in.Access.Directory.Members.ByID(id); m.AwayUntil >= today && qualified(id) && qualified(m.Deputy) && reads(m.Deputy) {
			p.seats[m.Deputy] = append(p.seats[m.Deputy], id)
		}
	}
	for _, vote := range d.Votes {
		if slices.Contains(p.open(vote.Member), vote.Seat) {
			p.Valid = append(p.Valid, vote)
		}
	}
	p.Complete = len(p.Valid) >= p.needed
	p.Short = !p.Complete && !p.canComplete()
	return p
}

func (in *Inbox) tiers(t *task.Task, d *Decision) []func() []string {
	if only := in.kinds[d.Kind].Approvers; only != nil {
		return []func() []string{only}
	}
	return []func() []string{
		func() []string {
			switch {
			case len(d.Named) > 0:
				return d.Named
			case t.Intake != nil:
				return in.managers(t)
			case t.Run != nil && (d.Needed > 1 || len(d.Barred) > 0):
				return in.managers(t) // an author does not choose their own four eyes
			case t.Run != nil:
				told, others := in.Access.Standing.Named(t.Run.Standing)
				return slices.Concat(told, others, []string{t.Run.Starter}, in.managers(t))
			}
			return []string{t.Requester}
		},
		func() []string { return in.managers(t) },
		func() []string {
			if listed := in.Site.Only().Approvers; len(listed) > 0 {
				return listed
			}
			return in.Access.Directory.Admins()
		},
	}
}

func (in *Inbox) managers(t *task.Task) []string {
	e := in.Access.Employees.ByID(t.FirstEmployee())
	if team := in.Access.Directory.Teams.ByID(e.Team); team != nil {
		return append([]string{e.Manager}, team.Maintainers...)
	}
	return []string{e.Manager}
}

// quiet lists those who may answer a run's wait only for being named for another event, and so are not told of it.
func (in *Inbox) quiet(t *task.Task, d *Decision) []string {
	if t.Run == nil || d.Escalated {
		return nil
	}
	_, others := in.Access.Standing.Named(t.Run.Standing)
	asked := slices.Concat(d.Named, in.managers(t), []string{t.Run.Starter})
	return slices.DeleteFunc(others, func(id string) bool { return slices.Contains(asked, id) })
}

// open lists the seats that a member could still fill, a named approver's first.
func (p *Panel) open(member string) (seats []string) {
	taken := func(seat string) bool {
		return slices.ContainsFunc(p.Valid, func(v task.Vote) bool { return v.Seat == seat || v.Member == member })
	}
	missing := slices.DeleteFunc(slices.Clone(p.required), taken)
	for _, seat := range p.seats[member] {
		if slices.Contains(missing, seat) {
			seats = slices.Insert(seats, 0, seat)
		} else if !taken(seat) && len(p.Valid)+len(missing) < p.needed {
			seats = append(seats, seat)
		}
	}
	return seats
}

// canComplete lets everyone who can vote do so, and sees whether that is enough.
func (p Panel) canComplete() bool {
	p.Valid = slices.Clone(p.Valid)
	for _, member := range slices.Sorted(maps.Keys(p.seats)) {
		if seats := p.open(member); len(seats) > 0 {
			p.Valid = append(p.Valid, task.Vote{Member: member, Seat: seats[0]})
		}
	}
	return len(p.Valid) >= p.needed
}

// HasSay reports whether a member may reject or otherwise settle the decision.
func (p *Panel) HasSay(member string) bool { return len(p.seats[member]) > 0 }

// CanVote reports whether a member's approval is still wanted.
func (p *Panel) CanVote(member string) bool { return len(p.open(member)) > 0 }

// Voters lists the members whose approval is still wanted.
func (p *Panel) Voters() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.seats)), func(member string) bool { return !p.CanVote(member) })
}

// onlyFor is the requester when the first tier settles the decision, and empty otherwise.
func onlyFor(t *task.Task, d *Decision) string {
	if t.Run != nil || t.Intake != nil || d.Needed > 1 || len(d.Barred) > 0 || len(d.Named) > 0 || d.Escalated {
		return ""
	}
	if d.Effect != nil && d.Effect.Kept != "" {
		return ""
	}
	return t.Requester
}

// standsFor lists the values of onlyFor under which a member may have a say: nobody in particular,
// themselves, those whose deputy they are, and leavers and the unconfirmed, whose decisions pass to the next tier.
func (in *Inbox) standsFor(member string) []string {
	ids := append(in.Access.Projects.AllUnconfirmed(), "", member)
	for _, other := range in.Access.Directory.Members.All() {
		if other.Deputy == member || !other.Active {
			ids = append(ids, other.ID)
		}
	}
	return ids
}
