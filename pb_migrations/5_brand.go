package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(brand, nil, "5_brand.go") }

func brand(app core.App) error {
	brand := collection("brand", text("company"), choice("theme", "light", "dark"), text("accent"), text("footer"), text("font"), text("logo_base64"))
	if err := app.Save(brand); err != nil {
		return err
	}
	record := core.NewRecord(brand)
	record.Id = "onlyrecord00000"
	return app.Save(record)
}
