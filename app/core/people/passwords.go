package people

import (
	"github.com/pocketbase/pocketbase/core"
	"github.com/pocketbase/pocketbase/tools/security"
	"golang.org/x/crypto/bcrypt"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// noPassword is the cost and the salt of a bcrypt hash that stands for none. It is as slow to check as a real one.
const noPassword = "$2a$10$NoPasswordNoPasswordNO"

// withPassword is the condition on users for those who have one.
const withPassword = `instr(password, '` + noPassword + `') != 1`

// PasswordCost is bcrypt's. Only tests change it, in their own process.
var PasswordCost = bcrypt.DefaultCost

// SettingPassword does the slow hashing of a password, outside any transaction, and returns what puts it in a record.
func SettingPassword(password string) (func(*core.Record), error) {
	hash, err := bcrypt.GenerateFromPassword([]byte(password), PasswordCost)
	if err != nil {
		return nil, fault.Invalid("password", "can be at most 72 bytes long")
	}
	return func(record *core.Record) {
		record.SetRaw(core.FieldNamePassword, &core.PasswordFieldValue{Hash: string(hash), Plain: password})
		record.RefreshTokenKey()
	}, nil
}

// RemovePassword stores a random digest. No password matches it, and making it costs nothing.
func RemovePassword(record *core.Record) {
	const digestLength = 31
	record.SetRaw(core.FieldNamePassword, &core.PasswordFieldValue{Hash: noPassword + security.RandomString(digestLength)})
	record.RefreshTokenKey()
}

// HasPassword reports whether Deskhand keeps a password for a member.
func HasPassword(db store.Querier, member string) (bool, error) {
	return store.Value[bool](db, `SELECT `+withPassword+` FROM users WHERE id = ?`, member)
}
