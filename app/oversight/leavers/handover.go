package leavers

import (
	"context"
	"slices"

	"deskhand/app/core/api"
	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
)

// Holdings is what still rests on a member.
type Holdings struct {
	Manages      []string `json:"manages" doc:"Ids of the teams' employees whose manager they are"`
	Approves     []string `json:"approves" doc:"Ids of the teams' employees whose rules name them as approver"`
	SiteApprover bool     `json:"site_approver"`
	Private      int      `json:"private_employees" doc:"How many they have. Told only once they are inactive"`
}

// Handover says what becomes of a member's holdings.
type Handover struct {
	To     string `json:"to,omitempty" doc:"The successor's id or e-mail address. They take over the employees that they can manage"`
	Retire bool   `json:"retire_private,omitzero" doc:"Delete an inactive member's private employees, unread"`
}

// ByMember is the input of a route about one member.
type ByMember struct {
	ID string `path:"id"`
}

func (f feature) registerHandover(a *api.API) {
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

func (f feature) holdings(member string) (h Holdings, _ error) {
	m := f.Access.Directory.Members.ByID(member)
	if m == nil {
		return h, fault.NotFound("member")
	}
	h.SiteApprover = slices.Contains(f.Site.Only().Approvers, m.ID)
	for _, e := range f.employees(employee.Team) {
		if e.Manager == m.ID {
			h.Manages = append(h.Manages, e.ID)
		}
		if slices.ContainsFunc(e.Rules, func(rule authority.Rule) bool { return rule.Approver == m.ID }) {
			h.Approves = append(h.Approves, e.ID)
		}
	}
	h.Private = len(f.retirable(m))
	return h, nil
}

func (f feature) employees(access string) []*employee.Employee {
	return slices.DeleteFunc(f.Access.Employees.All(), func(e *employee.Employee) bool { return e.Deleted || e.Access != access })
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
	return f.DB.Transact(f.DB.App(), func(tx *store.Tx) error {
		if successor != nil {
			if err := f.move(tx, admin.ID, member, successor.ID, held); err != nil {
				return err
			}
		}
		for _, e := range f.retirable(leaver) {
			if !h.Retire {
				break
			}
			retire := func(e *employee.Employee) error { e.Deleted = true; return nil }
			if _, err := f.Access.Employees.SaveIn(tx, config.Edit[employee.Employee]{Actor: admin.ID, Key: e.Slug, Apply: retire}); err != nil {
				return err
			}
		}
		return nil
	})
}

func (f feature) move(tx *store.Tx, admin, from, to string, held Holdings) error {
	moved := held.SiteApprover
	if held.SiteApprover {
		_, err := f.Site.SaveIn(tx, config.Edit[site.Site]{Actor: admin, Apply: func(s *site.Site) error {
			s.Approvers = append(slices.DeleteFunc(s.Approvers, func(id string) bool { return id == from || id == to }), to)
			return nil
		}})
		if err != nil {
			return err
		}
	}
	for _, e := range f.employees(employee.Team) {
		manages := slices.Contains(held.Manages, e.ID) && f.Access.Employees.CanManage(to, e)
		if !manages && !slices.Contains(held.Approves, e.ID) {
			continue
		}
		moved = true
		_, err := f.Access.Employees.SaveIn(tx, config.Edit[employee.Employee]{Actor: admin, Key: e.Slug, Apply: func(e *employee.Employee) error {
			if manages {
				e.Manager = to
			}
			for i := range e.Rules {
				if e.Rules[i].Approver == from {
					e.Rules[i].Approver = to
				}
			}
			return nil
		}})
		if err != nil {
			return err
		}
	}
	switch {
	case moved:
		return f.Notices.Tell(tx, notify.Notice{Kind: notify.HandedOver, At: f.Now()}, to)
	case len(held.Manages) > 0:
		return fault.Invalid("to", "can manage none of these employees; add them to the employees' teams first")
	}
	return nil
}
