package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(revisions, nil, "b0_revisions.go") }

// These are no records, since an edit in the dashboard would pass by the approval.
const revisionTables = `
CREATE TABLE revised (
	id TEXT PRIMARY KEY, kind TEXT NOT NULL, name TEXT NOT NULL, from_hub INTEGER NOT NULL, value TEXT NOT NULL, UNIQUE (kind, name, from_hub)
) STRICT;

-- Each version that was approved.
CREATE TABLE revisions (item TEXT NOT NULL, number INTEGER NOT NULL, value TEXT NOT NULL, PRIMARY KEY (item, number)) STRICT;

CREATE TABLE calculator_runs (id INTEGER PRIMARY KEY AUTOINCREMENT, calculator TEXT NOT NULL, task INTEGER NOT NULL, record TEXT NOT NULL) STRICT;
CREATE INDEX calculator_runs_calculator ON calculator_runs (calculator);
CREATE INDEX calculator_runs_task ON calculator_runs (task);
`

func revisions(app core.App) error {
	_, err := app.DB().NewQuery(revisionTables).Execute()
	return err
}
