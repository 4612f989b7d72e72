package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(work, nil, "3_work.go") }

// Times are Unix milliseconds.
const workTables = `
-- task repeats the leaf's subject when that is a task, so that its entries can be found.
CREATE TABLE audit (position INTEGER PRIMARY KEY, leaf TEXT NOT NULL, hashes BLOB NOT NULL, task INTEGER) STRICT;
CREATE INDEX audit_task ON audit (task) WHERE task IS NOT NULL;

-- An id is never used twice, so a timer that was set again while it fired is not the one that is then removed.
CREATE TABLE timers (
	id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, key TEXT NOT NULL, due INTEGER NOT NULL, UNIQUE (kind, key)
) STRICT;
CREATE INDEX timers_due ON timers (due);

CREATE TABLE secrets (name TEXT PRIMARY KEY, sealed BLOB NOT NULL, updated INTEGER NOT NULL) STRICT;

CREATE TABLE webhook_tokens (door TEXT PRIMARY KEY, hash TEXT NOT NULL, maker TEXT NOT NULL, made INTEGER NOT NULL) STRICT;

CREATE TABLE private_employees (id TEXT PRIMARY KEY, slug TEXT NOT NULL UNIQUE, employee TEXT NOT NULL, salt TEXT NOT NULL) STRICT;

CREATE TABLE tasks (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	revision INTEGER NOT NULL DEFAULT 0,
	status TEXT NOT NULL DEFAULT 'queued',
	reason TEXT NOT NULL DEFAULT '',
	employee TEXT NOT NULL,
	requester TEXT NOT NULL,
	team TEXT NOT NULL,
	-- Empty for what began as a task; else private, and later perhaps posted.
	chat TEXT NOT NULL DEFAULT '',
	dedupe_key TEXT,
	salt TEXT NOT NULL,
	entries INTEGER NOT NULL DEFAULT 0,
	sending INTEGER NOT NULL DEFAULT 0,
	updated INTEGER NOT NULL DEFAULT 0,
	usage TEXT NOT NULL DEFAULT '{}',
	state TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE INDEX tasks_status ON tasks (status);
CREATE INDEX tasks_employee ON tasks (employee);
CREATE INDEX tasks_board ON tasks (employee, status);
CREATE INDEX tasks_chats ON tasks (requester) WHERE chat != '';
CREATE INDEX tasks_sending ON tasks (id) WHERE sending;
CREATE UNIQUE INDEX tasks_dedupe ON tasks (employee, requester, dedupe_key) WHERE dedupe_key IS NOT NULL;

CREATE TABLE task_audience (principal TEXT NOT NULL, task INTEGER NOT NULL, PRIMARY KEY (principal, task)) STRICT, WITHOUT ROWID;

CREATE TABLE journal (task INTEGER NOT NULL, seq INTEGER NOT NULL, entry TEXT NOT NULL, UNIQUE (task, seq)) STRICT;

CREATE TABLE milestones (id INTEGER PRIMARY KEY, employee TEXT NOT NULL, task INTEGER NOT NULL, seq INTEGER NOT NULL) STRICT;
CREATE INDEX milestones_employee ON milestones (employee);

CREATE TABLE employee_watchers (employee TEXT NOT NULL, member TEXT NOT NULL, PRIMARY KEY (employee, member)) STRICT, WITHOUT ROWID;

-- A file with no level of its own has its task's.
CREATE TABLE files (
	id INTEGER PRIMARY KEY AUTOINCREMENT, level TEXT NOT NULL DEFAULT '',
	task INTEGER NOT NULL REFERENCES tasks, name TEXT NOT NULL, version INTEGER NOT NULL, size INTEGER NOT NULL,
	sha256 TEXT NOT NULL, author TEXT NOT NULL, created INTEGER NOT NULL, blob TEXT NOT NULL, UNIQUE (task, name, version)
) STRICT;

-- The files of what is no task. They can share their content with a task's.
CREATE TABLE held_files (
	id INTEGER PRIMARY KEY AUTOINCREMENT, level TEXT NOT NULL, holder TEXT NOT NULL, name TEXT NOT NULL, version INTEGER NOT NULL, size INTEGER NOT NULL,
	sha256 TEXT NOT NULL, author TEXT NOT NULL, created INTEGER NOT NULL, blob TEXT NOT NULL, UNIQUE (holder, name, version)
) STRICT;

CREATE TABLE decisions (
	id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, kind TEXT NOT NULL, status TEXT NOT NULL,
	-- The requester, while the decision is theirs alone; otherwise empty. It narrows the search for a member's inbox.
	only_for TEXT NOT NULL DEFAULT '',
	card TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE INDEX decisions_only_for ON decisions (only_for) WHERE status = 'open';
CREATE INDEX decisions_task ON decisions (task);
CREATE INDEX decisions_status ON decisions (status);
CREATE UNIQUE INDEX decisions_one_open ON decisions (task) WHERE status = 'open';

CREATE TABLE notices (
	id INTEGER PRIMARY KEY, member TEXT NOT NULL, kind TEXT NOT NULL, task INTEGER NOT NULL, at INTEGER NOT NULL,
	page TEXT NOT NULL DEFAULT '', read INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX notices_member ON notices (member);

CREATE TABLE model_usage (
	connection TEXT NOT NULL, month TEXT NOT NULL, input_price TEXT NOT NULL, output_price TEXT NOT NULL,
	calls INTEGER NOT NULL, input_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,
	PRIMARY KEY (connection, month, input_price, output_price)
) STRICT, WITHOUT ROWID;
`

func work(app core.App) error {
	_, err := app.DB().NewQuery(workTables).Execute()
	return err
}
