package standing

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/formats/text"
)

const largestBody = 1 << 20

// Webhook is what may be known of a standing task's token.
type Webhook struct {
	Maker string    `json:"made_by" doc:"A member's id. The token works while they may change the employee"`
	Made  time.Time `json:"made_at"`
	hash  string
}

// Secret is shown once.
type Secret struct {
	Token string `json:"token"`
}

// Accepted says that an event is on disk, and will get its run.
type Accepted struct {
	Event     store.ID `json:"event"`
	Duplicate bool     `json:"duplicate" doc:"Its dedupe key came before, so nothing was added"`
}

type delivery struct {
	ByID
	Authorization string `header:"Authorization" doc:"Bearer and the webhook's token"`
	Key           string `header:"Idempotency-Key" maxLength:"255" doc:"The dedupe key. The body's field dedupe_key does too"`
	RawBody       []byte
}

func webhookOf(q store.Querier, id string) (*Webhook, error) {
	return store.One(q, func(w *Webhook) []any { return []any{&w.hash, &w.Maker, store.Millis{To: &w.Made}} },
		`SELECT hash, maker, made FROM standing_webhooks WHERE standing = ?`, id)
}

func (f *feature) registerWebhooks() {
	api.Handle(f.API, api.Route{Pattern: "POST " + one + "/webhook", Summary: "Make a standing task's webhook token, in place of any other", InPerson: true},
		func(_ context.Context, m *people.Member, in *ByID) (*api.Body[Secret], error) {
			token := "dhw_" + rand.Text()
			return api.Answer(Secret{token}, f.withTask(m, in.ID, people.Change, func(tx *store.Tx, t *Task) error {
				if err := f.mustCover(m, t.Employee); err != nil {
					return err
				}
				f.announce(tx, t.ID)
				return cmp.Or(tx.Exec(`REPLACE INTO standing_webhooks VALUES (?, ?, ?, ?)`, t.ID, audit.Digest(t.ID, []byte(token)), m.ID, f.Now().UnixMilli()),
					f.Log.Append(tx, auditOf(m.ID, "standing_task.token_made", t.ID, "")))
			}))
		})
	api.Handle(f.API, api.Route{Pattern: "DELETE " + one + "/webhook", Summary: "Revoke a standing task's webhook token"},
		func(_ context.Context, m *people.Member, in *ByID) (*api.None, error) {
			return nil, f.withTask(m, in.ID, people.Change, func(tx *store.Tx, t *Task) error {
				f.announce(tx, t.ID)
				return cmp.Or(tx.Exec(`DELETE FROM standing_webhooks WHERE standing = ?`, t.ID), f.Log.Append(tx, auditOf(m.ID, "standing_task.token_revoked", t.ID, "")))
			})
		})
	api.Handle(f.API, api.Route{Pattern: "POST " + one + "/trigger", Summary: "Queue a run, with the webhook's token and any body", Public: true, AnyBody: true},
		func(_ context.Context, _ *people.Member, in *delivery) (*api.Body[Accepted], error) {
			return api.Answer(f.deliver(in))
		})
}

// authenticate gives one answer for a wrong token and for a standing task that is not there.
func (f *feature) authenticate(q store.Querier, d *delivery) (*Task, *Webhook, error) {
	t, err := f.standing.in(q, d.ID)
	if err != nil {
		return nil, nil, err
	}
	w, err := webhookOf(q, d.ID)
	token := d.Authorization[strings.LastIndex(d.Authorization, " ")+1:]
	if w == nil || t == nil || subtle.ConstantTimeCompare([]byte(audit.Digest(t.ID, []byte(token))), []byte(w.hash)) != 1 || !f.may(f.member(w.Maker), people.Change, t) {
		return nil, nil, cmp.Or(err, fault.New(http.StatusUnauthorized, "Send this standing task's webhook token as Authorization: Bearer TOKEN. One stops working when its maker leaves."))
	}
	return t, w, nil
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
	fields, mark := fieldsOf(body), ""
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

// fieldsOf gives the top fields of a JSON object as text. Numbers keep their digits.
func fieldsOf(body []byte) map[string]string {
	var raw map[string]json.RawMessage
	_ = json.Unmarshal(body, &raw) // any other body has no fields
	fields := map[string]string{}
	for name, value := range raw {
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		fields[name] = text
	}
	return fields
}
