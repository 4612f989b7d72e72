package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(meetings, nil, "b8_meetings.go") }

const meetingTables = `
-- series and dedupe are digests. retry is when the calendar is next tried, and 0 while nothing waits for it.
CREATE TABLE meetings (
	id INTEGER PRIMARY KEY AUTOINCREMENT, organizer TEXT NOT NULL DEFAULT '', team TEXT NOT NULL DEFAULT '', starts INTEGER NOT NULL DEFAULT 0,
	series TEXT NOT NULL DEFAULT '', dedupe TEXT NOT NULL DEFAULT '', retry INTEGER NOT NULL DEFAULT 0, open_actions INTEGER NOT NULL DEFAULT 0,
	salt TEXT NOT NULL, state TEXT NOT NULL DEFAULT '{}', meeting TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE INDEX meetings_starts ON meetings (starts, id, team);
CREATE INDEX meetings_series ON meetings (series, starts);
CREATE INDEX meetings_organizer ON meetings (organizer, starts);
CREATE UNIQUE INDEX meetings_dedupe ON meetings (dedupe) WHERE dedupe != '';
CREATE INDEX meetings_retry ON meetings (retry) WHERE retry != 0;

CREATE TABLE meeting_members (meeting INTEGER NOT NULL, member TEXT NOT NULL, PRIMARY KEY (meeting, member)) STRICT, WITHOUT ROWID;

-- The tasks that prepare a meeting or write its minutes. mark is the digest of the transcript.
CREATE TABLE meeting_tasks (
	task INTEGER PRIMARY KEY, meeting INTEGER NOT NULL, kind TEXT NOT NULL, mark TEXT NOT NULL, minutes TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE INDEX meeting_tasks_meeting ON meeting_tasks (meeting);
`

func meetings(app core.App) error {
	if _, err := app.DB().NewQuery(meetingTables).Execute(); err != nil {
		return err
	}
	service := collection("calendar_service", choice("kind", "none", "microsoft", "google", "caldav"), text("organizer"), document("domains"), text("secret"),
		text("tenant_id"), text("client_id"), text("username"), text("url"), text("login_url"), text("homes"), text("ca"))
	if err := app.Save(service); err != nil {
		return err
	}
	record := core.NewRecord(service)
	record.Id = "onlyrecord00000"
	return app.Save(record)
}
