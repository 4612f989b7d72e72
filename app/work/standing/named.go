package standing

import (
	"slices"

	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// Audience is who is told of one event.
type Audience struct {
	Members []string `json:"members" required:"false" maxItems:"200" doc:"Ids or e-mail addresses"`
	Teams   []string `json:"teams" required:"false" maxItems:"200" doc:"Ids or slugs"`
}

// Audiences has one for each event. Whoever is in any sees the runs, and may answer their waits.
type Audiences struct {
	Started   Audience `json:"started" required:"false"`
	Completed Audience `json:"completed" required:"false"`
	Attention Audience `json:"needs_attention" required:"false"`
	Failed    Audience `json:"failed" required:"false"`
}

func (a *Audiences) each() []*Audience {
	return []*Audience{&a.Started, &a.Completed, &a.Attention, &a.Failed}
}

func (a *Audiences) all() (all Audience) {
	for _, audience := range a.each() {
		all.Members, all.Teams = append(all.Members, audience.Members...), append(all.Teams, audience.Teams...)
	}
	return all
}

func (f *feature) resolve(a *Audiences) {
	d := f.Access.Directory
	for _, audience := range a.each() {
		for i, name := range audience.Members {
			audience.Members[i] = people.NormalEmail(name)
		}
		audience.Members, audience.Teams = d.Members.IDs(audience.Members), d.Teams.IDs(audience.Teams)
	}
}

// checkNamed looks only at who is newly named: those who were may have left since.
func (f *feature) checkNamed(present, t *Task) error {
	f.resolve(&t.Notify)
	var before Audience
	if present != nil {
		before = present.Notify.all()
	}
	named := t.Notify.all()
	if f.isPrivate(t.Employee) && (len(named.Teams) > 0 || slices.ContainsFunc(named.Members, func(id string) bool { return id != t.Owner })) {
		return fault.Invalid("notify", "a private employee's runs are yours alone, so it can tell only you")
	}
	for _, id := range named.Members {
		if !slices.Contains(before.Members, id) && !f.member(id).Present() {
			return fault.Invalid("notify", "%.80q is not an active member", id)
		}
	}
	for _, id := range named.Teams {
		if !slices.Contains(before.Teams, id) && f.Access.Directory.Teams.ByID(id) == nil {
			return fault.Invalid("notify", "%.80q is not a team", id)
		}
	}
	return nil
}

func (f *feature) membersOf(a Audience) []string {
	ids := slices.Clone(a.Members)
	for _, id := range a.Teams {
		if team := f.Access.Directory.Teams.ByID(id); team != nil {
			ids = slices.Concat(ids, team.Maintainers, team.Developers, team.Members)
		}
	}
	return ids
}

func (f *feature) names(t *Task, m *people.Member) bool {
	return t != nil && slices.ContainsFunc(t.Notify.each(), func(a *Audience) bool {
		return slices.Contains(a.Members, m.ID) || slices.ContainsFunc(a.Teams, func(team string) bool { return f.Access.Directory.InTeam(m, team) })
	})
}

// Names implements access.Naming.
func (f *feature) Names(standing string, m *people.Member) bool {
	return f.names(f.standing.ByID(standing), m)
}

// NamedOn implements access.Naming.
func (f *feature) NamedOn(m *people.Member) (ids []string) {
	if f.Access.Directory.Holds(m, people.See) {
		return nil
	}
	for _, t := range f.standing.Where(func(t *Task) bool { return f.names(t, m) }) {
		if !f.may(m, people.See, t) {
			ids = append(ids, t.ID)
		}
	}
	return ids
}

// Named implements access.Naming.
func (f *feature) Named(standing string) (told, others []string) {
	t := f.standing.ByID(standing)
	if t == nil {
		return nil, nil
	}
	told = f.membersOf(t.Notify.Attention)
	return told, slices.DeleteFunc(f.membersOf(t.Notify.all()), func(id string) bool { return slices.Contains(told, id) })
}
