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

CREATE TABLE blocks (
	branch BIGINT NOT NULL, low BIGINT NOT NULL, high BIGINT NOT NULL, earliest BIGINT NOT NULL, latest BIGINT NOT NULL,
	leaves TEXT NOT NULL, PRIMARY KEY (branch, low)
);
CREATE INDEX blocks_latest ON blocks (latest, branch, low, high, earliest);

CREATE TABLE spans (
	branch BIGINT NOT NULL, field BIGINT NOT NULL, value TEXT COLLATE "C" NOT NULL,
	low BIGINT NOT NULL, high BIGINT NOT NULL, hits BIGINT NOT NULL, latest BIGINT NOT NULL, PRIMARY KEY (branch, field, value)
) WITHOUT ROWID;

CREATE TABLE parked (branch BIGINT NOT NULL, start BIGINT NOT NULL, stop BIGINT NOT NULL, packed BYTEA NOT NULL, PRIMARY KEY (branch, start, stop));

CREATE TABLE doubted (branch BIGINT NOT NULL, start BIGINT NOT NULL, stop BIGINT NOT NULL, packed BYTEA NOT NULL, PRIMARY KEY (branch, start, stop));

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
CREATE INDEX alerts_open ON alerts (site) WHERE closed = 0`, `
CREATE TABLE policies (
	name TEXT NOT NULL, version BIGINT NOT NULL, live BIGINT NOT NULL, size BIGINT NOT NULL,
	head TEXT NOT NULL, formats TEXT NOT NULL, policy TEXT NOT NULL, PRIMARY KEY (name, version)
);
CREATE UNIQUE INDEX policies_live ON policies (name) WHERE live = 1;

CREATE TABLE policy_serials (site TEXT PRIMARY KEY, serial BIGINT NOT NULL);

CREATE TABLE configurations (site TEXT NOT NULL, number BIGINT NOT NULL, revision TEXT NOT NULL, PRIMARY KEY (site, number))`,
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
		foreign := ` COLLATE "C"` // the order of bytes, which is SQLite's own
		if tx.store.postgres {
			foreign = " WITHOUT ROWID"
		}
		for statement := range strings.SplitSeq(strings.ReplaceAll(schema[step], foreign, ""), ";") {
			if err := tx.Exec(statement); err != nil {
				return err
			}
		}
		err = tx.Exec(`INSERT INTO migrations (step) VALUES (?)`, step)
	}
	return err
}
