package project

import (
	"crypto/rand"
	"maps"
	"net/http"
	"sync"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const emergencyLasts = time.Hour

// Emergency is one person's hour of reading a confidential project.
type Emergency struct {
	ID      store.ID  `json:"id"`
	Project string    `json:"project_id"`
	Member  string    `json:"member" doc:"The id of whoever opened it"`
	Reason  string    `json:"reason"`
	Opened  time.Time `json:"opened"`
	Until   time.Time `json:"until"`
}

const emergencyColumns = `id, project, member, reason, opened, until`

func emergencyFields(e *Emergency) []any {
	return []any{&e.ID, &e.Project, &e.Member, &e.Reason, store.Millis{To: &e.Opened}, store.Millis{To: &e.Until}}
}

type span struct{ from, until time.Time }

// emergencies holds each member's latest access to each project. A member's map is replaced, never changed.
type emergencies struct{ byMember sync.Map }

func (all *emergencies) of(member string) map[string]span {
	found, _ := all.byMember.Load(member)
	spans, _ := found.(map[string]span)
	return spans
}

// keep is called by one goroutine at a time: the one that loads, and then the store's writer.
func (all *emergencies) keep(e *Emergency) {
	spans := map[string]span{}
	maps.Copy(spans, all.of(e.Member))
	spans[e.Project] = span{e.Opened, e.Until}
	all.byMember.Store(e.Member, spans)
}

func (s *Projects) loadEmergencies() error {
	return store.Each(s.base.DB, emergencyFields, func(e Emergency) error {
		s.emergencies.keep(&e)
		return nil
	}, `SELECT `+emergencyColumns+` FROM emergency_accesses WHERE until > ? ORDER BY id`, s.now().UnixMilli())
}

// EmergencyUntil is when a member's emergency access to a project ends, or zero when they have none now.
func (s *Projects) EmergencyUntil(m *people.Member, id string) time.Time {
	if !s.Oversees(m) {
		return time.Time{}
	}
	p, open, now := s.ByID(id), s.emergencies.of(m.ID)[id], s.now()
	if p == nil || !p.Confidential || now.Before(open.from) || !now.Before(open.until) {
		return time.Time{}
	}
	return open.until
}

// OpenEmergency lets an overseer read a confidential project for an hour. tx is one of [store.Store.Write].
func (s *Projects) OpenEmergency(tx *store.Tx, m *people.Member, p *Project, reason string) (e Emergency, err error) {
	switch {
	case !s.Oversees(m):
		return e, fault.Forbidden("Only admins and auditors can open emergency access.")
	case !p.Confidential || p.Has(m.ID):
		return e, fault.New(http.StatusConflict, "This project is not closed to you, so you need no emergency access.")
	}
	now, salt := s.now().UTC().Truncate(time.Millisecond), rand.Text()
	e = Emergency{Project: p.ID, Member: m.ID, Reason: reason, Opened: now, Until: now.Add(emergencyLasts)}
	e.ID, err = tx.Insert(`INSERT INTO emergency_accesses (project, member, reason, salt, opened, until) VALUES (?, ?, ?, ?, ?, ?)`,
		e.Project, e.Member, reason, salt, e.Opened.UnixMilli(), e.Until.UnixMilli())
	if err != nil {
		return e, err
	}
	return e, s.record(tx, p, e, "opened", audit.Digest(salt, []byte(reason)))
}

// CloseEmergency ends a member's own access before its hour is over. tx is one of [store.Store.Write].
func (s *Projects) CloseEmergency(tx *store.Tx, m *people.Member, p *Project) error {
	closed, err := store.All(tx, emergencyFields, `UPDATE emergency_accesses SET until = ?1 WHERE project = ?2 AND member = ?3 AND until > ?1
		RETURNING `+emergencyColumns, s.now().UnixMilli(), p.ID, m.ID)
	if err == nil && len(closed) == 0 {
		err = fault.NotFound("emergency access")
	}
	for i := 0; err == nil && i < len(closed); i++ {
		err = s.record(tx, p, closed[i], "closed", "")
	}
	return err
}

func (s *Projects) record(tx *store.Tx, p *Project, e Emergency, act, digest string) error {
	tx.OnCommit(func() {
		s.emergencies.keep(&e)
		s.Announce(p)
	})
	return s.base.Log.Append(tx, audit.Entry{
		Actor: e.Member, Action: "project.break_glass_" + act, Subject: "project/" + p.ID, Digest: digest,
		Detail: "access=" + e.ID.String() + " until=" + e.Until.UTC().Format(time.RFC3339),
	})
}

// Announce tells the open pages of those who know of a project that it changed.
func (s *Projects) Announce(p *Project) {
	s.base.Hub.Publish(live.Event{Kind: s.Noun, Audience: audience(p)})
}

// Emergencies returns a page of the accesses to a project or, when id is empty, to any. The newest is first.
func (s *Projects) Emergencies(id string, after store.ID, limit int) ([]Emergency, error) {
	of := `project = ?1`
	if id == "" {
		of = `?1 = ''`
	}
	return store.All(s.base.DB, emergencyFields, `SELECT `+emergencyColumns+` FROM emergency_accesses WHERE `+of+` AND id < ?2 ORDER BY id DESC LIMIT ?3`,
		id, after.Below(), limit)
}
