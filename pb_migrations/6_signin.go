package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(signIn, nil, "6_signin.go") }

// Times are Unix milliseconds, and 0 is never. Tokens, keys and recovery codes are kept as SHA-256 hashes.
const signInTables = `
-- member is empty for an invitation, and maker for a link from the command line.
CREATE TABLE links (
	id INTEGER PRIMARY KEY AUTOINCREMENT, hash BLOB NOT NULL UNIQUE, kind TEXT NOT NULL, member TEXT NOT NULL, invitee TEXT NOT NULL,
	maker TEXT NOT NULL, made INTEGER NOT NULL, expires INTEGER NOT NULL, state TEXT NOT NULL DEFAULT 'open'
) STRICT;
CREATE INDEX links_member ON links (member);
CREATE INDEX links_open_maker ON links (maker) WHERE state = 'open';
CREATE INDEX links_open_invitee ON links (invitee ->> 'email') WHERE state = 'open';

-- step is the last period of 30 seconds whose code was used.
CREATE TABLE second_factors (member TEXT PRIMARY KEY, sealed BLOB NOT NULL, step INTEGER NOT NULL) STRICT;
CREATE TABLE recovery_codes (member TEXT NOT NULL REFERENCES second_factors ON DELETE CASCADE, hash BLOB NOT NULL, PRIMARY KEY (member, hash)) STRICT;

CREATE TABLE api_keys (
	id INTEGER PRIMARY KEY AUTOINCREMENT, hash BLOB NOT NULL UNIQUE, member TEXT NOT NULL, name TEXT NOT NULL, ending TEXT NOT NULL,
	made INTEGER NOT NULL, expires INTEGER NOT NULL, used INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX api_keys_member ON api_keys (member);
`

func signIn(app core.App) error {
	policy := collection("signin", choice("second_factor", "optional", "admins", "everyone"))
	if err := app.Save(policy); err != nil {
		return err
	}
	record := core.NewRecord(policy)
	record.Load(map[string]any{"id": "onlyrecord00000", "second_factor": "optional"})
	if err := app.Save(record); err != nil {
		return err
	}
	_, err := app.DB().NewQuery(signInTables).Execute()
	return err
}
