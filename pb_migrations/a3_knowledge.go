package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(knowledge, nil, "a3_knowledge.go") }

// Times are Unix milliseconds.
const knowledgeTables = `
-- One row for each source, which stays until a deleted source's documents are gone. A sync is due while wanted > done.
CREATE TABLE knowledge_syncs (
	source TEXT PRIMARY KEY, wanted INTEGER NOT NULL DEFAULT 0, done INTEGER NOT NULL DEFAULT 0,
	synced INTEGER NOT NULL DEFAULT 0, error TEXT NOT NULL DEFAULT '', mark TEXT NOT NULL DEFAULT ''
) STRICT;

-- Its passages have the ids from first on. One with a problem and no passages is an unread file.
CREATE TABLE knowledge_documents (
	id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT NOT NULL, key TEXT NOT NULL, version TEXT NOT NULL, digest TEXT NOT NULL, salt TEXT NOT NULL,
	title TEXT NOT NULL, location TEXT NOT NULL, link TEXT NOT NULL, readers TEXT NOT NULL, date INTEGER NOT NULL, reviewed INTEGER NOT NULL,
	problem TEXT NOT NULL, notes TEXT NOT NULL, first INTEGER NOT NULL, passages INTEGER NOT NULL, UNIQUE (source, key)
) STRICT;
CREATE INDEX knowledge_documents_source ON knowledge_documents (source);

-- An id is never used twice, so whatever the index still holds of a deleted passage finds nothing here.
CREATE TABLE knowledge_passages (
	id INTEGER PRIMARY KEY AUTOINCREMENT, document INTEGER NOT NULL, heading TEXT NOT NULL, page INTEGER NOT NULL, text TEXT NOT NULL
) STRICT;

CREATE TABLE knowledge_vectors (
	passage INTEGER PRIMARY KEY REFERENCES knowledge_passages (id) ON DELETE CASCADE, model TEXT NOT NULL, vector BLOB NOT NULL
) STRICT;

CREATE TABLE knowledge_files (document INTEGER PRIMARY KEY REFERENCES knowledge_documents (id) ON DELETE CASCADE, data BLOB NOT NULL) STRICT;

-- The latest change to each run of passages that there ever was. The index follows this, from 0 when it is rebuilt.
CREATE TABLE knowledge_changes (
	seq INTEGER PRIMARY KEY AUTOINCREMENT, first INTEGER NOT NULL UNIQUE, passages INTEGER NOT NULL, document INTEGER NOT NULL
) STRICT;

-- Digests of the keys and of the content of erased documents, which a sync passes over.
CREATE TABLE knowledge_erased (source TEXT NOT NULL, key TEXT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (source, key)) STRICT, WITHOUT ROWID;

-- task is 0 for a person's own search. sources are those that were searched.
CREATE TABLE knowledge_gaps (
	id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL, at INTEGER NOT NULL, sources TEXT NOT NULL, question TEXT NOT NULL
) STRICT;
`

func knowledge(app core.App) error {
	teams, err := app.FindCollectionByNameOrId("teams")
	if err != nil {
		return err
	}
	if _, err := app.DB().NewQuery(knowledgeTables).Execute(); err != nil {
		return err
	}
	return app.Save(keyed("knowledge_sources", "name", text("description"), &core.TextField{Name: "kind", Help: "upload, folder or web. upload by default."},
		choice("acl_mode", "company", "teams", "inherited"), relation("teams", teams, 1000), members("owner", 1),
		&core.JSONField{Name: "config", Help: `As in {"path": "/mnt/policies"} or {"urls": ["https://intranet/policies/"], "depth": 1}.`},
		&core.NumberField{Name: "review_days", OnlyInt: true, Help: "A document is outdated after so many days without a change or a review. 0 means never."},
		choice("classification", "public", "internal", "confidential", "restricted")))
}
