package standing

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/webhook"
	"deskhand/app/formats/text"
)

const largestBody = 1 << 20

// Accepted says that an event is on disk, and will get its run.
type Accepted struct {
	Event     store.ID `json:"event"`
	Duplicate bool     `json:"duplicate" doc:"Its dedupe key came before, so nothing was added"`
}

type delivery struct {
	ByID
	webhook.Bearer
	Key     string `header:"Idempotency-Key" maxLength:"255" doc:"The dedupe key. The body's field dedupe_key does too"`
	RawBody []byte
}

func doorOf(id string) webhook.Door { return webhook.Door{Noun: "standing_task", ID: id} }

func (f *feature) registerWebhooks() {
	api.Handle(f.API, api.Route{Pattern: "POST " + one + "/webhook", Summary: "Make a standing task's webhook token, in place of any other", InPerson: true},
		func(_ context.Context, m *people.Member, in *ByID) (*api.Body[webhook.Secret], error) {
			var secret webhook.Secret
			err := f.withTask(m, in.ID, people.Change, func(tx *store.Tx, t *Task) (err error) {
				if err := f.mustCover(m, t.Employee); err != nil {
					return err
				}
				f.announce(tx, t.ID)
				secret, err = doorOf(t.ID).Make(tx, f.Log, m.ID, f.Now())
				return err
			})
			return api.Answer(secret, err)
		})
	api.Handle(f.API, api.Route{Pattern: "DELETE " + one + "/webhook", Summary: "Revoke a standing task's webhook token"},
		func(_ context.Context, m *people.Member, in *ByID) (*api.None, error) {
			return nil, f.withTask(m, in.ID, people.Change, func(tx *store.Tx, t *Task) error {
				f.announce(tx, t.ID)
				return doorOf(t.ID).Revoke(tx, f.Log, m.ID)
			})
		})
	api.Handle(f.API, api.Route{Pattern: "POST " + one + "/trigger", Summary: "Queue a run, with the webhook's token and any body", Public: true, AnyBody: true},
		func(_ context.Context, _ *people.Member, in *delivery) (*api.Body[Accepted], error) {
			return api.Answer(f.deliver(in))
		})
}

func (f *feature) authenticate(q store.Querier, d *delivery) (*Task, *webhook.Token, error) {
	t, err := f.standing.In(q, d.ID)
	if err != nil {
		return nil, nil, err
	}
	w, err := doorOf(d.ID).Open(q, d.Bearer, func(maker string) bool { return t != nil && f.may(f.member(maker), people.Change, t) })
	return t, w, err
}

func (f *feature) deliver(d *delivery) (accepted Accepted, err error) {
	if _, _, err := f.authenticate(f.DB, d); err != nil { // before a stranger's request gets near the writer
		return accepted, err
	}
	if len(d.RawBody) > largestBody {
		return accepted, fault.TooLarge("body", "can be at most %d MB", largestBody>>20)
	}
	if err := f.DB.Reserve.Room(len(d.RawBody)); err != nil {
		return accepted, err
	}
	decoded, notText := text.Decode(d.RawBody)
	body := []byte(decoded)
	fields, mark := webhook.Fields(body), ""
	if key := cmp.Or(d.Key, fields["dedupe_key"]); key != "" {
		mark = audit.Digest(d.ID, []byte("key/"+key))
	}
	in, data := &input{Cause: byWebhook, At: f.Now(), Values: map[string]string{}}, d.RawBody
	switch {
	case len(body) <= longestValue && (notText == nil || len(d.RawBody) == 0):
		in.Body, data = strings.TrimSpace(string(body)), nil
	case json.Valid(body):
		in.File = "webhook.json"
	default:
		in.File = "webhook.txt"
	}
	err = f.DB.Write(func(tx *store.Tx) error {
		t, w, err := f.authenticate(tx, d)
		if err != nil {
			return err
		}
		if !t.Enabled {
			return fault.Conflict("This standing task is switched off.")
		}
		for _, v := range t.Variables {
			in.Values[v.Name] = fields[v.Name]
		}
		if err := t.accepts(in.Values); err != nil {
			return err
		}
		in.From = w.Maker
		accepted.Event, accepted.Duplicate, err = f.enqueue(tx, t.ID, mark, in, data)
		return err
	})
	return accepted, err
}
