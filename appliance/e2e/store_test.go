package e2e

import (
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

func TestAFailedJobUndoesOnlyItselfAndTheLogStillVerifies(t *testing.T) {
	t.Parallel()
	s := Blank(t)
	log, err := audit.Open(s.Inner.DB, s.Home.Keys(), time.Now)
	require.NoError(t, err)
	random := rand.New(rand.NewPCG(4, 4))
	var writers sync.WaitGroup
	var want, announced atomic.Int64
	for range 1000 {
		entries, fate := 1+random.Int64N(5), random.IntN(6)
		writers.Go(func() {
			err := s.Inner.DB.Write(func(tx *store.Tx) error {
				tx.OnCommit(func() { announced.Add(entries) })
				for range entries {
					assert.NoError(t, log.Append(tx, audit.Entry{Action: "test"}))
				}
				switch fate {
				case 0:
					return errors.New("refused")
				case 1:
					panic("a bug")
				}
				want.Add(entries)
				return nil
			})
			assert.Equal(t, fate < 2, err != nil)
		})
	}
	writers.Wait()
	require.NoError(t, log.Seal())
	report, err := log.Verify()
	require.NoError(t, err)
	assert.Equal(t, audit.Report{Entries: want.Load(), Signed: want.Load()}, report)
	assert.Equal(t, want.Load(), announced.Load())
}
