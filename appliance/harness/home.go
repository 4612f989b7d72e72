package harness

import (
	"errors"
	"os"
	"path/filepath"
	"sync"

	"github.com/pocketbase/pocketbase/core"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/store"
	"deskhand/app/core/vault"
)

// migrated is a new home's data folder, by file name. The disk's reserve is there and empty, so no site writes one.
var migrated = sync.OnceValues(func() (files map[string][]byte, err error) {
	folder, err := os.MkdirTemp("", "migrated")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	app := core.NewBaseApp(core.BaseAppConfig{DataDir: folder, DBConnect: store.Connect})
	if err = app.Bootstrap(); err == nil {
		err = app.RunAllMigrations()
	}
	err = errors.Join(err, app.OnTerminate().Trigger(&core.TerminateEvent{App: app}, func(*core.TerminateEvent) error { return app.ClearBootstrap() }))
	files = map[string][]byte{"reserve": nil}
	for _, name := range []string{"data.db", "auxiliary.db"} {
		if err == nil {
			files[name], err = os.ReadFile(filepath.Join(folder, name))
		}
	}
	return files, err
})

// furnish spares a new home its migrations. The tests that run the binary still make theirs from nothing.
func (s *Site) furnish() {
	data := filepath.Dir(s.Home.Database())
	if _, err := os.Stat(data); err == nil {
		return
	}
	files, err := migrated()
	require.NoError(s.T, err)
	require.NoError(s.T, os.MkdirAll(data, 0o700))
	for name, content := range files {
		require.NoError(s.T, os.WriteFile(filepath.Join(data, name), content, 0o600))
	}
	if s.IsHub { // without its key, a home with a database is a site's
		_, err = vault.OpenKey(filepath.Join(string(s.Home.Keys()), "hub.key"))
		require.NoError(s.T, err)
	}
}
