package mailbox

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"deskhand/app/connectors/imap"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/live"
	"deskhand/app/core/store"
	"deskhand/app/core/vault"
	"deskhand/app/work/outreach/conversations"
)

const (
	pollTimer     = "mailbox.poll"
	tokenPatience = time.Minute
)

var errBacklog = errors.New("the standing task's queue is full, so new requests stay in the mailbox until it has room; replies are still read")

// Health is how reading a mailbox has gone since the site started.
type Health struct {
	LastRead time.Time `json:"last_read,omitzero" doc:"All mail that had come by then is taken in"`
	Problem  string    `json:"problem,omitempty" doc:"Why the last try failed"`
}

// reader lets one look at a mailbox run at a time, with at most one more waiting.
type reader struct {
	turn           sync.Mutex
	wanted, queued atomic.Bool
	health         atomic.Pointer[Health]

	// The rest belongs to whoever has the turn.
	began time.Time // of the last look that came to an end
	// token was got under the settings of tokenVersion.
	token        *oauth2.Token
	tokenVersion string
	// ahead is how far reading has gone past letters that were left, under the settings of aheadVersion.
	ahead        imap.Cursor
	aheadVersion string
}

func (r *reader) status() Health { return *cmp.Or(r.health.Load(), &Health{}) }

func (s *Mailboxes) readerOf(b *Mailbox) *reader {
	r, _ := s.readers.LoadOrStore(b.ID, &reader{})
	return r.(*reader)
}

func (s *Mailboxes) rouse(b *Mailbox) {
	s.readerOf(b).wanted.Store(true)
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// isDeleted asks the database, since a timer can fire before the copy in memory has followed a change.
func (s *Mailboxes) isDeleted(id string) bool {
	stored, err := store.Value[bool](s.DB, `SELECT 1 FROM mailbox_cursors WHERE mailbox = ?`, id)
	return !stored && err == nil
}

// whenDue leaves the talk with a slow server to Run, since timers fire in batches.
func (s *Mailboxes) whenDue(_ context.Context, id string) error {
	b := s.set.ByID(id)
	if s.isDeleted(id) {
		return nil
	} else if b == nil {
		return errors.New("the mailbox is not in force yet")
	}
	s.rouse(b)
	return s.DB.Write(func(tx *store.Tx) error {
		return s.Timers.Set(tx, pollTimer, id, s.Now().Add(time.Duration(b.PollSeconds)*time.Second))
	})
}

// Run reads the mailboxes that are due until ctx ends, beginning with all of them.
func (s *Mailboxes) Run(ctx context.Context) {
	var looking sync.WaitGroup
	defer looking.Wait()
	for _, b := range s.set.All() {
		s.rouse(b)
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		}
		for _, b := range s.set.All() {
			if r := s.readerOf(b); r.wanted.Swap(false) && !r.queued.Swap(true) {
				looking.Go(func() { s.look(ctx, b.ID, r) })
			}
		}
	}
}

// look takes in a mailbox's new mail, and records how that went. One look serves all who asked before it began.
func (s *Mailboxes) look(ctx context.Context, id string, r *reader) {
	asked := time.Now()
	r.turn.Lock()
	defer r.turn.Unlock()
	r.queued.Store(false)
	began, after := time.Now(), Health{LastRead: s.Now().UTC()}
	b, before, secrets := s.set.ByID(id), r.status(), s.Vault.Use()
	if r.began.After(asked) || b == nil || !s.Access.Employees.ByID(b.Employee).Exists() {
		return
	}
	switch err := s.read(ctx, b, r, secrets); {
	case ctx.Err() != nil:
		return
	case errors.Is(err, errBacklog):
		after.Problem = err.Error()
	case err != nil:
		after, r.token = Health{LastRead: before.LastRead, Problem: secrets.Hide(err.Error())}, nil
	}
	r.began = began
	if r.health.Store(&after); after.Problem != before.Problem || before.LastRead.IsZero() != after.LastRead.IsZero() {
		s.Base.Hub.Publish(live.Event{Kind: s.set.Noun, Audience: admins})
	}
	if after.LastRead.Equal(before.LastRead) {
		return
	}
	if err := s.Resume(conversations.Email, b.Employee); err != nil {
		slog.Error("cannot take up deadlines", "cause", err)
	}
}

type place struct {
	imap.Cursor
	since time.Time
}

func (s *Mailboxes) read(ctx context.Context, b *Mailbox, r *reader, secrets *vault.Use) error {
	at, err := store.One(s.DB, func(p *place) []any { return []any{&p.Validity, &p.UID, store.Millis{To: &p.since}} },
		`SELECT validity, uid, since FROM mailbox_cursors WHERE mailbox = ?`, b.ID)
	if at == nil {
		return err
	}
	account := imap.Account{Host: b.Host, Port: b.port(), Security: b.Security, CA: b.CA, Username: b.username(), Folder: b.Folder, Dial: s.Egress.Dial}
	if b.OAuth.TokenURL != "" {
		account.Token, err = s.accessToken(ctx, b, r, secrets)
	} else {
		account.Password, err = secrets.Header(b.Password)
	}
	if err != nil {
		return err
	}
	next, err := account.Read(ctx, at.Cursor, at.since, func(m imap.Message) error { return s.take(b, m, at.since, true) })
	if isQueueFull(err) {
		return cmp.Or(s.readAhead(ctx, b, r, account, at), errBacklog)
	}
	if err != nil || next == at.Cursor {
		return err
	}
	r.aheadVersion = ""
	return s.DB.Write(func(tx *store.Tx) error { return advance(tx, b, next) })
}

func isQueueFull(err error) bool {
	refusal := fault.Public(err)
	return refusal != nil && refusal.Status == http.StatusTooManyRequests
}

// readAhead goes past the letters that their standing task has no room for. The stored cursor stays before them, so none is lost.
func (s *Mailboxes) readAhead(ctx context.Context, b *Mailbox, r *reader, account imap.Account, at *place) error {
	if r.aheadVersion != b.Version {
		r.ahead, r.aheadVersion = at.Cursor, b.Version
	}
	next, err := account.Read(ctx, r.ahead, at.since, func(m imap.Message) error {
		if err := s.take(b, m, at.since, false); !isQueueFull(err) {
			return err
		}
		return nil
	})
	if err == nil {
		r.ahead = next
	}
	return err
}

func advance(tx *store.Tx, b *Mailbox, to imap.Cursor) error {
	return tx.Exec(`UPDATE mailbox_cursors SET validity = ?, uid = ? WHERE mailbox = ? AND identity = ?`, to.Validity, to.UID, b.ID, b.identity())
}

// accessToken stores a new refresh token in the old one's place, since some providers let each be used once.
func (s *Mailboxes) accessToken(ctx context.Context, b *Mailbox, r *reader, secrets *vault.Use) (string, error) {
	if r.token.Valid() && r.tokenVersion == b.Version {
		return r.token.AccessToken, nil
	}
	secret, secretErr := secrets.Header(b.OAuth.ClientSecret)
	refresh, refreshErr := secrets.Header(b.OAuth.RefreshToken)
	if err := cmp.Or(secretErr, refreshErr); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(context.WithValue(ctx, oauth2.HTTPClient, s.Egress.Client(egress.Options{Fresh: true})), tokenPatience)
	defer cancel()
	grant := clientcredentials.Config{ClientID: b.OAuth.ClientID, ClientSecret: secret, TokenURL: b.OAuth.TokenURL, Scopes: strings.Fields(b.OAuth.Scope), AuthStyle: oauth2.AuthStyleInParams}
	if refresh != "" {
		grant.EndpointParams = map[string][]string{"grant_type": {"refresh_token"}, "refresh_token": {refresh}}
	}
	token, err := grant.Token(ctx)
	if err != nil {
		return "", err
	}
	if refresh != "" && token.RefreshToken != "" && token.RefreshToken != refresh {
		err = s.Vault.Put("", strings.TrimPrefix(b.OAuth.RefreshToken, "secret://"), token.RefreshToken)
	}
	r.token, r.tokenVersion = token, b.Version
	return token.AccessToken, err
}
