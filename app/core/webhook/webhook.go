// Package webhook keeps the tokens with which other systems send work in. A token is shown once, and only its digest is stored.
package webhook

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// Token is what may be known of a token.
type Token struct {
	Maker string    `json:"made_by" doc:"A member's id. The token works while they could make another"`
	Made  time.Time `json:"made_at"`
	hash  string
}

// Secret is shown once.
type Secret struct {
	Token string `json:"token"`
}

// Bearer is embedded in the input of a webhook's route.
type Bearer struct {
	Authorization string `header:"Authorization" doc:"Bearer and the webhook's token"`
}

// Door is what a token opens, and has at most one. Noun and ID name it in the audit log.
type Door struct{ Noun, ID string }

// ErrRefused is the one answer for a wrong token and for a door that is not there.
var ErrRefused = fault.New(http.StatusUnauthorized, "Send this webhook's token as Authorization: Bearer TOKEN. One stops working when its maker leaves.")

func (d Door) subject() string { return d.Noun + "/" + d.ID }

// Token returns the door's, or nil.
func (d Door) Token(q store.Querier) (*Token, error) {
	return store.One(q, func(t *Token) []any { return []any{&t.hash, &t.Maker, store.Millis{To: &t.Made}} },
		`SELECT hash, maker, made FROM webhook_tokens WHERE door = ?`, d.subject())
}

// Make gives the door a new token, in place of any other. Its route is marked InPerson.
func (d Door) Make(tx *store.Tx, log *audit.Log, maker string, now time.Time) (Secret, error) {
	token := "dhw_" + rand.Text()
	return Secret{token}, cmp.Or(
		tx.Exec(`REPLACE INTO webhook_tokens VALUES (?, ?, ?, ?)`, d.subject(), audit.Digest(d.subject(), []byte(token)), maker, now.UnixMilli()),
		log.Append(tx, audit.Entry{Actor: maker, Action: d.Noun + ".token_made", Subject: d.subject()}))
}

// Revoke ends the door's token, if it has one.
func (d Door) Revoke(tx *store.Tx, log *audit.Log, actor string) error {
	had, err := store.Value[bool](tx, `DELETE FROM webhook_tokens WHERE door = ? RETURNING 1`, d.subject())
	if !had {
		return err
	}
	return log.Append(tx, audit.Entry{Actor: actor, Action: d.Noun + ".token_revoked", Subject: d.subject()})
}

// Open returns the token that a request bears, if it is the door's and may holds for its maker.
func (d Door) Open(q store.Querier, b Bearer, may func(maker string) bool) (*Token, error) {
	t, err := d.Token(q)
	sent := audit.Digest(d.subject(), []byte(b.Authorization[strings.LastIndex(b.Authorization, " ")+1:]))
	if t == nil || subtle.ConstantTimeCompare([]byte(sent), []byte(t.hash)) != 1 || !may(t.Maker) {
		return nil, cmp.Or(err, ErrRefused)
	}
	return t, nil
}

// Fields gives the top fields of a JSON object as text. Numbers keep their digits.
func Fields(body []byte) map[string]string {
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
