package hub

import (
	"errors"
	"strings"

	"deskhand/app/core/store"
)

// schema is the store's migrations, in order. Times are Unix milliseconds, and each state is JSON.
var schema = []string{`
CREATE TABLE identity (id BIGINT PRIMARY KEY, sealed BYTEA NOT NULL);

CREATE TABLE sites (id TEXT PRIMARY KEY, name TEXT NOT NULL UNIQUE, state TEXT NOT NULL);

CREATE TABLE branches (id BIGINT PRIMARY KEY, site TEXT NOT NULL, epoch TEXT NOT NULL, state TEXT NOT NULL, UNIQUE (site, epoch));

CREATE TABLE entries (
	branch BIGINT NOT NULL, position BIGINT NOT NULL, at BIGINT NOT NULL, actor TEXT NOT NULL, action TEXT NOT NULL, subject TEXT NOT NULL,
	leaf TEXT NOT NULL, PRIMARY KEY (branch, position)
) WITHOUT ROWID;
CREATE INDEX entries_at ON entries (at, branch, position);

CREATE TABLE parked (branch BIGINT NOT NULL, start BIGINT NOT NULL, stop BIGINT NOT NULL, packed BYTEA NOT NULL, PRIMARY KEY (branch, start, stop));

CREATE TABLE sections (site TEXT NOT NULL, name TEXT NOT NULL, digest TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (site, name));

CREATE TABLE names (site TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL, folded TEXT NOT NULL, PRIMARY KEY (site, id)) WITHOUT ROWID;

CREATE TABLE days (
	site TEXT NOT NULL, day TEXT NOT NULL, entries BIGINT NOT NULL, done BIGINT NOT NULL, failed BIGINT NOT NULL,
	turns BIGINT NOT NULL, writes BIGINT NOT NULL, decisions BIGINT NOT NULL, PRIMARY KEY (day, site)
) WITHOUT ROWID;

CREATE TABLE alerts (
	id BIGINT PRIMARY KEY, site TEXT NOT NULL, kind TEXT NOT NULL, occasion TEXT NOT NULL, detail TEXT NOT NULL,
	raised BIGINT NOT NULL, closed BIGINT NOT NULL DEFAULT 0, closed_by TEXT NOT NULL DEFAULT '', UNIQUE (site, kind, occasion)
);
CREATE INDEX alerts_open ON alerts (site) WHERE closed = 0`,
}

// migrationLock keeps processes that start together from each making the schema.
const migrationLock = `SELECT pg_advisory_xact_lock(7267)`

func migrate(tx *Tx) error {
	if tx.store.postgres {
		if err := tx.Exec(migrationLock); err != nil {
			return err
		}
	}
	if err := tx.Exec(`CREATE TABLE IF NOT EXISTS migrations (step BIGINT PRIMARY KEY)`); err != nil {
		return err
	}
	done, err := store.Value[int](tx, `SELECT count(*) FROM migrations`)
	if done > len(schema) {
		return errors.New("a newer Deskhand has used it; upgrade this one")
	}
	for step := done; err == nil && step < len(schema); step++ {
		script := schema[step]
		if tx.store.postgres {
			script = strings.ReplaceAll(script, " WITHOUT ROWID", "")
		}
		for statement := range strings.SplitSeq(script, ";") {
			if err := tx.Exec(statement); err != nil {
				return err
			}
		}
		err = tx.Exec(`INSERT INTO migrations (step) VALUES (?)`, step)
	}
	return err
}
