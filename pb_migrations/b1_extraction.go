package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(extraction, nil, "b1_extraction.go") }

const extractionTables = `
-- original names the file's bytes and the pages in it, and identity the values by which a duplicate is known.
CREATE TABLE extractions (
	id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL, schema TEXT NOT NULL, status TEXT NOT NULL,
	original TEXT NOT NULL, identity TEXT NOT NULL, value TEXT NOT NULL, source TEXT NOT NULL
) STRICT;
CREATE INDEX extractions_task ON extractions (task, status);
CREATE INDEX extractions_original ON extractions (original);
CREATE INDEX extractions_identity ON extractions (schema, identity);

-- A batch is the task that consolidates it. In both tables, turn is the last one that the batch gave the task.
CREATE TABLE batches (task INTEGER PRIMARY KEY, schema TEXT NOT NULL, folder TEXT NOT NULL, turn INTEGER NOT NULL, built TEXT NOT NULL) STRICT;
CREATE TABLE batch_files (task INTEGER PRIMARY KEY, batch INTEGER NOT NULL, name TEXT NOT NULL, turn INTEGER NOT NULL) STRICT;
CREATE INDEX batch_files_batch ON batch_files (batch);

-- Digests of the files that a batch has taken from its folder.
CREATE TABLE batch_marks (batch INTEGER NOT NULL, mark TEXT NOT NULL, PRIMARY KEY (batch, mark)) STRICT, WITHOUT ROWID;
`

func extraction(app core.App) error {
	teams, err := app.FindCollectionByNameOrId("teams")
	if err != nil {
		return err
	}
	if _, err := app.DB().NewQuery(extractionTables).Execute(); err != nil {
		return err
	}
	return app.Save(keyed("extraction_schemas", "name", text("title"), relation("team", teams, 1), flag("archived"),
		document("fields"), document("lines"), document("checks"), &core.NumberField{Name: "min_confidence"},
		choice("date_order", "unstated", "day_first", "month_first"), choice("decimal", "unstated", "point", "comma")))
}
