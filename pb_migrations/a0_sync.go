package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(syncState, nil, "a0_sync.go") }

func syncState(app core.App) error {
	_, err := app.DB().NewQuery(`CREATE TABLE sync_state (id INTEGER PRIMARY KEY, sealed BLOB NOT NULL) STRICT`).Execute()
	return err
}
