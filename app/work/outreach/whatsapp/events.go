package whatsapp

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/gabriel-vasile/mimetype"

	cloud "deskhand/app/connectors/whatsapp"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/app/formats"
	"deskhand/app/work/outreach/conversations"
)

const (
	retryTimer = "whatsapp.retry"
	retryAfter = time.Minute
	// mediaPatience is how long a message waits for its file, before it goes on without.
	mediaPatience = 24 * time.Hour
	// remembered is how long a contact is kept after the last message either way.
	remembered = 90 * 24 * time.Hour
)

// stored is an event that the webhook has acknowledged.
type stored struct {
	cloud.Event
	row  store.ID
	came time.Time
}

func (s *Line) rouse() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Run works through the stored events until ctx ends, beginning with what a restart left.
func (s *Line) Run(ctx context.Context) {
	for ctx.Err() == nil {
		if err := s.drain(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("a WhatsApp message waits", "cause", err)
			_ = s.DB.Write(func(tx *store.Tx) error { return s.Timers.Set(tx, retryTimer, "", s.Now().Add(retryAfter)) }) // or the next event does
		}
		select {
		case <-ctx.Done():
		case <-s.wake:
		}
	}
}

// drain keeps each person's messages in order. One that must wait holds up nobody else's.
func (s *Line) drain(ctx context.Context) error {
	events, failures := store.All(s.DB, func(e *stored) []any { return []any{&e.row, store.Millis{To: &e.came}, store.JSON{To: &e.Event}} },
		`SELECT id, at, event FROM whatsapp_events ORDER BY id`)
	held := map[string]bool{}
	for i := 0; i < len(events) && ctx.Err() == nil; i++ {
		if who := cmp.Or(events[i].Number, events[i].UserID); !held[who] {
			err := s.handle(ctx, &events[i])
			held[who], failures = err != nil, errors.Join(failures, err)
		}
	}
	return errors.Join(failures, s.Resume(conversations.WhatsApp, ""))
}

// commit does an event's work in the transaction that takes it off the queue.
func (s *Line) commit(e *stored, did string, work func(*store.Tx) error) error {
	return s.DB.Write(func(tx *store.Tx) error {
		if there, err := store.Value[bool](tx, `DELETE FROM whatsapp_events WHERE id = ? RETURNING 1`, e.row); !there {
			return err // it was erased meanwhile
		}
		if err := cmp.Or(s.remember(tx, e), work(tx)); err != nil || did == "" {
			return err
		}
		return s.Base.Log.Append(tx, audit.Entry{Action: "whatsapp.received", Subject: "whatsapp/" + s.settings.Only().ID, Detail: did})
	})
}

// remember opens the window in which free text may go to a person, and learns the id of one who may hide their number.
func (s *Line) remember(tx *store.Tx, e *stored) error {
	if e.Number == "" {
		return nil
	}
	var wrote int64
	if e.Status == "" {
		wrote = min(e.At.UnixMilli(), e.came.UnixMilli())
	}
	return cmp.Or(tx.Exec(`DELETE FROM whatsapp_contacts WHERE seen < ?`, e.came.Add(-remembered).UnixMilli()),
		tx.Exec(`INSERT INTO whatsapp_contacts (number, user_id, wrote, seen) VALUES (?1, ?2, ?3, ?4)
			ON CONFLICT DO UPDATE SET user_id = iif(?2 = '', user_id, ?2), wrote = max(wrote, ?3), seen = ?4`, e.Number, e.UserID, wrote, e.came.UnixMilli()))
}

func (s *Line) handle(ctx context.Context, e *stored) (err error) {
	if e.Number == "" && e.UserID != "" {
		if e.Number, err = store.Value[string](s.DB, `SELECT number FROM whatsapp_contacts WHERE user_id = ? ORDER BY seen DESC LIMIT 1`, e.UserID); err != nil {
			return err
		}
	}
	if e.Status != "" {
		return s.commit(e, "", func(tx *store.Tx) error {
			_, err := s.Report(tx, conversations.Clue{Channel: conversations.WhatsApp, IDs: []string{e.ID, e.Key}}, conversations.Status(e.Status), e.Problem)
			return err
		})
	}
	if code := linkWords.FindStringSubmatch(e.Text); code != nil && e.Number != "" {
		// Any word of ten letters has a code's shape, as in "link atualizado".
		if offered, err := linkWhere(s.DB, `code = ?`, codeMark(code[1])); err != nil {
			return err
		} else if offered != nil {
			return s.link(ctx, e, code[1])
		}
	}
	l, err := linkWhere(s.DB, `number = ?`, e.Number)
	if err != nil {
		return err
	}
	c, err := s.conversationOf(e, l != nil)
	switch {
	case err != nil:
		return err
	case c != nil:
		a, err := s.arrival(ctx, e, conversations.Reply, c.Task)
		if err != nil {
			return err
		}
		defer a.Close()
		return s.commit(e, "reply", func(tx *store.Tx) error { return s.Take(tx, c.ID, a) })
	case l != nil:
		return s.ask(ctx, e, l)
	}
	return s.commit(e, "stranger", func(*store.Tx) error { return nil })
}

// conversationOf prefers the one whose message is quoted. What a linked member writes is new work, unless a reply is awaited.
func (s *Line) conversationOf(e *stored, linked bool) (*conversations.Conversation, error) {
	quoted, err := s.Find(conversations.Clue{Channel: conversations.WhatsApp, IDs: []string{e.Answers}})
	if err != nil {
		return nil, err
	}
	for i := range quoted {
		if quoted[i].Address == e.Number {
			return &quoted[i], nil
		}
	}
	c, err := s.Latest(e.Number)
	if c != nil && linked && !c.Awaiting {
		return nil, err
	}
	return c, err
}

func (s *Line) arrival(ctx context.Context, e *stored, kind conversations.Kind, task store.ID) (*conversations.Arrival, error) {
	a := &conversations.Arrival{Kind: kind, WireID: e.ID, Body: conversations.Body{From: e.Number, Text: strings.TrimSpace(e.Text)}, Written: e.At}
	var files []formats.File
	if e.MediaID != "" {
		err := s.call(func(c cloud.Client) error {
			data, err := c.Download(ctx, e.MediaID)
			if err == nil {
				files = []formats.File{{Name: cmp.Or(e.FileName, "attachment"+mimetype.Detect(data).Extension()), Data: data}}
			}
			return err
		})
		if err != nil && fault.Public(err) == nil && s.Now().Sub(e.came) < mediaPatience {
			return nil, errors.New("its file cannot be fetched yet") // the cause may hold an address that is a key to the file
		} else if err != nil {
			a.Text = strings.TrimSpace(a.Text + "\n[A file came with this, and could not be fetched.]")
		}
	}
	return a, s.Prepare(a, task, files)
}
