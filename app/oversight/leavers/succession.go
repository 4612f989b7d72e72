package leavers

import (
	"slices"

	"deskhand/app/core/access"
	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
)

// succession moves to one member those of another's seats that they can fill. The rest stay, for someone else.
type succession struct {
	feature
	admin, from, to *people.Member
}

// move commits the seats in teams and workspaces first, since they decide what the successor can read and manage.
func (s succession) move(held Holdings) error {
	told := false
	for _, step := range []func(*store.Tx, access.Seats) (bool, error){s.movePlaces, s.moveBelongings, s.moveSay} {
		err := s.DB.Transact(s.DB.App(), func(tx *store.Tx) error {
			if moved, err := step(tx, held.Seats); err != nil || !moved || told {
				return err
			}
			told = true
			return s.Notices.Tell(tx, notify.Notice{Kind: notify.HandedOver, At: s.Now()}, s.to.ID)
		})
		if err != nil {
			return err
		}
	}
	if (held.Any() || len(held.Belongings) > 0) && !told {
		return fault.Invalid("to", "can take none of this over; add them to the teams concerned first")
	}
	return nil
}

func (s succession) moveBelongings(tx *store.Tx, _ access.Seats) (bool, error) {
	return s.belongings.move(tx, s.admin, s.from, s.to)
}

func (s succession) replaceIn(ids []string) []string {
	return append(slices.DeleteFunc(ids, func(id string) bool { return id == s.from.ID || id == s.to.ID }), s.to.ID)
}

func (s succession) movePlaces(tx *store.Tx, held access.Seats) (moved bool, err error) {
	d := s.Access.Directory
	for _, t := range d.Teams.All() {
		if err == nil && slices.Contains(held.Maintains, t.ID) && (t.Has(s.to.ID) || d.Holds(s.to, people.OverEmployees...)) {
			moved = true
			_, err = d.Teams.SaveIn(tx, config.Edit[people.Team]{Actor: s.admin.ID, Key: t.Slug, Apply: func(t *people.Team) error {
				t.Place(s.from.ID, "member")
				t.Place(s.to.ID, "maintainer")
				return nil
			}})
		}
	}
	for _, w := range d.Workspaces.All() {
		if err == nil && slices.Contains(held.Administers, w.ID) && d.Belongs(s.to, w) {
			moved = true
			_, err = d.Workspaces.SaveIn(tx, config.Edit[people.Workspace]{Actor: s.admin.ID, Key: w.Slug, Apply: func(w *people.Workspace) error {
				w.Admins = s.replaceIn(w.Admins)
				return nil
			}})
		}
	}
	return moved, err
}

// moveSay gives an approver's seat only to someone who reads the tasks that it decides on.
func (s succession) moveSay(tx *store.Tx, held access.Seats) (moved bool, err error) {
	readsAll := true
	for _, e := range s.employees(employee.Team) {
		reads := s.Access.May(s.to, people.See, e)
		readsAll = readsAll && reads
		manages := slices.Contains(held.Manages, e.ID) && s.Access.Employees.CanManage(s.to.ID, e)
		approves := slices.Contains(held.Approves, e.ID) && reads
		if err != nil || !manages && !approves {
			continue
		}
		moved = true
		_, err = s.Access.Employees.SaveIn(tx, config.Edit[employee.Employee]{Actor: s.admin.ID, Key: e.Slug, Apply: func(e *employee.Employee) error {
			if manages {
				e.Manager = s.to.ID
			}
			for i := range e.Rules {
				if approves && e.Rules[i].Approver == s.from.ID {
					e.Rules[i].Approver = s.to.ID
				}
			}
			return nil
		}})
	}
	if err != nil || !held.SiteApprover || !readsAll {
		return moved, err
	}
	_, err = s.Site.SaveIn(tx, config.Edit[site.Site]{Actor: s.admin.ID, Apply: func(settings *site.Site) error {
		settings.Approvers = s.replaceIn(settings.Approvers)
		return nil
	}})
	return true, err
}
