package erasure

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/content"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const noun = "subject_request"

var admins = []string{string(people.Configure)}

// The statuses of a request. From erased on it is closed, and no longer says whom it was about.
const (
	searching    = "searching"
	found        = "found"
	waiting      = "waiting"
	erasing      = "erasing"
	erased       = "erased"
	nothingFound = "nothing_found"
	rejected     = "rejected"
	closed       = "closed"
)

// What becomes of a match. It is erased or waiting in the end, unless it is one of the others.
const (
	toErase = "to_erase"
	held    = "held"
	manual  = "manual"
	unread  = "unread"
	kept    = "kept"
	remains = "remains"
)

// Request is the record of one person's request.
type Request struct {
	ID        store.ID  `json:"id"`
	Status    string    `json:"status" enum:"searching,found,waiting,erasing,erased,nothing_found,rejected,closed" doc:"waiting is for a second admin. closed is withdrawn or expired"`
	Requester string    `json:"requester" doc:"The id of the admin who made it, or who asked for the erasure"`
	DecidedBy string    `json:"decided_by,omitempty"`
	Created   time.Time `json:"created"`
	// sealed is the identifiers. erase asks for approval as soon as the search ends, and task carries that decision.
	sealed []byte
	erase  bool
	task   store.ID
}

const selectRequest = `SELECT id, status, requester, decided_by, created, sealed, erase, task FROM subject_requests `

func requestFields(r *Request) []any {
	return []any{&r.ID, &r.Status, &r.Requester, &r.DecidedBy, store.Millis{To: &r.Created}, &r.sealed, &r.erase, &r.task}
}

func requestOf(q store.Querier, id store.ID) (*Request, error) {
	r, err := store.One(q, requestFields, selectRequest+`WHERE id = ?`, id)
	if r == nil && err == nil {
		return nil, fault.NotFound("request")
	}
	return r, err
}

func (x *Eraser) requestsThatAre(status string) ([]Request, error) {
	return store.All(x.DB, requestFields, selectRequest+`WHERE status = ? ORDER BY id`, status)
}

func (x *Eraser) identifiers(r *Request) (all []string, err error) {
	text, err := x.Vault.Unseal(noun, r.sealed)
	if err != nil {
		return nil, err
	}
	return all, json.Unmarshal([]byte(text), &all)
}

func (x *Eraser) personOf(r *Request) (*content.Person, error) {
	identifiers, err := x.identifiers(r)
	if err != nil {
		return nil, err
	}
	return content.NewPerson(identifiers...)
}

// move gives a request its next status, and audits that with its counts.
func (x *Eraser) move(tx *store.Tx, r *Request, status, actor string) error {
	r.Status = status
	err := tx.Exec(`UPDATE subject_requests SET status = ?, requester = ?, decided_by = ?, task = ? WHERE id = ?`, status, r.Requester, r.DecidedBy, r.task, r.ID)
	if err == nil && r.sealed != nil && slices.Contains([]string{nothingFound, rejected, closed}, status) {
		err = x.forget(tx, r)
	}
	if err != nil {
		return err
	}
	counts, err := countsOf(tx, r.ID)
	if err != nil {
		return err
	}
	var detail []string
	for _, outcome := range slices.Sorted(maps.Keys(counts)) {
		detail = append(detail, fmt.Sprintf("%s=%d", outcome, counts[outcome]))
	}
	x.announce(tx)
	return x.audit(tx, r, actor, status, strings.Join(detail, " "))
}

// forget leaves nothing of whom the request was about.
func (x *Eraser) forget(tx *store.Tx, r *Request) error {
	if err := tx.Exec(`UPDATE subject_requests SET sealed = NULL WHERE id = ?`, r.ID); err != nil {
		return err
	}
	return x.owe(tx, purgeChore)
}

func (x *Eraser) announce(tx *store.Tx) {
	tx.OnCommit(func() { x.Hub.Publish(live.Event{Kind: noun, Audience: admins}) })
}

// audit gives no digest of the identifiers, since there are few enough CPFs to try them all.
func (x *Eraser) audit(tx *store.Tx, r *Request, actor, action, detail string) error {
	return x.Log.Append(tx, audit.Entry{Actor: actor, Action: noun + "." + action, Subject: noun + "/" + r.ID.String(), Detail: detail})
}

func countsOf(q store.Querier, id store.ID) (map[string]int, error) {
	type count struct {
		outcome string
		n       int
	}
	counts := map[string]int{}
	return counts, store.Each(q, func(c *count) []any { return []any{&c.outcome, &c.n} }, func(c count) error {
		counts[c.outcome] = c.n
		return nil
	}, `SELECT outcome, count(*) FROM subject_matches WHERE request = ? GROUP BY outcome`, id)
}
