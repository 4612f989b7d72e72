package signin

import (
	"slices"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
)

// mayTakeOver reports whether actor would gain nothing by signing in as m that they could not give out themselves.
// That includes the say of whoever has m as their deputy.
func (s *SignIns) mayTakeOver(actor, m *people.Member) bool {
	beyond := func(away *people.Member) bool {
		return away.Deputy == m.ID && away.Active && !actor.Administers() && !s.outranks(actor, away)
	}
	return s.outranks(actor, m) && !slices.ContainsFunc(s.Directory.Members.All(), beyond)
}

// outranks reports whether actor holds m's rights, and could fill each of m's seats.
func (s *SignIns) outranks(actor, m *people.Member) bool {
	seats := s.Seats(m.ID, s.Site.Only())
	return s.Directory.MayManage(actor, m) && (!seats.SiteApprover || actor.Administers()) &&
		(!seats.Any() && !s.ApprovesPrivately(m.ID) || s.Directory.Holds(actor, people.OverEmployees...))
}

var errHoldsMore = fault.Forbidden("This person has a right, or a say in approvals, that you cannot give. Ask an admin or an owner to do this.")

// managed returns another member, whose way in actor may change.
func (s *SignIns) managed(actor *people.Member, id string) (*people.Member, error) {
	switch m := s.Directory.Members.ByID(id); {
	case m == nil:
		return nil, fault.NotFound("member")
	case m.ID == actor.ID:
		return nil, fault.Forbidden("Change your own password and second factor in your profile.")
	case !s.mayTakeOver(actor, m):
		return nil, errHoldsMore
	default:
		return m, nil
	}
}

// oversees reports whether actor may see how m signs in, and revoke m's keys.
func (s *SignIns) oversees(actor, m *people.Member) bool {
	return m != nil && (actor.ID == m.ID || actor.Administers() || s.Directory.MayManage(actor, m))
}

// readdressable says why actor may not change m's address. A provider lets in whoever has the address, so this is as much as a reset.
// An owner can change their own, since there may be nobody else who could.
func (s *SignIns) readdressable(actor, m *people.Member) error {
	switch {
	case m.Origin != "":
		return fault.Conflict("This member's address is kept by the company directory. Change it there.")
	case actor.ID == m.ID && !actor.Is(people.Owner):
		return fault.Forbidden("Someone else who manages people must change your address.")
	case !s.mayTakeOver(actor, m):
		return errHoldsMore
	}
	return nil
}

// vetAddress sees every new address, from the dashboard too. PocketBase ends the member's sign-ins when it stores one.
func (s *SignIns) vetAddress(c config.Change[people.Member]) error {
	if c.Old == nil || c.Old.Email == c.New.Email || people.IsSystem(c.Actor) {
		return nil
	}
	if err := s.readdressable(s.Directory.Members.ByID(c.Actor), c.Old); err != nil {
		return err
	}
	if s.Directory.Members.ByKey(c.New.Email) != nil {
		return fault.Invalid("email", "already belongs to a member")
	}
	return nil
}

// followOthersEdit warns a member of a person's edit that could let someone act in their name.
func (s *SignIns) followOthersEdit(c config.Change[people.Member]) error {
	if c.Old == nil || people.IsSystem(c.Actor) {
		return nil
	}
	if c.Old.Email != c.New.Email {
		if err := s.warn(c.Tx, notify.AddressChanged, c.New.ID); err != nil {
			return err
		}
	}
	if c.Old.Email != c.New.Email && c.Actor != c.New.ID {
		if err := s.Projects.Unconfirm(c.Tx, c.New.ID); err != nil {
			return err
		}
	}
	if c.Actor == c.New.ID || c.Old.SameAbsence(c.New) {
		return nil
	}
	return s.warn(c.Tx, notify.DeputyChanged, c.New.ID)
}
