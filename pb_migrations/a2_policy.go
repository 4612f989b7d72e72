package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(policy, nil, "a2_policy.go") }

func policy(app core.App) error {
	floor, err := app.FindCollectionByNameOrId("floor")
	if err != nil {
		return err
	}
	floor.Fields.Add(&core.JSONField{Name: "hub", Hidden: true}, &core.JSONField{Name: "own", Hidden: true})
	roles := keyed("starting_roles", "role", text("name"), text("description"), text("instructions"),
		&core.JSONField{Name: "groups", Help: `The tool groups that it starts with, such as ["files", "ask", "data"].`},
		&core.JSONField{Name: "starters", Help: `Requests to suggest in a new chat, such as ["Check the attached invoice."].`})
	if err := saveAll(app, floor, roles); err != nil {
		return err
	}
	_, err = app.DB().NewQuery(`
		CREATE TABLE hub_starting_roles (id INTEGER PRIMARY KEY, roles TEXT NOT NULL) STRICT;
		CREATE TABLE policy_state (id INTEGER PRIMARY KEY, state TEXT NOT NULL) STRICT`).Execute()
	return err
}
