package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

// Sizes and patterns are left to package config, which holds the API and the dashboard to the same ones.

func text(name string) core.Field     { return &core.TextField{Name: name, Max: 1 << 20} }
func flag(name string) core.Field     { return &core.BoolField{Name: name} }
func whole(name string) core.Field    { return &core.NumberField{Name: name, OnlyInt: true} }
func document(name string) core.Field { return &core.JSONField{Name: name} }

func choice(name string, values ...string) core.Field {
	return &core.SelectField{Name: name, Values: values, MaxSelect: 1}
}

func members(name string, most int) core.Field {
	return &core.RelationField{Name: name, CollectionId: "_pb_users_auth_", MaxSelect: most}
}

func relation(name string, to *core.Collection, most int) core.Field {
	return &core.RelationField{Name: name, CollectionId: to.Id, MaxSelect: most}
}

// salt hides a record's content in the audit log's digests.
func salt() core.Field {
	return &core.TextField{Name: "salt", Hidden: true, AutogeneratePattern: "[a-z0-9]{26}"}
}

// collection has no rules, so only dashboard superusers reach it through PocketBase's routes.
func collection(name string, fields ...core.Field) *core.Collection {
	c := core.NewBaseCollection(name)
	c.Fields.Add(append(fields, salt())...)
	return c
}

func keyed(name, key string, fields ...core.Field) *core.Collection {
	c := collection(name, append([]core.Field{&core.TextField{Name: key, Required: true, Presentable: true}}, fields...)...)
	c.AddIndex("idx_"+name+"_"+key, true, key, "")
	return c
}

func saveAll(app core.App, collections ...*core.Collection) error {
	for _, c := range collections {
		if err := app.Save(c); err != nil {
			return err
		}
	}
	return nil
}
