package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(auditExport, nil, "a1_audit_export.go") }

// next is the first position of a stream that a syslog server has not confirmed.
const auditCursors = `
CREATE TABLE audit_cursors (server TEXT NOT NULL, stream TEXT NOT NULL, next INTEGER NOT NULL, PRIMARY KEY (server, stream)) STRICT, WITHOUT ROWID;
`

func auditExport(app core.App) error {
	if _, err := app.DB().NewQuery(auditCursors).Execute(); err != nil {
		return err
	}
	forwarding := collection("audit_forwarding", text("address"), text("site"), text("ca"), text("certificate"), text("key"))
	if err := app.Save(forwarding); err != nil {
		return err
	}
	record := core.NewRecord(forwarding)
	record.Id = "onlyrecord00000"
	return app.Save(record)
}
