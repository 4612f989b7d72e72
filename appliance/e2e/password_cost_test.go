package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/crypto/bcrypt"

	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// At full cost, hashing passwords would be half of most tests' work.
func init() { people.PasswordCost = bcrypt.MinCost }

func TestTheBinaryHashesPasswordsAtFullCost(t *testing.T) {
	t.Parallel()
	m := startMachine(t, freshHome(t), 0, "serve")
	require.NoError(t, m.home.Read(func(db store.Querier) error {
		hash, err := store.Value[string](db, `SELECT password FROM users`)
		assert.Regexp(t, `^\$2a\$10\$`, hash)
		return err
	}))
}
