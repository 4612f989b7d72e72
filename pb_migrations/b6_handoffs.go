package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(handoffs, nil, "b6_handoffs.go") }

const handoffTables = `
-- A hand-off draws on the limits that the task payer has had since its entry since, when its usage stood at before.
-- room is how many bytes of its result the parent's model is shown, and delivered is its journal's length when that was last passed on.
CREATE TABLE handoffs (
	task INTEGER PRIMARY KEY, parent INTEGER NOT NULL, first INTEGER NOT NULL,
	payer INTEGER NOT NULL, since INTEGER NOT NULL, before TEXT NOT NULL, room INTEGER NOT NULL, delivered INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX handoffs_parent ON handoffs (parent);
CREATE INDEX handoffs_first ON handoffs (first);
CREATE INDEX handoffs_payer ON handoffs (payer, since);

CREATE TABLE project_autonomy (id TEXT PRIMARY KEY, value TEXT NOT NULL, salt TEXT NOT NULL) STRICT;

CREATE TABLE project_events (project TEXT NOT NULL, at INTEGER NOT NULL, task INTEGER NOT NULL, kind TEXT NOT NULL, member TEXT NOT NULL) STRICT;
CREATE INDEX project_events_at ON project_events (project, at);

CREATE TABLE project_reports (id INTEGER PRIMARY KEY, project TEXT NOT NULL, figures TEXT NOT NULL) STRICT;
CREATE INDEX project_reports_project ON project_reports (project);
`

func handoffs(app core.App) error {
	employees, err := app.FindCollectionByNameOrId("employees")
	if err != nil {
		return err
	}
	if _, err := app.DB().NewQuery(handoffTables).Execute(); err != nil {
		return err
	}
	employees.Fields.Add(&core.RelationField{Name: "colleagues", CollectionId: employees.Id, MaxSelect: 20, Help: "The only employees that it can hand work to."})
	return app.Save(employees)
}
