package access

import (
	"slices"

	"deskhand/app/core/authority"
	"deskhand/app/core/employee"
	"deskhand/app/core/site"
)

// Seats are the places where a member is named, which give a say beyond their role's. Private employees are left out:
// whatever rested on this would tell of them.
type Seats struct {
	Manages      []string `json:"manages" doc:"Ids of the teams' employees whose manager they are"`
	Approves     []string `json:"approves" doc:"Ids of the teams' employees whose rules name them as approver"`
	Maintains    []string `json:"maintains" doc:"Ids of the teams whose maintainer they are"`
	Administers  []string `json:"administers" doc:"Ids of the workspaces whose admin they are"`
	SiteApprover bool     `json:"site_approver"`
}

// Any reports whether there is a seat.
func (s Seats) Any() bool {
	return s.SiteApprover || len(s.Manages)+len(s.Approves)+len(s.Maintains)+len(s.Administers) > 0
}

func names(e *employee.Employee, approver string) bool {
	return slices.ContainsFunc(e.Rules, func(rule authority.Rule) bool { return rule.Approver == approver })
}

// ApprovesPrivately reports whether a private employee's rule names a member. It is for refusing, and never to be shown.
func (c Checker) ApprovesPrivately(member string) bool {
	return len(c.Employees.Where(func(e *employee.Employee) bool { return e.Exists() && e.Access == employee.Private && names(e, member) })) > 0
}

// Seats finds a member's, whether they are active or not.
func (c Checker) Seats(member string, settings *site.Site) Seats {
	s := Seats{SiteApprover: slices.Contains(settings.Approvers, member)}
	for _, e := range c.Employees.All() {
		if e.Deleted || e.Access == employee.Private {
			continue
		}
		if e.Manager == member {
			s.Manages = append(s.Manages, e.ID)
		}
		if names(e, member) {
			s.Approves = append(s.Approves, e.ID)
		}
	}
	for _, t := range c.Directory.Teams.All() {
		if t.MaintainedBy(member) {
			s.Maintains = append(s.Maintains, t.ID)
		}
	}
	for _, w := range c.Directory.Workspaces.All() {
		if w.AdministeredBy(member) {
			s.Administers = append(s.Administers, w.ID)
		}
	}
	return s
}
