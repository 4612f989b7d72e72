package meetings

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/webhook"
	"deskhand/app/formats/text"
)

const (
	// hookPath ends in the company's name, which can be any: a site serves one company.
	hookPath = "/hooks/meetings/"
	// A title alone is looked for among the meetings that began this long ago, or are about to.
	titleSince, titleSoon = 48 * time.Hour, time.Hour
)

var door = webhook.Door{Noun: "meetings", ID: "transcripts"}

// Hook is the transcripts webhook.
type Hook struct {
	Path  string         `json:"path"`
	Token string         `json:"token,omitempty" doc:"Shown only when it is made"`
	Made  *webhook.Token `json:"made,omitzero" doc:"Missing while there is no token"`
}

// Which names a meeting in any way that a calling program may know it.
type Which struct {
	Meeting string `query:"meeting_id" doc:"Deskhand's id"`
	Event   string `query:"event" doc:"The calendar's id or iCalendar UID of a meeting that was booked from here, or the link to its call"`
	Title   string `query:"title" doc:"That of one meeting that began in the last two days, or within an hour of starts_at"`
	Start   string `query:"starts_at"`
}

type delivery struct {
	Company string `path:"company" doc:"Any name"`
	webhook.Bearer
	Which
	FileName string `query:"file_name"`
	RawBody  []byte
}

func (s *Meetings) registerWebhook() {
	manage := func(method, summary string, act func(*store.Tx, *people.Member) (webhook.Secret, error)) {
		route := api.Route{Pattern: method + " /api/meetings-token", Summary: summary, Right: people.Configure, InPerson: method == http.MethodPost}
		api.Handle(s.API, route, func(_ context.Context, m *people.Member, _ *api.None) (*api.Body[Hook], error) {
			var secret webhook.Secret
			var err error
			if act != nil {
				err = s.DB.Write(func(tx *store.Tx) (err error) {
					tx.OnCommit(func() { s.Hub.Publish(live.Event{Kind: noun, Audience: []string{string(people.Configure)}}) })
					secret, err = act(tx, m)
					return err
				})
			}
			made, madeErr := door.Token(s.DB)
			return api.Answer(Hook{Path: hookPath + "company", Token: secret.Token, Made: made}, cmp.Or(err, madeErr))
		})
	}
	manage(http.MethodGet, "Tell whether the transcripts webhook has a token", nil)
	manage(http.MethodPost, "Make the transcripts webhook's token, in place of any other", func(tx *store.Tx, m *people.Member) (webhook.Secret, error) {
		return door.Make(tx, s.Log, m.ID, s.Now())
	})
	manage(http.MethodDelete, "Revoke the transcripts webhook's token", func(tx *store.Tx, m *people.Member) (webhook.Secret, error) {
		return webhook.Secret{}, door.Revoke(tx, s.Log, m.ID)
	})
	api.Handle(s.API, api.Route{Pattern: "POST " + hookPath + "{company}", Summary: "Send a transcript, as JSON or as the file itself, with the webhook's token", Public: true, AnyBody: true}, s.deliver)
}

func (s *Meetings) deliver(ctx context.Context, _ *people.Member, in *delivery) (*api.Body[Received], error) {
	open := func(q store.Querier) error {
		_, err := door.Open(q, in.Bearer, func(maker string) bool { return s.Access.Directory.Holds(s.member(maker), people.Configure) })
		return err
	}
	if err := open(s.DB); err != nil { // before a stranger's request is read
		return nil, err
	}
	words, err := s.unpack(ctx, in)
	if err != nil {
		return nil, err
	}
	got, err := s.receive(words, "", func(q store.Querier) (*record, *people.Member, error) {
		if err := open(q); err != nil {
			return nil, nil, err
		}
		r, err := s.which(q, in.Which)
		if err != nil {
			return nil, nil, err
		}
		return r, s.member(r.Organizer), nil
	})
	if errors.Is(err, errNoEmployee) {
		err = fault.Conflict("The meeting has no employee to whom its organizer can give the minutes. Choose one, and send the transcript again.")
	}
	return api.Answer(got, err)
}

// unpack takes a JSON object for an envelope, in which other programs' fields do no harm, and any other body for the file itself.
func (s *Meetings) unpack(ctx context.Context, in *delivery) (string, error) {
	body, err := text.Decode(in.RawBody)
	if err != nil || !strings.HasPrefix(strings.TrimSpace(body), "{") {
		return s.wordsOf(ctx, "body", file.Content{Name: cmp.Or(in.FileName, transcriptFile), Data: in.RawBody})
	}
	var envelope struct {
		Transcript
		Meeting      json.RawMessage `json:"meeting_id"`
		Event, Title string
		Start        string `json:"starts_at"`
	}
	if err := json.Unmarshal([]byte(body), &envelope); err != nil {
		return "", fault.Invalid("body", "is not the expected JSON: %v", err)
	}
	if id := strings.Trim(string(envelope.Meeting), `"`); id != "null" {
		in.Meeting = cmp.Or(in.Meeting, id)
	}
	in.Event, in.Title, in.Start = cmp.Or(in.Event, envelope.Event), cmp.Or(in.Title, envelope.Title), cmp.Or(in.Start, envelope.Start)
	return s.words(ctx, envelope.Transcript)
}

// which refuses to guess, since the wrong meeting's attendees would read the minutes.
func (s *Meetings) which(q store.Querier, w Which) (*record, error) {
	var found []record
	var err error
	switch {
	case w.Meeting != "":
		found, err = store.All(q, (*record).fields, selectRecords+`WHERE id = ?`, w.Meeting)
	case w.Event != "":
		found, err = store.All(q, (*record).fields, selectRecords+`WHERE ? IN (state ->> '$.booking.event', state ->> '$.booking.uid', state ->> '$.booking.link')`, w.Event)
	case folded(w.Title) != "":
		from, to := s.Now().Add(-titleSince), s.Now().Add(titleSoon)
		if w.Start != "" {
			start, err := timeOf(w.Start, s.Calendars.Zone())
			if err != nil {
				return nil, err
			}
			from, to = start.Add(-titleSoon), start.Add(titleSoon)
		}
		found, err = store.All(q, (*record).fields, selectRecords+`WHERE starts BETWEEN ? AND ?`, from.UnixMilli(), to.UnixMilli())
		found = slices.DeleteFunc(found, func(r record) bool { return folded(r.Title) != folded(w.Title) })
	default:
		return nil, fault.Invalid("meeting_id", "name the meeting by meeting_id, event or title")
	}
	switch found = slices.DeleteFunc(found, func(r record) bool { return r.Deleted }); len(found) {
	case 0:
		return nil, cmp.Or(err, fault.NotFound(noun))
	case 1:
		return &found[0], nil
	}
	return nil, fault.Conflict("Several meetings fit. Add starts_at, or name it by meeting_id.")
}
