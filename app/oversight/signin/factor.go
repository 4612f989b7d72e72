package signin

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"image/png"
	"net/http"
	"strings"
	"time"
	"unicode"

	"github.com/pquerna/otp/hotp"
	"github.com/pquerna/otp/totp"

	"deskhand/app/core/fault"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const (
	periodSeconds = 30
	qrPixels      = 400
	recoveryCodes = 10
	codeBurst     = 10
	codeEvery     = 10 * time.Minute
)

// Enrolment is a new secret, in the forms that authenticator apps take.
type Enrolment struct {
	Secret string `json:"secret" doc:"Base32, for TOTP with SHA-1, six digits and 30 seconds"`
	QR     string `json:"qr" doc:"A data: address of the QR code"`
}

func newEnrolment(email string) (*Enrolment, error) {
	key, err := totp.Generate(totp.GenerateOpts{Issuer: "Deskhand", AccountName: email, Period: periodSeconds})
	if err != nil {
		return nil, err
	}
	picture, err := key.Image(qrPixels, qrPixels)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = png.Encode(&file, picture)
	return &Enrolment{Secret: key.Secret(), QR: "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())}, err
}

func hasFactor(db store.Querier, member string) (bool, error) {
	return store.Value[bool](db, `SELECT 1 FROM second_factors WHERE member = ?`, member)
}

func factorPurpose(member string) string { return "second factor of " + member }

// plain drops the spaces and hyphens that apps and our own list group a code with.
func plain(code string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToUpper(r)
		}
		return -1
	}, code)
}

// misread mends the digits that people copy from paper in place of letters. No recovery code has them.
var misread = strings.NewReplacer("0", "O", "1", "I", "8", "B")

// stepOf returns the period that a code belongs to, or 0. The device's clock may be one period off.
func (s *SignIns) stepOf(secret, code string) int64 {
	now := s.Now().Unix() / periodSeconds
	for step := now + 1; step >= now-1; step-- {
		if hotp.Validate(plain(code), uint64(step), secret) { //nolint:gosec // the clock is past 1970
			return step
		}
	}
	return 0
}

var errWrongCode = fault.Invalid("code", "is wrong, or was used already")

// enrol gives a member the secret that code proves they hold, and ends the sign-ins that did without it.
func (s *SignIns) enrol(tx *store.Tx, m *people.Member, secret, code string) ([]string, error) {
	step := s.stepOf(secret, code)
	if step == 0 {
		return nil, errWrongCode
	}
	if err := tx.Exec(`REPLACE INTO second_factors (member, sealed, step) VALUES (?, ?, ?)`, m.ID, s.Vault.Seal(factorPurpose(m.ID), secret), step); err != nil {
		return nil, err
	}
	if err := people.EndSignIns(tx, m); err != nil {
		return nil, err
	}
	return s.renewRecoveryCodes(tx, m, "second_factor.set")
}

func (s *SignIns) renewRecoveryCodes(tx *store.Tx, m *people.Member, action string) (codes []string, err error) {
	if err := tx.Exec(`DELETE FROM recovery_codes WHERE member = ?`, m.ID); err != nil {
		return nil, err
	}
	for range recoveryCodes {
		random := rand.Text()
		code := strings.Join([]string{random[:4], random[4:8], random[8:12], random[12:16]}, "-")
		if err := tx.Exec(`INSERT INTO recovery_codes (member, hash) VALUES (?, ?)`, m.ID, hashed(plain(code))); err != nil {
			return nil, err
		}
		codes = append(codes, code)
	}
	return codes, s.note(tx, m.ID, action, m.ID, "")
}

// spend uses up a code from the app or a recovery code, and says which it was.
func (s *SignIns) spend(tx *store.Tx, member, code string) (kind string, err error) {
	spent, err := store.Value[bool](tx, `DELETE FROM recovery_codes WHERE member = ? AND hash = ? RETURNING 1`, member, hashed(misread.Replace(plain(code))))
	if err != nil || spent {
		return "recovery_code", err
	}
	sealed, err := store.Value[[]byte](tx, `SELECT sealed FROM second_factors WHERE member = ?`, member)
	if err != nil {
		return "", err
	}
	if sealed == nil {
		return "", fault.Conflict("You have no second factor.")
	}
	secret, err := s.Vault.Unseal(factorPurpose(member), sealed)
	if err != nil {
		return "", err
	}
	spent, err = store.Value[bool](tx, `UPDATE second_factors SET step = ?1 WHERE member = ?2 AND step < ?1 RETURNING 1`, s.stepOf(secret, code), member)
	if err == nil && !spent {
		err = errWrongCode
	}
	return "totp", err
}

// guess runs a change that rests on a code. Guesses count by member alone: only someone past the first factor gets to make one.
func (s *SignIns) guess(member string, change func(*store.Tx) error) error {
	if !s.codeGuesses.AllowAt(member, s.Now()) {
		return fault.New(http.StatusTooManyRequests, "Too many wrong codes. Wait ten minutes and try again.")
	}
	err := s.DB.Transact(s.DB.App(), change)
	if err == nil {
		s.codeGuesses.Forget(member)
	} else if refusal := fault.Public(err); refusal != nil && refusal.Field == "code" {
		if err := s.DB.Write(func(tx *store.Tx) error { return s.note(tx, member, "second_factor.refused", member, "") }); err != nil {
			return err
		}
	}
	return err
}

// removeFactor tells a member who did not remove it themselves, and ends their sign-ins, since a lost device may hold one.
func (s *SignIns) removeFactor(tx *store.Tx, actor string, m *people.Member) error {
	had, err := store.Value[bool](tx, `DELETE FROM second_factors WHERE member = ? RETURNING 1`, m.ID)
	if err != nil || !had {
		return err
	}
	tx.OnCommit(func() { s.codeGuesses.Forget(m.ID) })
	if actor != m.ID {
		if err := people.EndSignIns(tx, m); err != nil {
			return err
		}
		if err := s.warn(tx, notify.FactorCleared, m.ID); err != nil {
			return err
		}
	}
	return s.note(tx, actor, "second_factor.cleared", m.ID, "")
}
