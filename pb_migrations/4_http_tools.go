package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(httpTools, nil, "4_http_tools.go") }

func httpTools(app core.App) error {
	teams, err := app.FindCollectionByNameOrId("teams")
	if err != nil {
		return err
	}
	return app.Save(keyed("http_tools", "name", text("description"), choice("method", "GET", "POST", "PUT", "PATCH", "DELETE"), text("url"),
		document("parameters"), document("headers"),
		choice("action_type", "read", "delegate", "write_internal", "send_external", "publish", "delete", "financial"),
		relation("teams", teams, 1000),
		choice("classification", "public", "internal", "confidential", "restricted"), text("lookup_url"), whole("timeout_seconds")))
}
