package whatsapp

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"regexp"
	"strings"
	"time"
)

// Signature is the header X-Hub-Signature-256 of a body.
func Signature(appSecret string, body []byte) string {
	mac := hmac.New(sha256.New, []byte(appSecret))
	mac.Write(body)
	return "sha256=" + hex.EncodeToString(mac.Sum(nil))
}

// Event is a message that came in or, with a status, news of one that went out.
type Event struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Number is as [Canonical] gives it. It is empty for a person who hides it, and UserID then tells who they are.
	Number string `json:"number,omitempty"`
	UserID string `json:"user_id,omitempty"`

	// Status is sent, delivered, read or failed.
	Status  string `json:"status,omitempty"`
	Key     string `json:"key,omitempty"`
	Problem string `json:"problem,omitempty"`

	// Answers is the id of the message that this one quotes.
	Answers  string `json:"answers,omitempty"`
	Text     string `json:"text,omitempty"`
	MediaID  string `json:"media_id,omitempty"`
	FileName string `json:"file_name,omitempty"`
}

type media struct{ ID, Caption, Filename string }

type incoming struct {
	ID, From, Type                string
	UserID                        string `json:"from_user_id"`
	Timestamp                     json.Number
	Context                       struct{ ID string }
	Text                          struct{ Body string }
	Button                        struct{ Text string }
	Document, Image, Audio, Video media
	Interactive                   struct {
		Button struct{ Title string } `json:"button_reply"`
		List   struct{ Title string } `json:"list_reply"`
	}
}

type status struct {
	ID, Status string
	Timestamp  json.Number
	Recipient  string `json:"recipient_id"`
	UserID     string `json:"recipient_user_id"`
	Key        string `json:"biz_opaque_callback_data"`
	Errors     []Refusal
}

type change struct {
	Metadata struct {
		NumberID string `json:"phone_number_id"`
	}
	Messages []incoming
	Statuses []status
}

// Events reads what a webhook's body says about one phone number. A reaction is no message.
func Events(body []byte, numberID string) (events []Event, _ error) {
	var payload struct {
		Entry []struct{ Changes []struct{ Value change } }
	}
	if err := json.Unmarshal(body, &payload); err != nil {
		return nil, err
	}
	for _, entry := range payload.Entry {
		for _, c := range entry.Changes {
			if c.Value.Metadata.NumberID == numberID {
				events = append(events, c.Value.events()...)
			}
		}
	}
	return events, nil
}

func (c change) events() (events []Event) {
	for _, s := range c.Statuses {
		event := Event{ID: s.ID, At: moment(s.Timestamp), Number: Canonical(s.Recipient), UserID: s.UserID, Status: s.Status, Key: s.Key}
		if len(s.Errors) > 0 {
			event.Problem = s.Errors[0].Error()
		}
		events = append(events, event)
	}
	for _, m := range c.Messages {
		if m.Type == "reaction" || m.Type == "system" {
			continue
		}
		file := cmp.Or(m.Document, m.Image, m.Audio, m.Video)
		event := Event{
			ID: m.ID, At: moment(m.Timestamp), Number: Canonical(m.From), UserID: m.UserID, Answers: m.Context.ID, MediaID: file.ID, FileName: file.Filename,
			Text: cmp.Or(m.Text.Body, m.Button.Text, m.Interactive.Button.Title, m.Interactive.List.Title, file.Caption),
		}
		if event.Text == "" && file.ID == "" {
			event.Text = "[A message of the type " + m.Type + ", which Deskhand cannot show.]"
		}
		events = append(events, event)
	}
	return events
}

func moment(seconds json.Number) time.Time {
	n, _ := seconds.Int64() // none is long ago
	return time.Unix(n, 0).UTC()
}

var (
	notDigit = regexp.MustCompile(`\D`)
	// WhatsApp knows older Brazilian mobiles without their ninth digit, and Mexican ones with a 1 that is no longer dialled.
	shortBrazilian = regexp.MustCompile(`^(55\d\d)([6-9]\d{7})$`)
	longMexican    = regexp.MustCompile(`^521(\d{10})$`)
)

// Canonical spells a number that starts with its country's code as + and digits, the same way however WhatsApp spells it.
func Canonical(number string) string {
	digits := strings.TrimLeft(notDigit.ReplaceAllString(number, ""), "0")
	if digits == "" {
		return ""
	}
	return "+" + longMexican.ReplaceAllString(shortBrazilian.ReplaceAllString(digits, "${1}9$2"), "52$1")
}
