package queues

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/core/webhook"
	"deskhand/app/formats/text"
	"deskhand/app/work/mywork"
)

// repeatsWithin is how long the same body, with no key, counts as a sender's retry.
const repeatsWithin = 10 * time.Minute

// Accepted says that a request is on disk.
type Accepted struct {
	ID        store.ID `json:"id"`
	Category  string   `json:"category"`
	Duplicate bool     `json:"duplicate" doc:"It came before, so nothing was added"`
}

type delivery struct {
	api.Slug
	webhook.Bearer
	Key     string `header:"Idempotency-Key" maxLength:"255" doc:"The dedupe key. The body's field dedupe_key does too"`
	RawBody []byte
}

func doorOf(q *Queue) webhook.Door { return webhook.Door{Noun: noun, ID: q.ID} }

func (s *Queues) registerWebhooks() {
	api.Handle(s.API, api.Route{Pattern: "POST " + one + "/intake-token", Summary: "Make a queue's webhook token, in place of any other", InPerson: true},
		func(_ context.Context, m *people.Member, in *api.Slug) (*api.Body[webhook.Secret], error) {
			var secret webhook.Secret
			err := s.withDoor(m, in.Slug, func(tx *store.Tx, door webhook.Door) (err error) {
				secret, err = door.Make(tx, s.Log, m.ID, s.Now())
				return err
			})
			return api.Answer(secret, err)
		})
	api.Handle(s.API, api.Route{Pattern: "DELETE " + one + "/intake-token", Summary: "Revoke a queue's webhook token"},
		func(_ context.Context, m *people.Member, in *api.Slug) (*api.None, error) {
			return nil, s.withDoor(m, in.Slug, func(tx *store.Tx, door webhook.Door) error { return door.Revoke(tx, s.Log, m.ID) })
		})
	api.Handle(s.API, api.Route{Pattern: "POST /hooks/queues/{slug}", Summary: "Send a queue a request, with its webhook token and any body", Public: true, AnyBody: true},
		func(_ context.Context, _ *people.Member, in *delivery) (*api.Body[Accepted], error) {
			return api.Answer(s.deliver(in))
		})
}

func (s *Queues) withDoor(m *people.Member, slug string, fn func(*store.Tx, webhook.Door) error) error {
	q, err := s.known(m, slug)
	if err != nil {
		return err
	}
	if !s.keeps(m, q) {
		return errNotKeeper
	}
	return s.DB.Write(func(tx *store.Tx) error { return fn(tx, doorOf(q)) })
}

func (s *Queues) deliver(d *delivery) (accepted Accepted, _ error) {
	a := &arrival{admit: func(db store.Querier, q *Queue) (string, error) {
		token, err := doorOf(q).Open(db, d.Bearer, func(maker string) bool { return s.keeps(s.Access.Directory.Members.ByID(maker), q) })
		if err != nil {
			return "", err
		}
		return token.Maker, nil
	}}
	q := s.Set.ByKey(d.Slug.Slug)
	if q == nil {
		return accepted, webhook.ErrRefused
	}
	if _, err := a.admit(s.DB, q); err != nil { // before a stranger's request gets near the writer
		return accepted, err
	}
	body, err := text.Decode(d.RawBody)
	if err != nil && len(d.RawBody) > 0 {
		return accepted, fault.Invalid("body", "is not text; send files in the field files of a JSON object")
	}
	if a.Request, err = requestOf(q, body); err != nil {
		return accepted, err
	}
	if a.mark = markOf(q, "webhook", cmp.Or(d.Key, a.DedupeKey)); d.Key == "" && a.DedupeKey == "" {
		a.mark, a.lasts = markOf(q, "body", body), repeatsWithin
	}
	if accepted.ID, accepted.Duplicate, err = s.receive(q, a); err != nil {
		return accepted, err
	}
	it, err := mywork.Get(s.DB, accepted.ID)
	if err == nil {
		accepted.Category = it.Category
	}
	return accepted, err
}

// requestOf reads another system's body, whose shape is not ours to choose. Whatever is no field of a request is kept in the text.
func requestOf(q *Queue, body string) (r Request, _ error) {
	fields := webhook.Fields([]byte(body))
	take := func(fits func(string) bool, names ...string) string {
		for _, name := range names {
			if value := strings.TrimSpace(fields[name]); value != "" && fits(value) {
				delete(fields, name)
				return value
			}
		}
		return ""
	}
	always := func(string) bool { return true }
	if len(fields) == 0 {
		r.Body = body
	} else {
		r.Title = take(func(title string) bool { return len([]rune(title)) <= 300 }, "title", "subject", "summary")
		r.Priority = strings.ToLower(take(func(name string) bool { return slices.Contains(task.Priorities, strings.ToLower(name)) }, "priority"))
		r.Category = take(func(name string) bool { return q.named(name) != nil }, "category")
		r.Body, r.DedupeKey = take(always, "body", "text", "description"), take(always, "dedupe_key")
		take(func(list string) bool { return decodeFiles(list, &r.Files) }, "files")
		r.Body = strings.TrimSpace(r.Body + "\n\n" + lines(fields))
	}
	return r, config.Validate(&r)
}

func decodeFiles(list string, files *[]api.Upload) bool {
	var sent []api.Upload
	if json.Unmarshal([]byte(list), &sent) != nil || slices.ContainsFunc(sent, func(u api.Upload) bool { return u.Content == "" }) {
		return false
	}
	*files = sent
	return true
}

func lines(fields map[string]string) string {
	var all strings.Builder
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if fields[name] != "" {
			all.WriteString(name + ": " + fields[name] + "\n")
		}
	}
	return all.String()
}
