// Package imap reads new mail from a folder. It changes nothing there, so people can use the same mailbox.
package imap

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"time"

	goimap "github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"

	"deskhand/app/connectors/smtp"
)

// MaxBytes is the size above which only a message's header is read.
const MaxBytes = 50 << 20

const (
	// patience bounds the sign-in, and each message.
	patience = 3 * time.Minute
	// oneDay allows for a search by date, which goes by the server's own zone.
	oneDay = 24 * time.Hour
)

// Port is the usual port for a kind of security.
func Port(security smtp.Security) int {
	if security == smtp.TLS {
		return 993
	}
	return 143
}

// Account is a folder on a server.
type Account struct {
	Host     string
	Port     int
	Security smtp.Security
	// CA holds the certificates to trust, as PEM. Empty means the system's.
	CA                 string
	Username, Password string
	// Token is an OAuth2 access token, which takes the password's place.
	Token  string
	Folder string
	// Dial is the only way that a connection is made.
	Dial func(ctx context.Context, address string) (net.Conn, error)
}

// Cursor is the last message that was read. Its number means something only under the same validity.
type Cursor struct{ Validity, UID uint32 }

// Message is one e-mail.
type Message struct {
	Cursor
	Data []byte
	// Cut is set when Data is only the header.
	Cut bool
	// Again is set while a folder is read from its start, so the message may have been read before.
	Again bool
}

// Read hands over the messages after a cursor, oldest first, and returns the cursor to go on from.
// With none that holds, it starts at the messages that arrived since a moment.
func (a Account) Read(ctx context.Context, after Cursor, since time.Time, visit func(Message) error) (Cursor, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(patience, func() {
		cancel(errors.New("the server did not answer in time; check that its port and its kind of encryption go together"))
	})
	defer watchdog.Stop()
	next, err := a.read(ctx, after, since, func(m Message) error {
		watchdog.Reset(patience)
		return visit(m)
	})
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return next, err
}

func (a Account) read(ctx context.Context, after Cursor, since time.Time, visit func(Message) error) (Cursor, error) {
	client, err := a.connect(ctx)
	if err != nil {
		return after, err
	}
	defer func() { _ = client.Close() }() // nothing was changed
	folder, err := client.Select(a.Folder, &goimap.SelectOptions{ReadOnly: true}).Wait()
	if err != nil {
		return after, fmt.Errorf("open the folder %s: %w", a.Folder, err)
	}
	again := folder.UIDValidity != after.Validity
	criteria := &goimap.SearchCriteria{UID: []goimap.UIDSet{{{Start: goimap.UID(after.UID + 1)}}}}
	if again {
		after, criteria = Cursor{Validity: folder.UIDValidity}, &goimap.SearchCriteria{Since: since.Add(-oneDay)}
	}
	found, err := client.UIDSearch(criteria, nil).Wait()
	if err != nil {
		return after, fmt.Errorf("look for new mail: %w", err)
	}
	for _, uid := range slices.Sorted(slices.Values(found.AllUIDs())) {
		if uint32(uid) <= after.UID { // n:* always holds the last message
			continue
		}
		after.UID = uint32(uid)
		m := Message{Cursor: after, Again: again}
		if err := fetch(client, &m, since); err != nil {
			return after, fmt.Errorf("read a message: %w", err)
		}
		if m.Data == nil {
			continue
		}
		if err := visit(m); err != nil {
			return after, err
		}
	}
	if folder.UIDNext > 0 {
		after.UID = max(after.UID, uint32(folder.UIDNext)-1)
	}
	_ = client.Logout().Wait() // all is read
	return after, nil
}

// fetch leaves the data nil for a message that is too old, or was deleted meanwhile.
func fetch(client *imapclient.Client, m *Message, since time.Time) error {
	uid := goimap.UIDSetNum(goimap.UID(m.UID))
	facts, err := client.Fetch(uid, &goimap.FetchOptions{UID: true, RFC822Size: true, InternalDate: true}).Collect()
	if err != nil || len(facts) == 0 || m.Again && facts[0].InternalDate.Before(since) {
		return err
	}
	section := &goimap.FetchItemBodySection{Peek: true}
	if m.Cut = facts[0].RFC822Size > MaxBytes; m.Cut {
		section.Specifier = goimap.PartSpecifierHeader
	}
	bodies, err := client.Fetch(uid, &goimap.FetchOptions{UID: true, BodySection: []*goimap.FetchItemBodySection{section}}).Collect()
	for _, body := range bodies {
		if data := body.FindBodySection(section); data != nil {
			m.Data = data
		}
	}
	return err
}

func (a Account) connect(ctx context.Context) (client *imapclient.Client, err error) {
	roots, err := smtp.Roots(a.CA)
	if err != nil {
		return nil, err
	}
	conn, err := a.Dial(ctx, net.JoinHostPort(a.Host, strconv.Itoa(a.Port)))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() }) // on every way out, and to end a wait
	config := &tls.Config{ServerName: a.Host, RootCAs: roots, MinVersion: tls.VersionTLS12}
	if a.Security == smtp.TLS {
		secured := tls.Client(conn, config)
		if err := secured.HandshakeContext(ctx); err != nil {
			return nil, err
		}
		client = imapclient.New(secured, nil)
	} else if client, err = imapclient.NewStartTLS(conn, &imapclient.Options{TLSConfig: config}); err != nil {
		return nil, err
	}
	if a.Token != "" {
		err = client.Authenticate(xoauth2{a.Username, a.Token})
	} else {
		err = client.Login(a.Username, a.Password).Wait()
	}
	if err != nil {
		return nil, fmt.Errorf("sign in as %s: %w", a.Username, err)
	}
	return client, nil
}

// xoauth2 is the mechanism that both Exchange Online and Gmail take. go-sasl has only its successor, which Exchange does not.
type xoauth2 struct{ username, token string }

func (x xoauth2) Start() (string, []byte, error) {
	return "XOAUTH2", []byte("user=" + x.username + "\x01auth=Bearer " + x.token + "\x01\x01"), nil
}

// Next answers a refusal's details with nothing, after which the server gives its verdict.
func (xoauth2) Next([]byte) ([]byte, error) { return []byte{}, nil }
