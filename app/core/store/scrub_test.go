package store

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pocketbase/pocketbase/core"
	_ "github.com/pocketbase/pocketbase/migrations"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestScrubRemovesWhatSecureDeleteLeaves(t *testing.T) {
	const marker = "MARKER-TO-ERASE"
	app := core.NewBaseApp(core.BaseAppConfig{DataDir: t.TempDir(), DBConnect: Connect})
	require.NoError(t, app.Bootstrap())
	s := Open(app)
	t.Cleanup(func() { s.Close(); _ = app.ClearBootstrap() })
	count := func(pattern string) (n int) {
		files, _ := filepath.Glob(filepath.Join(app.DataDir(), pattern))
		for _, name := range files {
			data, err := os.ReadFile(name)
			require.NoError(t, err)
			n += bytes.Count(data, []byte(marker))
		}
		return n
	}
	// Rows that grow and shrink move between pages, as tasks' do.
	random, kept := rand.New(rand.NewPCG(1, 2)), map[int]string{}
	require.NoError(t, s.Write(func(tx *Tx) (err error) {
		err = tx.Exec(`CREATE TABLE rows (id INTEGER PRIMARY KEY, text TEXT)`)
		for i := 0; i < 6000 && err == nil; i++ {
			id, size := random.IntN(2000), random.IntN(40)
			if i%100 == 0 {
				size = 900 // past one page
			}
			text := strings.Repeat(marker, size)
			if id%5 != 0 {
				text = strings.Repeat("something to keep", size)
				kept[id] = text
			}
			err = tx.Exec(`REPLACE INTO rows VALUES (?, ?)`, id, text)
		}
		return err
	}))
	require.NoError(t, s.Write(func(tx *Tx) error { return tx.Exec(`DELETE FROM rows WHERE id % 5 = 0`) }))
	_, err := app.NonconcurrentDB().NewQuery(`PRAGMA wal_checkpoint(FULL)`).Execute()
	require.NoError(t, err)
	require.Positive(t, count("data.db"), "SQLite no longer leaves anything, or this test no longer provokes it")

	require.NoError(t, s.Scrub(t.Context()))
	assert.Zero(t, count("*.db*"))
	verdict, err := Value[string](s, `PRAGMA integrity_check`)
	require.NoError(t, err)
	assert.Equal(t, "ok", verdict)
	for id, text := range kept {
		stored, err := Value[string](s, `SELECT text FROM rows WHERE id = ?`, id)
		require.NoError(t, err)
		require.Equal(t, text, stored)
	}
}
