package leavers

import (
	"context"
	"slices"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Holdings is what still rests on a member.
type Holdings struct {
	access.Seats
	Private    int            `json:"private_employees" doc:"How many they have. Told only once they are inactive"`
	Belongings map[string]int `json:"belongings" doc:"How many things of each sort are in their name, such as standing_tasks"`
}

// Handover says what becomes of a member's holdings.
type Handover struct {
	To     string `json:"to,omitempty" doc:"The successor's id or e-mail address. They take the seats that they can fill"`
	Retire bool   `json:"retire_private,omitzero" doc:"Delete an inactive member's private employees, unread"`
}

// ByMember is the input of a route about one member.
type ByMember struct {
	ID string `path:"id"`
}

func (f feature) registerHandover(a *api.API) {
	api.Handle(a, api.Route{Pattern: "GET /api/leavers", Summary: "List the ids of the inactive members on whom something still rests", Right: people.Configure},
		func(_ context.Context, _ *people.Member, in *api.Names) (*api.Body[api.Page[string]], error) {
			var ids []string
			for _, m := range f.Access.Directory.Members.All() {
				if f.owes(m) {
					ids = append(ids, m.ID)
				}
			}
			slices.Sort(ids)
			return api.Answer(api.PageByName(ids, in, func(id string) string { return id }), nil)
		})
	api.Handle(a, api.Route{Pattern: "GET /api/members/{id}/handover", Summary: "Tell what rests on a member", Right: people.Configure},
		func(_ context.Context, _ *people.Member, in *ByMember) (*api.Body[Holdings], error) {
			return api.Answer(f.holdings(in.ID))
		})
	api.Handle(a, api.Route{Pattern: "POST /api/members/{id}/handover", Summary: "Hand over what rests on a member, and tell what is left", Right: people.Configure},
		func(_ context.Context, m *people.Member, in *struct {
			ByMember
			Body Handover
		}) (*api.Body[Holdings], error) {
			if err := f.handOver(m, in.ID, in.Body); err != nil {
				return nil, err
			}
			return api.Answer(f.holdings(in.ID))
		})
}

func (f feature) holdings(member string) (Holdings, error) {
	m := f.Access.Directory.Members.ByID(member)
	if m == nil {
		return Holdings{}, fault.NotFound("member")
	}
	return f.holdingsOf(m), nil
}

func (f feature) holdingsOf(m *people.Member) Holdings {
	return Holdings{Seats: f.Access.Seats(m.ID, f.Site.Only()), Private: len(f.retirable(m)), Belongings: f.belongings.count(m.ID)}
}

// owes reports whether a member has left, and something still rests on them.
func (f feature) owes(m *people.Member) bool {
	if m.Active {
		return false
	}
	held := f.holdingsOf(m)
	return held.Any() || held.Private > 0 || len(held.Belongings) > 0
}

func (f feature) employees(kind string) []*employee.Employee {
	return slices.DeleteFunc(f.Access.Employees.All(), func(e *employee.Employee) bool { return e.Deleted || e.Access != kind })
}

func (f feature) retirable(m *people.Member) []*employee.Employee {
	return slices.DeleteFunc(f.employees(employee.Private), func(e *employee.Employee) bool { return m.Active || e.Manager != m.ID })
}

func (f feature) handOver(admin *people.Member, member string, h Handover) error {
	held, err := f.holdings(member)
	if err != nil {
		return err
	}
	leaver, successor := f.Access.Directory.Members.ByID(member), f.Access.Directory.Find(h.To)
	switch {
	case h.To == "" && !h.Retire:
		return fault.Invalid("to", "name a successor, or retire the private employees")
	case h.To != "" && (!successor.Present() || successor.ID == member):
		return fault.Invalid("to", "must be another active member")
	case h.Retire && leaver.Active:
		return fault.Invalid("retire_private", "only an inactive member's private employees can be retired")
	}
	if successor != nil {
		if err := (succession{f, admin, leaver, successor}).move(held); err != nil {
			return err
		}
	}
	if !h.Retire {
		return nil
	}
	return f.DB.Transact(f.DB.App(), func(tx *store.Tx) error {
		for _, e := range f.retirable(leaver) {
			retire := func(e *employee.Employee) error { e.Deleted = true; return nil }
			if _, err := f.Access.Employees.SaveIn(tx, config.Edit[employee.Employee]{Actor: admin.ID, Key: e.Slug, Apply: retire}); err != nil {
				return err
			}
		}
		return nil
	})
}
