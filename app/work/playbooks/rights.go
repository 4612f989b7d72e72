package playbooks

import (
	"cmp"
	"errors"
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

func (f feature) member(id string) *people.Member { return f.Access.Directory.Members.ByID(id) }
func (f feature) team(id string) *people.Team     { return f.Access.Directory.Teams.ByID(id) }

// sees is for a team's playbooks and their runs.
func (f feature) sees(m *people.Member, team string) bool {
	return f.Items.Works(m, team) || f.Access.Directory.Holds(m, people.See)
}

// manages is for reassigning steps and cancelling runs.
func (f feature) manages(m *people.Member, team string) bool {
	return m.Present() && f.team(team).MaintainedBy(m.ID) || f.Access.Directory.Holds(m, people.Change)
}

func (f feature) edits(m *people.Member, team string) bool {
	t := f.team(team)
	return f.manages(m, team) || m.Present() && t != nil && slices.Contains(t.Developers, m.ID)
}

func (f feature) cancels(m *people.Member, r *run) bool {
	return f.manages(m, r.Team) || m.ID == r.Opener && f.Items.Works(m, r.Team)
}

// seenTeams is sees for a query: whether a member sees every team's, and else the ids of the teams.
func (f feature) seenTeams(m *people.Member) (all bool, teams store.JSON) {
	ids := []string{}
	for _, team := range f.Access.Directory.Teams.Where(func(t *people.Team) bool { return t.Has(m.ID) }) {
		ids = append(ids, team.ID)
	}
	return f.Access.Directory.Holds(m, people.See) || f.Access.Directory.Holds(m, people.Change), store.JSON{To: ids}
}

// guests are those who own or have one of a run's steps. They see its board, whatever their team.
func guests(r *run, items stepItems) (ids []string) {
	for i := range r.steps {
		if kind, id := splitOwner(r.steps[i].Owner); kind == ownerPerson {
			ids = append(ids, id)
		}
		if it := items[r.steps[i].Item]; it != nil && it.Assignee != "" && it.Team == r.Team {
			ids = append(ids, it.Assignee)
		}
	}
	return ids
}

func (f feature) teamAudience(id string, others ...string) []string {
	if team := f.team(id); team != nil {
		others = slices.Concat(others, team.Maintainers, team.Developers, team.Members)
	}
	audience := []string{string(people.See)}
	for _, member := range others {
		audience = append(audience, people.Principal(member))
	}
	return audience
}

func (f feature) seenBook(q store.Querier, m *people.Member, name string) (*book, error) {
	b, err := bookNamed(q, name)
	if b == nil || !f.sees(m, b.Team) {
		return nil, cmp.Or(err, fault.NotFound(noun))
	}
	return b, nil
}

var errNoRun = fault.NotFound("run")

func (f feature) seenRun(q store.Querier, m *people.Member, id any) (*run, stepItems, error) {
	r, err := loadRun(q, id)
	if r == nil {
		return nil, nil, cmp.Or(err, errNoRun)
	}
	items, err := itemsOf(q, r)
	if err != nil || !f.sees(m, r.Team) && !slices.Contains(guests(r, items), m.ID) {
		return nil, nil, cmp.Or(err, errNoRun)
	}
	return r, items, nil
}

// titleFor names a run in a notice.
func (f feature) titleFor(m *people.Member, id string) (string, error) {
	r, _, err := f.seenRun(f.DB, m, id)
	switch {
	case err == nil:
		return r.Title, nil
	case errors.Is(err, errNoRun):
		return "", nil
	}
	return "", err
}

func keepTeam(c config.Change[people.Team]) error {
	if c.New != nil {
		return nil
	}
	used, err := store.Value[bool](c.Tx, `SELECT 1 FROM playbooks WHERE team = ?1 AND NOT archived
		UNION ALL SELECT 1 FROM playbook_runs WHERE team = ?1 AND status = 'open' LIMIT 1`, c.Old.ID)
	if used {
		return fault.Conflict("This team has playbooks. Archive them, and end their runs, first.")
	}
	return err
}
