package people

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pocketbase/pocketbase/core"
	"golang.org/x/crypto/bcrypt"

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

// SettingPassword does the slow hashing of a password, outside any transaction, and returns what puts it in a record.
func SettingPassword(password string) (func(*core.Record), error) {
	hash, err := bcrypt.GenerateFromPassword([]byte(password), bcrypt.DefaultCost)
	if err != nil {
		return nil, fault.Invalid("password", "can be at most 72 bytes long")
	}
	return func(record *core.Record) {
		record.SetRaw(core.FieldNamePassword, &core.PasswordFieldValue{Hash: string(hash), Plain: password})
		record.RefreshTokenKey()
	}, nil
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
		owners, err := store.Value[int](c.Tx, `SELECT count(*) FROM users WHERE role = 'owner' AND active`)
		if err != nil || owners == 1 {
			return cmp.Or(err, fault.Conflict("This is the only owner. Make someone else an owner first."))
		}
	}
	return nil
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
	own := c.Old != nil && actor != nil && actor.ID == c.Old.ID
	if c.Old != nil && !own && (c.Old.Email != c.New.Email || c.Record.GetString(core.FieldNamePassword) != "") {
		return fault.Forbidden("Only a member can change their own password or e-mail address.")
	}
	if c.Old != nil && !own && c.Old.Deputy != c.New.Deputy && c.New.Deputy == c.Actor {
		return fault.Forbidden("You cannot make yourself someone's deputy.")
	}
	if c.New.Origin != cmp.Or(c.Old, &Member{}).Origin && (c.New.Origin != "" || !actor.Is(Owner)) {
		return fault.Forbidden("A directory takes a member in by itself, and only an owner makes one local again.")
	}
	if own && c.Old.Role == c.New.Role && slices.Equal(c.Old.Roles, c.New.Roles) && c.Old.Active == c.New.Active {
		return nil
	}
	if !d.MayManage(actor, c.New) || c.Old != nil && !d.MayManage(actor, c.Old) {
		return fault.Forbidden("You can give or take only rights that you hold yourself, and only if you manage people.")
	}
	return nil
}

// mirrorSuperuser keeps a dashboard account for each active admin, with the same address and password, and for nobody else.
func mirrorSuperuser(c config.Change[Member]) error {
	app := c.Tx.App
	account, err := app.FindAuthRecordByEmail(core.CollectionNameSuperusers, cmp.Or(c.Old, c.New).Email)
	switch missing := errors.Is(err, sql.ErrNoRows); {
	case err != nil && !missing:
		return err
	case !c.New.Administers() && missing:
		return nil
	case !c.New.Administers():
		return app.Delete(account)
	case missing:
		collection, err := app.FindCachedCollectionByNameOrId(core.CollectionNameSuperusers)
		if err != nil {
			return err
		}
		account = core.NewRecord(collection)
	}
	const passwordHash = core.FieldNamePassword + ":hash"
	if hash := c.Record.GetString(passwordHash); hash != account.GetString(passwordHash) {
		account.SetRaw(core.FieldNamePassword, &core.PasswordFieldValue{Hash: hash})
		account.RefreshTokenKey()
	}
	account.SetEmail(c.New.Email)
	return app.Save(account)
}

// SignedIn returns the active member behind a sign-in, whether to the web UI or to the dashboard, or nil.
func (d *Directory) SignedIn(auth *core.Record) *Member {
	if auth == nil {
		return nil
	}
	if m := d.Members.ByKey(auth.Email()); m.Present() && (!auth.IsSuperuser() || m.Administers()) {
		return m
	}
	return nil
}
