package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(playbooks, nil, "b5_playbooks.go") }

const playbookTables = `
CREATE TABLE playbooks (
	id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, team TEXT NOT NULL DEFAULT '', archived INTEGER NOT NULL DEFAULT 0,
	salt TEXT NOT NULL DEFAULT '', playbook TEXT NOT NULL DEFAULT '{}'
) STRICT;

-- steps is the run's own copy of its playbook's, with how each stands. mark is the digest of a dedupe key.
CREATE TABLE playbook_runs (
	id INTEGER PRIMARY KEY AUTOINCREMENT, playbook INTEGER NOT NULL, team TEXT NOT NULL, mark TEXT, status TEXT NOT NULL DEFAULT 'open',
	salt TEXT NOT NULL DEFAULT '', run TEXT NOT NULL DEFAULT '{}', steps TEXT NOT NULL DEFAULT '[]'
) STRICT;
CREATE INDEX playbook_runs_playbook ON playbook_runs (playbook);
CREATE INDEX playbook_runs_open ON playbook_runs (id, team) WHERE status = 'open';
CREATE UNIQUE INDEX playbook_runs_mark ON playbook_runs (playbook, mark) WHERE mark IS NOT NULL;
`

func playbooks(app core.App) error {
	_, err := app.DB().NewQuery(playbookTables).Execute()
	return err
}
