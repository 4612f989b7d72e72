package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(standing, nil, "a8_standing.go") }

// A private employee can have standing tasks, so they are no records. Costs are decimals.
const standingTables = `
CREATE TABLE standing_tasks (id TEXT PRIMARY KEY, value TEXT NOT NULL, salt TEXT NOT NULL) STRICT;
CREATE TABLE service_accounts (id TEXT PRIMARY KEY, value TEXT NOT NULL, salt TEXT NOT NULL) STRICT;

-- refused_at is the cap under which the last turn was refused, until one is paid for again.
CREATE TABLE account_months (
	employee TEXT NOT NULL, month TEXT NOT NULL, turns INTEGER NOT NULL, cost TEXT NOT NULL, refusals INTEGER NOT NULL,
	refused_at TEXT NOT NULL, PRIMARY KEY (employee, month)
) STRICT, WITHOUT ROWID;

-- What waits for its run.
CREATE TABLE standing_events (id INTEGER PRIMARY KEY AUTOINCREMENT, standing TEXT NOT NULL, input TEXT NOT NULL, file BLOB) STRICT;
CREATE INDEX standing_events_standing ON standing_events (standing);

-- Digests of the dedupe keys and files that have had their event.
CREATE TABLE standing_seen (standing TEXT NOT NULL, mark TEXT NOT NULL, event INTEGER NOT NULL, PRIMARY KEY (standing, mark)) STRICT, WITHOUT ROWID;

CREATE TABLE standing_skips (id INTEGER PRIMARY KEY, standing TEXT NOT NULL, due INTEGER NOT NULL, reason TEXT NOT NULL, earlier INTEGER NOT NULL) STRICT;
CREATE INDEX standing_skips_standing ON standing_skips (standing);

CREATE TABLE runs (
	task INTEGER PRIMARY KEY, standing TEXT NOT NULL, cause TEXT NOT NULL, event INTEGER NOT NULL, started INTEGER NOT NULL, open INTEGER NOT NULL
) STRICT;
CREATE INDEX runs_standing ON runs (standing);
CREATE INDEX runs_started ON runs (started);
CREATE UNIQUE INDEX runs_one_open ON runs (standing) WHERE open;

CREATE TABLE run_inputs (task INTEGER PRIMARY KEY, input TEXT NOT NULL) STRICT;
`

func standing(app core.App) error {
	teams, err := app.FindCollectionByNameOrId("teams")
	if err != nil {
		return err
	}
	if _, err := app.DB().NewQuery(standingTables).Execute(); err != nil {
		return err
	}
	return app.Save(keyed("folders", "name", text("path"), choice("use", "watch", "write"), text("description"), relation("teams", teams, 1000)))
}
