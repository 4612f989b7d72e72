package signin

import (
	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

var errSchema = fault.Forbidden("Only the sign-in options of users can be changed here. Fields, indexes and rules change only with a new version of Deskhand.")

// editCollection lets the dashboard, which sends a whole collection, change the sign-in options and nothing else.
func (s *SignIns) editCollection(e *core.CollectionRequestEvent) error {
	outer, sent := e.App, e.Collection
	defer func() { e.App = outer }()
	return s.DB.Transact(outer, func(tx *store.Tx) error {
		stored, err := tx.App.FindCollectionByNameOrId(sent.Id)
		actor := s.Directory.SignedIn(e.Auth)
		if err != nil || stored.Name != users || !actor.Administers() {
			return errSchema
		}
		next := *stored
		next.OAuth2, next.PasswordAuth, next.MFA, next.OTP, next.AuthAlert = sent.OAuth2, sent.PasswordAuth, sent.MFA, sent.OTP, sent.AuthAlert
		next.AuthToken, next.FileToken = sent.AuthToken, sent.FileToken
		next.VerificationToken, next.PasswordResetToken, next.EmailChangeToken = sent.VerificationToken, sent.PasswordResetToken, sent.EmailChangeToken
		next.VerificationTemplate, next.ResetPasswordTemplate = sent.VerificationTemplate, sent.ResetPasswordTemplate
		next.ConfirmEmailChangeTemplate = sent.ConfirmEmailChangeTemplate
		sent.Created, sent.Updated = stored.Created, stored.Updated
		if next.String() != sent.String() {
			return errSchema
		}
		if err := s.govern(tx, actor, stored, &next); err != nil {
			return err
		}
		e.App, e.Collection = tx.App, &next
		return e.Next()
	})
}
