package migrations

import (
	"strings"

	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(projects, nil, "a5_projects.go") }

// Any project can become confidential, so none is a record. spent is a decimal.
const projectTables = `
CREATE TABLE projects (
	id TEXT PRIMARY KEY, slug TEXT NOT NULL UNIQUE, project TEXT NOT NULL, salt TEXT NOT NULL,
	confidential INTEGER NOT NULL, legal_hold INTEGER NOT NULL, spent TEXT NOT NULL DEFAULT '0'
) STRICT;

CREATE TABLE emergency_accesses (
	id INTEGER PRIMARY KEY, project TEXT NOT NULL, member TEXT NOT NULL, reason TEXT NOT NULL, salt TEXT NOT NULL,
	opened INTEGER NOT NULL, until INTEGER NOT NULL
) STRICT;
CREATE INDEX emergency_accesses_project ON emergency_accesses (project);

ALTER TABLE tasks ADD project TEXT NOT NULL DEFAULT '';
CREATE INDEX tasks_project ON tasks (project) WHERE project != '';
CREATE INDEX tasks_project_status ON tasks (project, status) WHERE project != '';
CREATE INDEX tasks_project_employee ON tasks (project, employee) WHERE project != '';

ALTER TABLE notices ADD project TEXT NOT NULL DEFAULT '';
`

const openProjects = `SELECT CAST(p.id AS TEXT) AS id, CAST(p.slug AS TEXT) AS slug, CAST(json_extract(p.project, '$.name') AS TEXT) AS name,
	m.id AS team, u.id AS owner, CAST(json_extract(p.project, '$.classification') AS TEXT) AS classification,
	CAST(json_extract(p.project, '$.budget') AS TEXT) AS budget, CAST(p.spent AS TEXT) AS spent, CAST(p.legal_hold AS BOOL) AS legal_hold
	FROM projects p LEFT JOIN teams m ON m.id = json_extract(p.project, '$.team') LEFT JOIN users u ON u.id = json_extract(p.project, '$.owner')
	WHERE NOT p.confidential ORDER BY p.slug`

func projects(app core.App) error {
	if _, err := app.DB().NewQuery(projectTables).Execute(); err != nil {
		return err
	}
	tasks, err := app.FindCollectionByNameOrId("team_tasks")
	if err != nil {
		return err
	}
	tasks.ViewQuery = strings.Replace(tasks.ViewQuery, "ORDER BY", "AND t.project NOT IN (SELECT id FROM projects WHERE confidential) ORDER BY", 1)
	open := core.NewViewCollection("open_projects")
	open.ViewQuery = openProjects
	return saveAll(app, tasks, open)
}
