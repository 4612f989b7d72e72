// Package migrations is the schema. Collections hold what every admin may read;
// plain tables hold work, content and whatever is private, out of the dashboard's reach.
package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

const manyMembers = 100_000

func init() { core.AppMigrations.Register(people, nil, "1_people.go") }

func people(app core.App) error {
	roles := keyed("roles", "slug", text("name"),
		&core.SelectField{Name: "rights", Values: []string{"see", "use", "change", "delete", "manage_people", "audit"}, MaxSelect: 6})
	users, err := app.FindCollectionByNameOrId("users")
	if err != nil {
		return err
	}
	users.ListRule, users.ViewRule, users.CreateRule, users.UpdateRule, users.DeleteRule = nil, nil, nil, nil, nil
	users.AuthRule = new("active = true")
	users.AuthAlert.Enabled = false
	users.OAuth2.MappedFields.AvatarURL = ""
	users.Fields.RemoveByName("avatar")
	users.Fields.Add(
		choice("role", "owner", "admin", "operator", "auditor", "people_admin", "member"), relation("custom_roles", roles, 100),
		flag("active"), choice("origin", "ldap", "scim"),
		choice("language", "en", "pt-BR"), members("deputy", 1), text("away_until"), salt(),
	)
	superusers, err := app.FindCollectionByNameOrId(core.CollectionNameSuperusers)
	if err != nil {
		return err
	}
	superusers.AuthAlert.Enabled = false
	teams := keyed("teams", "slug", text("name"), members("maintainers", manyMembers), members("developers", manyMembers), members("members", manyMembers))
	workspaces := keyed("workspaces", "slug", text("name"), flag("employees_off"), flag("everyone"),
		members("admins", manyMembers), members("collaborators", manyMembers), relation("teams", teams, manyMembers))
	if err := saveAll(app, roles, users, superusers, teams, workspaces); err != nil {
		return err
	}
	first := core.NewRecord(workspaces)
	first.Load(map[string]any{"slug": "main", "name": "Main", "everyone": true})
	return app.Save(first)
}
