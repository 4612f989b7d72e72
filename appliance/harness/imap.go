package harness

import (
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"strings"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
	"github.com/emersion/go-sasl"
	"github.com/stretchr/testify/require"
)

// The account of a [Mailbox], whose password is [MailPassword].
const (
	MailboxAddress = "clerk@example.com"
	MailboxToken   = "imap-access-token"
)

// Mailbox is a real IMAP server with one account, under the mail server's certificate.
type Mailbox struct {
	site     *Site
	security string
	address  string
	tls      *tls.Config
	user     *imapmemserver.User
	stop     func()
	// Settings connect the clerk to it.
	Settings Object
}

// NewMailbox starts a server that speaks tls or starttls.
func (s *Site) NewMailbox(mail *MailServer, security string) *Mailbox {
	b := &Mailbox{site: s, security: security, address: ReserveAddress(s.T), tls: mail.tls, user: imapmemserver.NewUser(MailboxAddress, MailPassword)}
	require.NoError(s.T, b.user.Create("INBOX", nil))
	address, err := net.ResolveTCPAddr("tcp", b.address)
	require.NoError(s.T, err)
	s.Must("PUT", "/api/secrets/imap", Object{"value": MailPassword})
	b.Settings = Object{
		"employee": "clerk", "address": MailboxAddress, "host": "127.0.0.1", "port": address.Port, "security": security, "ca": mail.CA(), "password": "secret://imap",
	}
	b.Up()
	s.T.Cleanup(b.Down)
	return b
}

// Host is the server's host:port.
func (b *Mailbox) Host() string { return b.address }

// Up starts the server, at the address that it had before.
func (b *Mailbox) Up() {
	listener, err := new(net.ListenConfig).Listen(b.site.T.Context(), "tcp", b.address)
	require.NoError(b.site.T, err)
	if b.security == "tls" {
		listener = tls.NewListener(listener, b.tls)
	}
	server := imapserver.New(&imapserver.Options{
		TLSConfig: b.tls, Logger: log.New(io.Discard, "", 0),
		NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			return imapSession{imapmemserver.NewUserSession(b.user)}, nil, nil
		},
	})
	b.stop = func() { _, _ = listener.Close(), server.Close() } // it may be down already
	go func() { _ = server.Serve(listener) }()                  // it ends with Down
}

// Down stops the server.
func (b *Mailbox) Down() { b.stop() }

// Put adds a message, written with plain line ends, as if it had arrived at a moment.
func (b *Mailbox) Put(at time.Time, message string) {
	_, err := b.user.Append("INBOX", strings.NewReader(strings.ReplaceAll(message, "\n", "\r\n")), &imap.AppendOptions{Time: at})
	require.NoError(b.site.T, err)
}

// Deliver adds messages, and has the site read the mailbox, which is named clerk.
func (b *Mailbox) Deliver(messages ...string) Response {
	b.site.T.Helper()
	for _, message := range messages {
		b.Put(b.site.Now(), message)
	}
	return b.site.Must("POST", "/api/mailboxes/clerk/check", nil)
}

// Renumber empties the folder and gives it a new UIDVALIDITY, as a migration does.
func (b *Mailbox) Renumber() {
	require.NoError(b.site.T, errors.Join(b.user.Delete("INBOX"), b.user.Create("INBOX", nil)))
}

// Unseen counts the messages that nobody has marked as read.
func (b *Mailbox) Unseen() int {
	status, err := b.user.Status("INBOX", &imap.StatusOptions{NumUnseen: true})
	require.NoError(b.site.T, err)
	return int(*status.NumUnseen)
}

type imapSession struct{ *imapmemserver.UserSession }

func (imapSession) AuthenticateMechanisms() []string { return []string{"XOAUTH2"} }

func (s imapSession) Authenticate(string) (sasl.Server, error) { return s, nil }

func (imapSession) Next(response []byte) ([]byte, bool, error) {
	switch string(response) {
	case "":
		return []byte{}, false, nil
	case "user=" + MailboxAddress + "\x01auth=Bearer " + MailboxToken + "\x01\x01":
		return nil, true, nil
	}
	return nil, true, imapserver.ErrAuthFailed
}
