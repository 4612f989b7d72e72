package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(notices, nil, "8_notices.go") }

const noticeTables = `
CREATE TABLE notice_preferences (member TEXT PRIMARY KEY, preferences TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- The notices that may still be mailed. due is when one is next looked at, and problem is why its last try failed.
CREATE TABLE notice_mail (
	notice INTEGER PRIMARY KEY REFERENCES notices ON DELETE CASCADE, member TEXT NOT NULL, address TEXT NOT NULL DEFAULT '',
	due INTEGER NOT NULL DEFAULT 0, tries INTEGER NOT NULL DEFAULT 0, problem TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX notice_mail_due ON notice_mail (due);
CREATE INDEX notice_mail_member ON notice_mail (member, due);
`

func notices(app core.App) error {
	if _, err := app.DB().NewQuery(noticeTables).Execute(); err != nil {
		return err
	}
	mail := collection("mail", text("host"), whole("port"), choice("security", "starttls", "tls", "none"), text("username"), text("password"),
		text("sender"), text("public_url"), text("ca"))
	if err := app.Save(mail); err != nil {
		return err
	}
	record := core.NewRecord(mail)
	record.Id = "onlyrecord00000"
	return app.Save(record)
}
