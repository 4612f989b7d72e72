package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(governance, nil, "a6_governance.go") }

// Times are Unix milliseconds.
const governanceTables = `
-- leapt_from is 0 unless a leap of the clock waits for an admin to confirm the date.
CREATE TABLE clock (id INTEGER PRIMARY KEY CHECK (id = 1), seen INTEGER NOT NULL, leapt_from INTEGER NOT NULL) STRICT;

-- What a search for a person had to parse or OCR, so that the next one need not.
CREATE TABLE file_texts (task INTEGER NOT NULL, sha256 TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (task, sha256)) STRICT;

CREATE INDEX milestones_task ON milestones (task);

-- The tasks that are marked as erased, of which some kind of content may still hold something.
CREATE TABLE erasing (task INTEGER PRIMARY KEY) STRICT;
-- What erasure has yet to do, whatever crashes: retention, or purge. An id is never used twice.
CREATE TABLE erasure_chores (id INTEGER PRIMARY KEY AUTOINCREMENT, chore TEXT NOT NULL UNIQUE) STRICT;

-- sealed is who is asked about. It goes when the request closes. task carries the request's decision.
CREATE TABLE subject_requests (
	id INTEGER PRIMARY KEY AUTOINCREMENT, status TEXT NOT NULL, sealed BLOB, erase INTEGER NOT NULL, requester TEXT NOT NULL,
	created INTEGER NOT NULL, task INTEGER NOT NULL DEFAULT 0, decided_by TEXT NOT NULL DEFAULT ''
) STRICT;

CREATE TABLE subject_matches (
	id INTEGER PRIMARY KEY, request INTEGER NOT NULL REFERENCES subject_requests, kind TEXT NOT NULL, task INTEGER NOT NULL, key TEXT NOT NULL,
	outcome TEXT NOT NULL, UNIQUE (request, kind, task, key)
) STRICT;
CREATE INDEX subject_matches_request ON subject_matches (request);
`

func governance(app core.App) error {
	if _, err := app.DB().NewQuery(governanceTables).Execute(); err != nil {
		return err
	}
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
