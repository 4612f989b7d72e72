package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(memos, nil, "b3_memos.go") }

const memoTables = `
-- memo is NULL once its task is erased. followed is NULL until a person decides.
-- revising is the turn in which it went back to its employee, and 0 once it is delivered.
CREATE TABLE memos (
	id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, employee TEXT NOT NULL,
	revising INTEGER NOT NULL DEFAULT 0, followed INTEGER, outcome TEXT, memo TEXT
) STRICT;
CREATE INDEX memos_task ON memos (task);
CREATE INDEX memos_employee ON memos (employee);

-- carrier is the task that holds the question of how a decision went.
CREATE TABLE memo_follow_ups (carrier INTEGER PRIMARY KEY REFERENCES tasks, memo INTEGER NOT NULL REFERENCES memos) STRICT;
CREATE INDEX memo_follow_ups_memo ON memo_follow_ups (memo);

CREATE TABLE memo_critics (employee TEXT PRIMARY KEY, mode TEXT NOT NULL, model TEXT NOT NULL) STRICT, WITHOUT ROWID;
`

func memos(app core.App) error {
	_, err := app.DB().NewQuery(memoTables).Execute()
	return err
}
