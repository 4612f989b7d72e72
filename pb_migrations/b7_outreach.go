package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(outreach, nil, "b7_outreach.go") }

const outreachTables = `
-- due is when its timer is set for, or 0.
CREATE TABLE conversations (
	id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL, employee TEXT NOT NULL, channel TEXT NOT NULL, address TEXT NOT NULL,
	code TEXT NOT NULL, subject TEXT NOT NULL, wait TEXT NOT NULL DEFAULT '{}', due INTEGER NOT NULL DEFAULT 0, UNIQUE (task, address)
) STRICT;
CREATE INDEX conversations_address ON conversations (address);
CREATE INDEX conversations_code ON conversations (code);
CREATE INDEX conversations_due ON conversations (due) WHERE due > 0;

-- turn and call place an outbound message in its task's journal, and follows is the newest message at its last try.
-- key is ours, and wire_id is what replies name.
CREATE TABLE conversation_messages (
	id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL, conversation INTEGER NOT NULL, kind TEXT NOT NULL, status TEXT NOT NULL DEFAULT '',
	at INTEGER NOT NULL, turn INTEGER NOT NULL DEFAULT 0, call INTEGER NOT NULL DEFAULT 0, follows INTEGER NOT NULL DEFAULT 0, settled INTEGER NOT NULL DEFAULT 1,
	key TEXT NOT NULL DEFAULT '', wire_id TEXT NOT NULL DEFAULT '', value TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX conversation_messages_call ON conversation_messages (task, turn, call) WHERE turn > 0;
CREATE INDEX conversation_messages_task ON conversation_messages (task);
CREATE INDEX conversation_messages_conversation ON conversation_messages (conversation);
CREATE INDEX conversation_messages_key ON conversation_messages (key);
CREATE INDEX conversation_messages_wire ON conversation_messages (wire_id);
CREATE INDEX conversation_messages_unsettled ON conversation_messages (id) WHERE NOT settled;

CREATE TABLE conversation_promises (
	id INTEGER PRIMARY KEY, task INTEGER NOT NULL, conversation INTEGER NOT NULL, message INTEGER NOT NULL,
	day TEXT NOT NULL, due INTEGER NOT NULL, words TEXT NOT NULL, status TEXT NOT NULL DEFAULT 'open'
) STRICT;
CREATE INDEX conversation_promises_conversation ON conversation_promises (conversation);
CREATE INDEX conversation_promises_task ON conversation_promises (task);

CREATE TABLE mailbox_cursors (
	mailbox TEXT PRIMARY KEY, identity TEXT NOT NULL, since INTEGER NOT NULL, validity INTEGER NOT NULL DEFAULT 0, uid INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Digests of the letters and of WhatsApp's events that have been taken in.
CREATE TABLE mail_seen (employee TEXT NOT NULL, mark TEXT NOT NULL, outcome TEXT NOT NULL, PRIMARY KEY (employee, mark)) STRICT, WITHOUT ROWID;
CREATE TABLE whatsapp_seen (mark TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TABLE whatsapp_events (id INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, event TEXT NOT NULL) STRICT;

-- wrote is the person's last message, and seen the last event about them.
CREATE TABLE whatsapp_contacts (
	id INTEGER PRIMARY KEY AUTOINCREMENT, number TEXT NOT NULL UNIQUE, user_id TEXT NOT NULL, wrote INTEGER NOT NULL, seen INTEGER NOT NULL
) STRICT;
CREATE INDEX whatsapp_contacts_seen ON whatsapp_contacts (seen);
CREATE INDEX whatsapp_contacts_user ON whatsapp_contacts (user_id);

-- code is a digest. number is null until the code has come from it.
CREATE TABLE whatsapp_links (
	id INTEGER PRIMARY KEY AUTOINCREMENT, member TEXT NOT NULL UNIQUE, employee TEXT NOT NULL, number TEXT UNIQUE, code TEXT NOT NULL, expires INTEGER NOT NULL
) STRICT;
`

func outreach(app core.App) error {
	if _, err := app.DB().NewQuery(outreachTables).Execute(); err != nil {
		return err
	}
	mailboxes := keyed("mailboxes", "name", text("employee"), text("address"), text("host"), whole("port"), choice("security", "tls", "starttls"), text("ca"),
		text("username"), text("password"), document("oauth"), text("folder"), document("allowed_senders"), text("standing_task"), whole("poll_seconds"))
	whatsapp := collection("whatsapp", text("phone_number_id"), text("access_token"), text("app_secret"), text("verify_token"), text("api_url"))
	if err := saveAll(app, mailboxes, whatsapp); err != nil {
		return err
	}
	record := core.NewRecord(whatsapp)
	record.Id = "onlyrecord00000"
	return app.Save(record)
}
