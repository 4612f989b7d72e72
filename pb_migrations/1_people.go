// Package migrations is the schema. Collections hold what every admin may read;
// plain tables hold work, content and whatever is private, out of the dashboard's reach.
package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

const manyMembers = 100_000

func init() { core.AppMigrations.Register(people, nil, "1_people.go") }

func people(app core.App) error {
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
		choice("role", "owner", "admin", "operator", "auditor", "people_admin", "member"), flag("active"),
		choice("language", "en", "pt-BR"), members("deputy", 1), text("away_until"), salt(),
	)
	superusers, err := app.FindCollectionByNameOrId(core.CollectionNameSuperusers)
	if err != nil {
		return err
	}
	superusers.AuthAlert.Enabled = false
	return saveAll(app, users, superusers, keyed("teams", "slug",
		text("name"), members("maintainers", manyMembers), members("developers", manyMembers), members("members", manyMembers)))
}
