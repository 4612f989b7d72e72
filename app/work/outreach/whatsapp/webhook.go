package whatsapp

import (
	"cmp"
	"context"
	"crypto/subtle"
	"net/http"

	cloud "deskhand/app/connectors/whatsapp"
	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const hook = "/hooks/whatsapp/{company}"

// Hook is the webhook's path.
type Hook struct {
	Company string `path:"company" doc:"Any word: a site has one number"`
}

type challenge struct {
	Hook
	Mode      string `query:"hub.mode"`
	Token     string `query:"hub.verify_token"`
	Challenge string `query:"hub.challenge" maxLength:"200"`
}

type echo struct {
	Type   string `header:"Content-Type"`
	Policy string `header:"X-Content-Type-Options"`
	Body   []byte
}

type delivery struct {
	Hook
	Signature string `header:"X-Hub-Signature-256"`
	RawBody   []byte
}

// Taken says that a call's events are on disk.
type Taken struct {
	New int `json:"new" doc:"How many had not come before"`
}

// Number is the site's, as people dial it.
type Number struct {
	Number string `json:"number"`
}

var errUnsigned = fault.New(http.StatusUnauthorized, "This is not signed with the app secret, or WhatsApp is not set up.")

func (s *Line) routes() {
	api.SingleFor(s.API, "/api/whatsapp", "WhatsApp's settings", s.settings, people.Configure)
	api.Handle(s.API, api.Route{Pattern: "POST /api/whatsapp/test", Summary: "Ask WhatsApp for the site's number, which proves the token", Right: people.Configure}, s.test)
	api.Handle(s.API, api.Route{Pattern: "GET " + hook, Summary: "Answer WhatsApp's check of the webhook, with the verify token", Public: true},
		func(_ context.Context, _ *people.Member, in *challenge) (*echo, error) {
			if token := s.secret(s.settings.Only().VerifyToken); token == "" || in.Mode != "subscribe" || !same(in.Token, token) {
				return nil, fault.New(http.StatusUnauthorized, "This is not the verify token.")
			}
			return &echo{"text/plain; charset=utf-8", "nosniff", []byte(in.Challenge)}, nil
		})
	api.Handle(s.API, api.Route{Pattern: "POST " + hook, Summary: "Take WhatsApp's messages and statuses, signed with the app secret", Public: true, AnyBody: true},
		func(_ context.Context, _ *people.Member, in *delivery) (*api.Body[Taken], error) {
			return api.Answer(s.deliver(in))
		})
}

func (s *Line) test(ctx context.Context, _ *people.Member, _ *api.None) (*api.Body[Number], error) {
	if s.Host() == "" {
		return nil, fault.Conflict("WhatsApp is not set up.")
	}
	var found Number
	err := s.call(func(c cloud.Client) (err error) {
		found.Number, err = c.Number(ctx)
		return err
	})
	if err != nil {
		return nil, fault.New(http.StatusBadGateway, "%v", err)
	}
	return api.Answer(found, nil)
}

// secret is empty while it is not set, or WhatsApp is off.
func (s *Line) secret(reference string) string {
	if s.Host() == "" {
		return ""
	}
	value, _ := s.Vault.Resolve(reference) // nothing is let in without it
	return value
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// deliver stores each event with its mark before it answers, since WhatsApp repeats a call for a week.
func (s *Line) deliver(in *delivery) (taken Taken, _ error) {
	c := s.settings.Only()
	if secret := s.secret(c.AppSecret); secret == "" || !same(in.Signature, cloud.Signature(secret, in.RawBody)) {
		return taken, errUnsigned
	}
	events, err := cloud.Events(in.RawBody, c.NumberID)
	if err != nil {
		return taken, fault.Invalid("body", "is not what WhatsApp's webhook sends")
	}
	if err := s.DB.Reserve.Room(len(in.RawBody)); err != nil || len(events) == 0 {
		return taken, err
	}
	err = s.DB.Write(func(tx *store.Tx) error {
		for i := range events {
			// A message's id holds its sender's number.
			fresh, err := store.Value[bool](tx, `INSERT OR IGNORE INTO whatsapp_seen VALUES (?) RETURNING 1`, audit.Digest(events[i].Status, []byte(events[i].ID)))
			if fresh {
				taken.New++
				err = cmp.Or(err, tx.Exec(`INSERT INTO whatsapp_events (at, event) VALUES (?, ?)`, s.Now().UnixMilli(), store.JSON{To: &events[i]}))
			}
			if err != nil {
				return err
			}
		}
		tx.OnCommit(s.rouse)
		return nil
	})
	return taken, err
}
