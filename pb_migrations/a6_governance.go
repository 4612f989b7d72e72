package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(governance, nil, "a6_governance.go") }

func governance(app core.App) error {
	settings := collection("governance",
		&core.JSONField{Name: "dlp", Help: `As in {"mask": ["cpf", "card"], "block_outbound": true}. The kinds are cpf, cnpj, card, email, phone and icd.`},
		&core.JSONField{Name: "retention_days", Help: `As in {"public": 365}. It erases tasks for good: Deskhand shows which, under Admin, Data governance.`},
		&core.JSONField{Name: "hub", Hidden: true}, &core.JSONField{Name: "own", Hidden: true})
	if err := app.Save(settings); err != nil {
		return err
	}
	record := core.NewRecord(settings)
	record.Id = "onlyrecord00000"
	return app.Save(record)
}
