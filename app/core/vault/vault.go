// Package vault keeps secrets encrypted under a key outside the database.
// Configuration refers to one as secret://name; neither people nor models can read it back.
package vault

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"
	"unicode"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

const namePattern = `[A-Za-z0-9_](?:[A-Za-z0-9_.-]{0,62}[A-Za-z0-9_])?`

var (
	validName = regexp.MustCompile(`^` + namePattern + `$`)
	reference = regexp.MustCompile(`secret://(` + namePattern + `)`)
)

// Vault stores and resolves secrets.
type Vault struct {
	db   *store.Store
	log  *audit.Log
	now  func() time.Time
	seal cipher.AEAD
}

// Listing is what may be known of a secret.
type Listing struct {
	Name    string    `json:"name"`
	Updated time.Time `json:"updated"`
}

// Open reads the vault's key, making it on the first start.
func Open(db *store.Store, log *audit.Log, keyFile string, now func() time.Time) (*Vault, error) {
	seal, err := OpenKey(keyFile)
	return &Vault{db: db, log: log, now: now, seal: seal}, err
}

// OpenKey reads a sealing key from a file, making it if there is none.
func OpenKey(keyFile string) (cipher.AEAD, error) {
	key, err := store.ReadOrCreate(keyFile, func() ([]byte, error) {
		key := make([]byte, 32)
		_, err := rand.Read(key)
		return key, err
	})
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", keyFile, err)
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// Put stores a secret, without the blank space that pasting leaves around it.
func (v *Vault) Put(actor, name, value string) error {
	if !validName.MatchString(name) {
		return fault.Invalid("name", "use up to 64 letters, digits, dots, hyphens and underscores")
	}
	if value = strings.TrimSpace(value); value == "" {
		return fault.Invalid("value", "is empty")
	}
	return v.change(actor, "secret.set", name, `REPLACE INTO secrets (name, sealed, updated) VALUES (?, ?, ?)`, name, v.Seal(name, value), v.now().UnixMilli())
}

// Seal encrypts a value that its feature stores itself. Only the same purpose unseals it.
func (v *Vault) Seal(purpose, value string) []byte {
	return v.seal.Seal(nil, nil, []byte(value), []byte(purpose)) //nolint:gosec // this AEAD makes its own random nonce
}

// Unseal undoes Seal.
func (v *Vault) Unseal(purpose string, sealed []byte) (string, error) {
	value, err := v.seal.Open(nil, nil, sealed, []byte(purpose))
	return string(value), err
}

// Delete removes a secret.
func (v *Vault) Delete(actor, name string) error {
	if _, err := v.open(name); err != nil {
		return fault.NotFound("secret")
	}
	return v.change(actor, "secret.deleted", name, `DELETE FROM secrets WHERE name = ?`, name)
}

func (v *Vault) change(actor, action, name, query string, args ...any) error {
	return v.db.Write(func(tx *store.Tx) error {
		if err := tx.Exec(query, args...); err != nil {
			return err
		}
		return v.log.Append(tx, audit.Entry{Actor: actor, Action: action, Subject: "secret/" + name})
	})
}

// List names the secrets.
func (v *Vault) List() ([]Listing, error) {
	return store.All(v.db, func(l *Listing) []any { return []any{&l.Name, store.Millis{To: &l.Updated}} },
		`SELECT name, updated FROM secrets ORDER BY name`)
}

func (v *Vault) open(name string) (string, error) {
	sealed, err := store.Value[[]byte](v.db, `SELECT sealed FROM secrets WHERE name = ?`, name)
	if err != nil {
		return "", err
	}
	value, err := v.Unseal(name, sealed)
	if err != nil {
		return "", fault.Conflict("The secret %s is not set. An admin must set it.", name)
	}
	return value, nil
}

// IsReference reports whether text is exactly one reference to a secret.
func IsReference(text string) bool { return text != "" && reference.FindString(text) == text }

// CheckReference refuses a field that holds anything but nothing or a reference.
func CheckReference(field, text string) error {
	if text != "" && !IsReference(text) {
		return fault.Invalid(field, "store it as a secret, and write secret://its-name here")
	}
	return nil
}

// Use resolves the secrets of one outgoing request, and hides them again in whatever comes back.
type Use struct {
	vault     *Vault
	spellings []string
}

// Use starts one request's use of the vault.
func (v *Vault) Use() *Use { return &Use{vault: v} }

// Header replaces each reference in a header's value. Only text that an admin wrote may be passed, never a model's.
func (u *Use) Header(text string) (string, error) {
	var failure error
	resolved := reference.ReplaceAllStringFunc(text, func(ref string) string {
		name := strings.TrimPrefix(ref, "secret://")
		value, err := u.vault.open(name)
		if err == nil && strings.ContainsFunc(value, unicode.IsControl) {
			err = fault.Conflict("The secret %s holds a line break, so it cannot go in a header.", name)
		}
		if err != nil {
			failure = err
			return ""
		}
		inJSON, _ := json.Marshal(value) // a string always encodes
		for _, spelling := range []string{value, string(inJSON[1 : len(inJSON)-1]), strings.ReplaceAll(value, "/", `\/`), url.QueryEscape(value)} {
			u.spellings = append(u.spellings, spelling, "[secret]")
		}
		return value
	})
	return resolved, failure
}

// Hide removes the resolved secrets from text that the other side may have echoed them in.
func (u *Use) Hide(text string) string {
	if len(u.spellings) == 0 {
		return text
	}
	return strings.NewReplacer(u.spellings...).Replace(text)
}
