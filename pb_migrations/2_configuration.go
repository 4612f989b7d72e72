package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(configuration, nil, "2_configuration.go") }

const defaultFloor = `[
	{"action_type":"read","mode":"auto","separation":false},
	{"action_type":"sandbox","mode":"auto","separation":false},
	{"action_type":"delegate","mode":"auto","separation":false},
	{"action_type":"write_internal","mode":"auto","separation":false},
	{"action_type":"send_external","mode":"approve","separation":false},
	{"action_type":"publish","mode":"approve","separation":false},
	{"action_type":"delete","mode":"approve","separation":true},
	{"action_type":"financial","mode":"approve_2","separation":true}]`

func configuration(app core.App) error {
	teams, err := app.FindCollectionByNameOrId("teams")
	if err != nil {
		return err
	}
	workspaces, err := app.FindCollectionByNameOrId("workspaces")
	if err != nil {
		return err
	}
	site := collection("site", choice("language", "en", "pt-BR"), text("timezone"), text("currency"), text("date_format"), text("number_format"),
		members("approvers", manyMembers), whole("remind_hours"), whole("escalate_hours"), whole("expire_hours"), flag("stopped"))
	floor := collection("floor", document("rules"), document("always_ask"))
	egress := collection("egress", document("allow"), document("own"))
	err = saveAll(app, site, floor, egress,
		keyed("models", "name", choice("kind", "ollama", "openai"), document("urls"), text("model"), whole("context"), whole("concurrency"),
			document("prices"), choice("max_classification", "public", "internal", "confidential", "restricted"), flag("remote"),
			text("api_key"), choice("tool_calls", "auto", "native", "constrained"), text("embedding_model"), document("embedding_urls")),
		keyed("employees", "slug", text("name"), text("description"), text("instructions"), choice("access", "team"),
			relation("team", teams, 1), relation("workspace", workspaces, 1), members("manager", 1),
			choice("level", "intern", "regular", "senior"), text("role"),
			document("rules"), document("disabled_groups"), document("starters"), document("sources"), flag("selected_only"), text("model"),
			flag("shadow"), flag("paused"), flag("deleted")),
	)
	if err != nil {
		return err
	}
	for _, single := range []*core.Collection{site, floor, egress} {
		record := core.NewRecord(single)
		if record.Id = "onlyrecord00000"; single == floor {
			record.Set("rules", defaultFloor)
		}
		if err := app.Save(record); err != nil {
			return err
		}
	}
	settings := app.Settings()
	settings.Meta.AppName, settings.Meta.HideControls = "Deskhand", true
	settings.Logs.MaxDays = 0
	return app.Save(settings)
}
