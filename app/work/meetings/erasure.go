package meetings

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/content"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
)

func (s *Meetings) registerContent() {
	s.Content.FreeTables("meeting_members", "calendar_service")
	s.Content.Add(content.Kind{
		Name: noun, Tables: []string{"meetings"}, TaskTables: []string{"meeting_tasks"},
		Find: content.Together(
			content.InKeys(s.DB, `SELECT id, json_extract(meeting, '$.title', '$.attendees', '$.agenda', '$.location', '$.series', '$.dedupe_key') FROM meetings
				UNION ALL SELECT id, state ->> '$.booking.problem' FROM meetings WHERE state ->> '$.booking.problem' != ''`),
			content.InTasksJSON(s.DB, `SELECT task, minutes FROM meeting_tasks`)),
		Look: s.describe, Export: s.export, Erase: s.erase, Expire: s.expire,
	})
}

func (s *Meetings) describe(m *people.Member, key string) (*content.Look, error) {
	r, err := load(s.DB, key)
	if r == nil {
		return nil, err
	}
	return &content.Look{Open: s.sees(m, r), Title: r.Title, Link: r.page(), Held: s.Access.Projects.ByID(r.Project).Held()}, nil
}

// export leaves a task's minutes to its journal, which has them word for word.
func (s *Meetings) export(_ context.Context, item content.Item, put content.Put) error {
	r, err := load(s.DB, item.Key)
	if r == nil {
		return err
	}
	return put("meeting.json", portable.Encode(r.Meeting))
}

// erase takes the person out of a meeting, and tells nobody: the calendar's own copy is beyond its reach.
func (s *Meetings) erase(_ context.Context, actor string, person *content.Person, key string) error {
	return s.DB.Write(func(tx *store.Tx) error {
		r, err := load(tx, key)
		if r == nil {
			return err
		}
		for _, words := range []*string{&r.Title, &r.Agenda, &r.Location, &r.Series, &r.DedupeKey, &r.Booking.Problem} {
			*words = person.Without(*words)
		}
		r.Title = cmp.Or(r.Title, s.Calendars.Say("A meeting", "Uma reunião"))
		r.Attendees, r.salt = slices.DeleteFunc(r.Attendees, func(address string) bool { return person.InAny(address) }), rand.Text()
		return cmp.Or(tx.Exec(`UPDATE meetings SET salt = ? WHERE id = ?`, r.salt, r.id), s.put(tx, r, actor, "erased"))
	})
}

// expire deletes the meetings that are past their classification's period. One with an open action waits for it.
func (s *Meetings) expire(_ context.Context, days map[label.Level]int, now time.Time) (expired bool, err error) {
	for level, kept := range days {
		err = cmp.Or(err, s.DB.Write(func(tx *store.Tx) error {
			limit := now.AddDate(0, 0, -kept)
			records, err := store.All(tx, (*record).fields, selectRecords+`WHERE starts < ? AND open_actions = 0 AND meeting ->> 'classification' = ?`, limit.UnixMilli(), level)
			for i := 0; err == nil && i < len(records); i++ {
				if r := &records[i]; kept > 0 && r.span().End.Before(limit) && !s.Access.Projects.ByID(r.Project).Held() {
					expired, err = true, cmp.Or(s.remove(tx, r), s.audit(tx, r, audit.Entry{Action: "expired"}))
				}
			}
			return err
		}))
	}
	return expired, err
}
