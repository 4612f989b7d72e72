package migrations

import (
	"errors"

	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(directory, nil, "7_directory.go") }

// Times are Unix milliseconds.
const directoryTables = `
-- One row for each member that a directory keeps. granted is what its groups gave when it last spoke.
CREATE TABLE directory_people (
	member TEXT PRIMARY KEY, origin TEXT NOT NULL, key TEXT NOT NULL, granted TEXT NOT NULL,
	suspended INTEGER NOT NULL, disabled INTEGER NOT NULL, gone INTEGER NOT NULL
) STRICT;
CREATE INDEX directory_people_key ON directory_people (origin, key);

CREATE TABLE directory_conflicts (
	id INTEGER PRIMARY KEY AUTOINCREMENT, origin TEXT NOT NULL, key TEXT NOT NULL, person TEXT NOT NULL, kind TEXT NOT NULL,
	member TEXT NOT NULL, approved INTEGER NOT NULL DEFAULT 0, UNIQUE (origin, key)
) STRICT;

CREATE TABLE ldap_status (id INTEGER PRIMARY KEY CHECK (id = 1), status TEXT NOT NULL) STRICT;

CREATE TABLE scim_token (
	id INTEGER PRIMARY KEY CHECK (id = 1), hash BLOB NOT NULL, maker TEXT NOT NULL, made INTEGER NOT NULL, used INTEGER NOT NULL DEFAULT 0
) STRICT;

-- name is the userName or the displayName, in small letters.
CREATE TABLE scim_users (
	position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE REFERENCES directory_people (member) ON DELETE CASCADE,
	name TEXT NOT NULL UNIQUE, external_id TEXT NOT NULL, attributes TEXT NOT NULL, created INTEGER NOT NULL, modified INTEGER NOT NULL
) STRICT;
CREATE INDEX scim_users_external ON scim_users (external_id);

-- Every address of a user, in small letters, for a provider that looks people up by one.
CREATE TABLE scim_emails (
	member TEXT NOT NULL REFERENCES scim_users (id) ON DELETE CASCADE, address TEXT NOT NULL, PRIMARY KEY (member, address)
) STRICT, WITHOUT ROWID;
CREATE INDEX scim_emails_address ON scim_emails (address);

CREATE TABLE scim_groups (
	position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, team TEXT NOT NULL DEFAULT '',
	name TEXT NOT NULL UNIQUE, external_id TEXT NOT NULL, attributes TEXT NOT NULL, created INTEGER NOT NULL, modified INTEGER NOT NULL
) STRICT;
CREATE INDEX scim_groups_external ON scim_groups (external_id);

CREATE TABLE scim_seats (
	group_id TEXT NOT NULL REFERENCES scim_groups (id) ON DELETE CASCADE, member TEXT NOT NULL REFERENCES scim_users (id) ON DELETE CASCADE,
	PRIMARY KEY (group_id, member)
) STRICT, WITHOUT ROWID;
CREATE INDEX scim_seats_member ON scim_seats (member);
`

func directory(app core.App) error {
	teams, teamsErr := app.FindCollectionByNameOrId("teams")
	roles, rolesErr := app.FindCollectionByNameOrId("roles")
	if err := errors.Join(teamsErr, rolesErr); err != nil {
		return err
	}
	mappings := keyed("group_mappings", "name", choice("directory", "ldap", "scim"), text("group"),
		choice("role", "admin", "operator", "auditor", "people_admin", "member"), relation("custom_roles", roles, 100), relation("teams", teams, 1000))
	ldap := collection("ldap", flag("enabled"), choice("preset", "openldap", "active_directory"), text("url"), text("ca_certificate"),
		text("bind_dn"), text("bind_password"), text("base_dn"), text("group_base_dn"), text("user_filter"), text("group_filter"),
		text("id_attribute"), text("login_attribute"), text("email_attribute"), text("name_attribute"), whole("sync_minutes"))
	if err := saveAll(app, mappings, ldap); err != nil {
		return err
	}
	settings := core.NewRecord(ldap)
	settings.Id = "onlyrecord00000"
	if err := app.Save(settings); err != nil {
		return err
	}
	_, err := app.DB().NewQuery(directoryTables).Execute()
	return err
}
