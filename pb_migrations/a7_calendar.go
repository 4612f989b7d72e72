package migrations

import (
	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(calendar, nil, "a7_calendar.go") }

func calendar(app core.App) error {
	settings := collection("calendar", text("country"), text("timezone"),
		&core.JSONField{Name: "workdays", Help: `From 0 for Sunday to 6 for Saturday, as in [1, 2, 3, 4, 5].`}, text("opens"), text("closes"),
		&core.JSONField{Name: "holidays", Help: `As in [{"date": "01-25", "name": "City day"}]. A date without its year comes back every year.`},
		&core.JSONField{Name: "worked", Help: `Holidays that are worked, by name or by date, as in ["Carnaval", "2027-11-15"].`},
		&core.JSONField{Name: "hub", Hidden: true}, &core.JSONField{Name: "own", Hidden: true})
	if err := app.Save(settings); err != nil {
		return err
	}
	record := core.NewRecord(settings)
	record.Id = "onlyrecord00000"
	if err := app.Save(record); err != nil {
		return err
	}
	_, err := app.DB().NewQuery(`
CREATE TABLE schedules (
	kind TEXT NOT NULL, key TEXT NOT NULL, schedule TEXT NOT NULL, timezone TEXT NOT NULL,
	after INTEGER NOT NULL, next INTEGER NOT NULL, seen INTEGER NOT NULL, spent TEXT NOT NULL, PRIMARY KEY (kind, key)
) STRICT;
CREATE INDEX schedules_seen ON schedules (seen);

CREATE TABLE watchers (
	id INTEGER PRIMARY KEY AUTOINCREMENT, creator TEXT NOT NULL DEFAULT '', team TEXT NOT NULL DEFAULT '', salt TEXT NOT NULL,
	due INTEGER NOT NULL DEFAULT 0, watcher TEXT NOT NULL DEFAULT '{}', state TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE INDEX watchers_creator ON watchers (creator);
CREATE INDEX watchers_due ON watchers (due) WHERE due > 0;
CREATE TABLE watcher_texts (watcher INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;
CREATE TABLE watcher_events (
	id INTEGER PRIMARY KEY AUTOINCREMENT, watcher INTEGER NOT NULL, at INTEGER NOT NULL, kind TEXT NOT NULL,
	task INTEGER NOT NULL, label TEXT NOT NULL, missed TEXT NOT NULL, text TEXT NOT NULL
) STRICT;
CREATE INDEX watcher_events_watcher ON watcher_events (watcher, kind);
`).Execute()
	return err
}
