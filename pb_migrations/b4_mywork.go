package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(workItems, nil, "b4_mywork.go") }

const workItemTables = `
-- turn is an item's place in every list. due is 0 unless the item is open and has yet to breach.
CREATE TABLE work_items (
	id INTEGER PRIMARY KEY AUTOINCREMENT, origin TEXT NOT NULL, status TEXT NOT NULL DEFAULT '', turn INTEGER NOT NULL DEFAULT 0,
	team TEXT NOT NULL DEFAULT '', queue TEXT NOT NULL DEFAULT '', assignee TEXT NOT NULL DEFAULT '', requester TEXT NOT NULL DEFAULT '',
	task INTEGER NOT NULL DEFAULT 0, due INTEGER NOT NULL DEFAULT 0,
	category TEXT NOT NULL DEFAULT '', handling TEXT NOT NULL DEFAULT '', breached INTEGER NOT NULL DEFAULT 0, took INTEGER NOT NULL DEFAULT 0,
	salt TEXT NOT NULL DEFAULT '', asked TEXT NOT NULL DEFAULT '{}', terms TEXT NOT NULL DEFAULT '{}', progress TEXT NOT NULL DEFAULT '{}',
	texts TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE INDEX work_items_origin ON work_items (origin);
CREATE INDEX work_items_queue ON work_items (queue, status, turn) WHERE queue != '';
CREATE INDEX work_items_team ON work_items (team, (queue = ''), status, turn);
CREATE INDEX work_items_assignee ON work_items (assignee, status, turn) WHERE assignee != '';
CREATE INDEX work_items_requester ON work_items (requester, status, turn) WHERE requester != '';
CREATE INDEX work_items_task ON work_items (task) WHERE task != 0;
CREATE INDEX work_items_due ON work_items (queue, due) WHERE due != 0;
CREATE INDEX work_items_held ON work_items (status) WHERE status IN ('assigned', 'in_progress', 'with_employee');

CREATE TABLE work_events (item INTEGER NOT NULL, seq INTEGER NOT NULL, event TEXT NOT NULL, PRIMARY KEY (item, seq)) STRICT, WITHOUT ROWID;

-- An item's row is inserted empty and never deleted, so one trigger keeps its queue's counts.
CREATE TABLE work_tallies (
	queue TEXT NOT NULL, category TEXT NOT NULL, status TEXT NOT NULL, handling TEXT NOT NULL, breached INTEGER NOT NULL,
	items INTEGER NOT NULL, took INTEGER NOT NULL, PRIMARY KEY (queue, category, status, handling, breached)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER work_items_tally AFTER UPDATE ON work_items WHEN new.queue != '' BEGIN
	UPDATE work_tallies SET items = items - 1, took = took - old.took
		WHERE queue = old.queue AND category = old.category AND status = old.status AND handling = old.handling AND breached = old.breached;
	INSERT INTO work_tallies VALUES (new.queue, new.category, new.status, new.handling, new.breached, 1, new.took)
		ON CONFLICT DO UPDATE SET items = items + 1, took = took + new.took;
END;
`

func workItems(app core.App) error {
	_, err := app.DB().NewQuery(workItemTables).Execute()
	return err
}
