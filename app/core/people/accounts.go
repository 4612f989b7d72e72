package people

import (
	"cmp"
	"database/sql"
	"errors"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// ErrDashboardForm answers an admin whom the dashboard's own form cannot serve.
var ErrDashboardForm = fault.Forbidden("Sign in to Deskhand itself, and choose Dashboard under Admin.")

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

// EndSignIns voids a member's tokens, for the dashboard too. Their streams end at the next live event about members or sign-ins.
func EndSignIns(tx *store.Tx, m *Member) error {
	if err := tx.Exec(`UPDATE users SET tokenKey = hex(randomblob(25)) WHERE id = ?`, m.ID); err != nil {
		return err
	}
	return tx.Exec(`UPDATE `+core.CollectionNameSuperusers+` SET tokenKey = hex(randomblob(25)) WHERE email = ?`, m.Email)
}

// Bar lets fn say why an active member may not sign in or use a key for now. It is called while wiring.
func (d *Directory) Bar(fn func(*Member) error) { d.bars = append(d.bars, fn) }

// Barred returns the refusal for a member who is kept out, or nil.
func (d *Directory) Barred(m *Member) error {
	if !m.Present() {
		return ErrDeactivated
	}
	for _, bar := range d.bars {
		if err := bar(m); err != nil {
			return err
		}
	}
	return nil
}

// ErrDeactivated answers a member who has proved who they are, and is not active.
var ErrDeactivated = fault.Forbidden("This account is deactivated.")
