package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(queues, nil, "b4_queues.go") }

const queueTables = `
-- Digests of the dedupe keys and bodies that have had their item.
CREATE TABLE queue_seen (
	queue TEXT NOT NULL, mark TEXT NOT NULL, item INTEGER NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (queue, mark)
) STRICT, WITHOUT ROWID;
`

func queues(app core.App) error {
	teams, err := app.FindCollectionByNameOrId("teams")
	if err != nil {
		return err
	}
	if _, err := app.DB().NewQuery(queueTables).Execute(); err != nil {
		return err
	}
	categories := &core.JSONField{
		Name: "categories", Help: `As in [{"name": "Invoices", "keywords": ["invoice"], "sla_hours": 8, "employees": ["clerk"]}]. Deskhand has a form for them.`,
	}
	return app.Save(keyed("queues", "slug", text("name"), text("description"), relation("team", teams, 1), categories, text("default_category"),
		flag("team_only"), choice("classification", "internal", "confidential", "restricted")))
}
