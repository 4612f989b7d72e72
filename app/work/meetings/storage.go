package meetings

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/label"
	"deskhand/app/core/live"
	"deskhand/app/core/portable"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// state is what has become of a meeting.
type state struct {
	// Members are the organizer, and the attendees who were members when it was last saved.
	Members []string `json:"members"`
	// Sources are the restricted ones of the task that made it.
	Sources []label.Source `json:"sources,omitempty"`
	Booking bookingState   `json:"booking,omitzero"`
	// Deleted keeps it only until its attendees have been told.
	Deleted bool `json:"deleted,omitzero"`
	// Briefed is when the last briefing was asked for, and Unbriefed is set if none could be made when it was due.
	Briefed   time.Time `json:"briefed,omitzero"`
	Unbriefed bool      `json:"unbriefed,omitzero"`
}

// record is a stored meeting.
type record struct {
	id store.ID
	Meeting
	state
	salt string
}

func (r *record) fields() []any {
	return []any{&r.id, store.JSON{To: &r.Meeting}, store.JSON{To: &r.state}, &r.salt}
}

const selectRecords = `SELECT id, meeting, state, salt FROM meetings `

// load gives nil for one that is gone.
func load(q store.Querier, id any) (*record, error) {
	return store.One(q, (*record).fields, selectRecords+`WHERE id = ?`, id)
}

func insert(tx *store.Tx, m Meeting) (r *record, err error) {
	r = &record{Meeting: m, salt: rand.Text()}
	r.id, err = tx.Insert(`INSERT INTO meetings (salt) VALUES (?)`, r.salt)
	return r, err
}

// withKey finds the meeting that a member made under a dedupe key.
func withKey(q store.Querier, member, key string) (*record, error) {
	return store.One(q, (*record).fields, selectRecords+`WHERE dedupe = ? AND dedupe != ''`, audit.Digest(member, []byte(key)))
}

func folded(name string) string { return strings.Join(strings.Fields(config.Fold(name)), " ") }

// seriesKey is the same for every spelling of a name, and empty for none.
func seriesKey(name string) string {
	if name = folded(name); name == "" {
		return ""
	}
	return audit.Digest(noun, []byte(name))
}

// put stores a meeting, and has its briefing's time follow.
func (s *Meetings) put(tx *store.Tx, r *record, actor, action string) error {
	config.Stamp(&r.Meeting, r.id.String())
	if r.Members = nil; r.Organizer != "" {
		r.Members = []string{r.Organizer}
	}
	for _, address := range r.Attendees {
		if m := s.Access.Directory.Find(address); m != nil && !slices.Contains(r.Members, m.ID) {
			r.Members = append(r.Members, m.ID)
		}
	}
	if action == "created" && r.DedupeKey != "" {
		if err := tx.Exec(`UPDATE meetings SET dedupe = ? WHERE id = ?`, audit.Digest(r.Organizer, []byte(r.DedupeKey)), r.id); err != nil {
			return err
		}
	}
	return cmp.Or(
		tx.Exec(`UPDATE meetings SET organizer = ?, team = ?, starts = ?, series = ?, meeting = ? WHERE id = ?`,
			r.Organizer, r.Team, r.Start.UnixMilli(), seriesKey(r.Series), store.JSON{To: r.Meeting}, r.id),
		tx.Exec(`DELETE FROM meeting_members WHERE meeting = ?`, r.id),
		tx.Exec(`INSERT INTO meeting_members (member, meeting) SELECT value, ? FROM json_each(?)`, r.id, store.JSON{To: r.Members}),
		s.planBriefing(tx, r), s.putState(tx, r),
		s.audit(tx, r, audit.Entry{Actor: actor, Action: action, Digest: audit.Digest(r.salt, portable.Encode(r.Meeting))}))
}

func (s *Meetings) putState(tx *store.Tx, r *record) error {
	s.announce(tx, r)
	var retry int64
	if r.Booking.Status == waiting {
		retry = r.Booking.Retry.UnixMilli()
		if err := s.Timers.Set(tx, bookingTimer, r.ID, r.Booking.Retry); err != nil {
			return err
		}
	}
	return tx.Exec(`UPDATE meetings SET state = ?, retry = ? WHERE id = ?`, store.JSON{To: r.state}, retry, r.id)
}

func (s *Meetings) remove(tx *store.Tx, r *record) error {
	s.announce(tx, r)
	return cmp.Or(tx.Exec(`DELETE FROM meeting_tasks WHERE meeting = ?`, r.id), tx.Exec(`DELETE FROM meeting_members WHERE meeting = ?`, r.id),
		tx.Exec(`DELETE FROM meetings WHERE id = ?`, r.id), s.Timers.Cancel(tx, briefingTimer, r.ID), s.Timers.Cancel(tx, bookingTimer, r.ID))
}

func (s *Meetings) audit(tx *store.Tx, r *record, entry audit.Entry) error {
	entry.Action, entry.Subject = noun+"."+entry.Action, r.subject()
	return s.Log.Append(tx, entry)
}

func (r *record) subject() string { return noun + "/" + r.id.String() }

func (s *Meetings) announce(tx *store.Tx, r *record) {
	event := live.Event{Kind: noun, Audience: s.audience(r)}
	tx.OnCommit(func() { s.Hub.Publish(event) })
}

// The kinds of a meeting's task.
const (
	forBriefing = "briefing"
	forMinutes  = "minutes"
)

// job is a task that works for a meeting.
type job struct {
	task, meeting store.ID
	kind          string
	// mark tells one transcript from another.
	mark    string
	minutes Minutes
}

func (j *job) fields() []any {
	return []any{&j.task, &j.meeting, &j.kind, &j.mark, store.JSON{To: &j.minutes}}
}

const selectJobs = `SELECT task, meeting, kind, mark, minutes FROM meeting_tasks `

// jobsOf lists a meeting's, newest first.
func jobsOf(q store.Querier, r *record) ([]job, error) {
	return store.All(q, (*job).fields, selectJobs+`WHERE meeting = ? ORDER BY task DESC`, r.id)
}

// meetingOf gives the meeting that a task works for, or nil.
func meetingOf(q store.Querier, t *task.Task) (*record, error) {
	r, err := store.One(q, (*record).fields, selectRecords+`WHERE id = (SELECT meeting FROM meeting_tasks WHERE task = ?)`, t.ID)
	if r == nil || r.Deleted {
		return nil, err
	}
	return r, nil
}
