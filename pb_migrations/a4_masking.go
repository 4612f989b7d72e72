package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(masking, nil, "a4_masking.go") }

func masking(app core.App) error {
	models, err := app.FindCollectionByNameOrId("models")
	if err != nil {
		return err
	}
	models.Fields.Add(&core.SelectField{
		Name: "masking", Values: []string{"auto", "all", "listed"}, MaxSelect: 1,
		Help: "all masks every kind of personal data, and listed only the kinds that governance lists. auto is all when it is remote.",
	})
	return app.Save(models)
}
