package people

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// Newcomer is what it takes to add a member.
type Newcomer struct {
	Email    string `json:"email" minLength:"3" maxLength:"255"`
	Name     string `json:"name,omitempty" maxLength:"200"`
	Password string `json:"password" minLength:"8" maxLength:"71"`
}

// Adding returns the edit that creates a member.
func Adding(actor string, n Newcomer, role Role) (config.Edit[Member], error) {
	setPassword, err := SettingPassword(n.Password)
	return config.Edit[Member]{
		Actor: actor, Key: NormalEmail(n.Email), Create: true, Record: setPassword,
		Apply: func(m *Member) error {
			if m.ID != "" {
				return fault.Invalid("email", "already belongs to a member")
			}
			*m = Member{Name: n.Name, Role: role, Active: true}
			return nil
		},
	}, err
}

func (d *Directory) memberDefaults(m *Member) {
	m.Email = NormalEmail(m.Email)
	local, _, _ := strings.Cut(m.Email, "@")
	m.Name = cmp.Or(strings.TrimSpace(m.Name), local)
	m.Role, m.Roles = cmp.Or(m.Role, Ordinary), d.Roles.IDs(m.Roles)
}

func memberSummary(m *Member) string {
	return fmt.Sprintf("role=%s custom_roles=%v active=%t deputy=%s", m.Role, m.Roles, m.Active, m.Deputy)
}

func (d *Directory) checkMember(c config.Change[Member]) error {
	if c.New == nil {
		return fault.Forbidden("History names this member, so deactivate them instead of deleting them.")
	}
	if err := d.checkAbsence(c.New); err != nil {
		return err
	}
	if !IsSystem(c.Actor) {
		if err := d.checkRights(d.Members.ByID(c.Actor), c); err != nil {
			return err
		}
	}
	if c.Old.Present() && !c.New.Active {
		c.Record.RefreshTokenKey() // ends their sign-ins for good
	}
	if c.Old.Is(Owner) && !c.New.Is(Owner) {
		return checkOtherOwners(c.Tx, c.Old)
	}
	return nil
}

// checkOtherOwners keeps an owner who can get in whatever a directory or a provider does.
func checkOtherOwners(tx *store.Tx, going *Member) error {
	passwords, err := store.All(tx, store.Column[bool], `SELECT `+withPassword+` FROM users WHERE role = 'owner' AND active AND id != ?`, going.ID)
	switch {
	case err != nil || slices.Contains(passwords, true):
		return err
	case len(passwords) == 0:
		return fault.Conflict("This is the only owner. Make someone else an owner first.")
	}
	return fault.Conflict("No other owner has a password yet. Give one of them a reset link, and wait until they have used it.")
}

func (d *Directory) checkAbsence(m *Member) error {
	if deputy := d.Find(m.Deputy); deputy != nil {
		m.Deputy = deputy.ID
	}
	if m.Deputy != "" && (m.Deputy == m.ID || d.Members.ByID(m.Deputy) == nil) {
		return fault.Invalid("deputy", "must be another member")
	}
	if _, err := time.Parse(time.DateOnly, m.AwayUntil); m.AwayUntil != "" && err != nil {
		return fault.Invalid("away_until", "expected a date such as 2027-01-31")
	}
	return nil
}

// checkRights keeps anyone from granting more than they hold, and from acting as another person.
func (d *Directory) checkRights(actor *Member, c config.Change[Member]) error {
	old, next := cmp.Or(c.Old, &Member{}), c.New
	own := actor != nil && actor.ID == old.ID
	switch {
	case c.Old != nil && !own && c.Record.GetString(core.FieldNamePassword) != "":
		return fault.Forbidden("Only a member can change their own password.")
	case !own && !old.SameAbsence(next) && !actor.Administers():
		return fault.Forbidden("A deputy decides in a member's place, so only that member or an admin sets the deputy and the days away.")
	case !own && old.Deputy != next.Deputy && next.Deputy == c.Actor:
		return fault.Forbidden("You cannot make yourself someone's deputy.")
	case next.Origin != old.Origin && (next.Origin != "" || !actor.Is(Owner)):
		return fault.Forbidden("A directory takes a member in by itself, and only an owner makes one local again.")
	case c.ByKey && c.Old != nil && (next.Origin != old.Origin || next.Email != old.Email):
		return ErrInPerson
	case own && old.Role == next.Role && slices.Equal(old.Roles, next.Roles) && old.Active == next.Active:
		return nil
	case !d.MayManage(actor, next) || !d.MayManage(actor, old):
		return fault.Forbidden("You can give or take only rights that you hold yourself, and only if you manage people.")
	case c.ByKey && (d.ManagesPeople(old) || d.ManagesPeople(next)):
		return ErrPeopleInPerson
	}
	return nil
}
