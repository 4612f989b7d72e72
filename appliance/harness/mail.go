package harness

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"github.com/jhillyerd/enmime/v2"
	"github.com/stretchr/testify/require"
)

// MailPassword is the password of the mail server's only account, deskhand.
const MailPassword = "m41l/pa55 word"

// ErrHangUp drops the connection in answer to a whole message, so that its sender cannot know what became of it.
var ErrHangUp = errors.New("hang up")

// Letter is a message that reached the mail server.
type Letter struct {
	*enmime.Envelope
	// ReturnPath and To are the envelope's. A message to several is a letter to each.
	ReturnPath, To string
	Encrypted      bool
}

// MailServer is a real SMTP server, under a certificate that no system trusts.
type MailServer struct {
	t        testing.TB
	security string
	address  string
	tls      *tls.Config
	stop     func()

	mu        sync.Mutex
	mechanism string
	recipient func(address string) error
	received  func(Letter) error
	letters   []Letter
}

// NewMailServer starts a server that speaks starttls, tls or none. With encryption, it demands a sign-in.
func NewMailServer(t testing.TB, security string) *MailServer {
	certified := httptest.NewTLSServer(nil) // for its certificate, which names 127.0.0.1
	certified.Close()
	m := &MailServer{
		t: t, security: security, address: ReserveAddress(t), mechanism: sasl.Plain,
		tls:       &tls.Config{Certificates: certified.TLS.Certificates, MinVersion: tls.VersionTLS12},
		recipient: func(string) error { return nil }, received: func(Letter) error { return nil },
	}
	m.Up()
	t.Cleanup(m.Down)
	return m
}

// Host is the server's host:port.
func (m *MailServer) Host() string { return m.address }

// CA is the certificate to trust, as PEM.
func (m *MailServer) CA() string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: m.tls.Certificates[0].Certificate[0]}))
}

// Up starts the server, at the address that it had before.
func (m *MailServer) Up() {
	listener, err := new(net.ListenConfig).Listen(m.t.Context(), "tcp", m.address)
	require.NoError(m.t, err)
	server := smtp.NewServer(smtp.BackendFunc(func(conn *smtp.Conn) (smtp.Session, error) { return &mailSession{server: m, conn: conn}, nil }))
	server.ErrorLog = log.New(io.Discard, "", 0)
	switch m.security {
	case "tls":
		listener = tls.NewListener(listener, m.tls)
	case "starttls":
		server.TLSConfig = m.tls
	}
	m.stop = func() { _, _ = listener.Close(), server.Close() } // it may be down already
	go func() { _ = server.Serve(listener) }()                  // it ends with Down
}

// Down stops the server.
func (m *MailServer) Down() { m.stop() }

func (m *MailServer) locked(fn func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	fn()
}

// OfferLogin makes LOGIN the only way to sign in, as on Exchange.
func (m *MailServer) OfferLogin() { m.locked(func() { m.mechanism = sasl.Login }) }

// OnRecipient replaces the answer to RCPT.
func (m *MailServer) OnRecipient(answer func(address string) error) {
	m.locked(func() { m.recipient = answer })
}

// OnReceived replaces the answer to a whole message, which is kept whatever that is.
func (m *MailServer) OnReceived(answer func(Letter) error) { m.locked(func() { m.received = answer }) }

// Letters returns the messages to one address so far.
func (m *MailServer) Letters(to string) (letters []Letter) {
	m.locked(func() { letters = slices.Clone(m.letters) })
	return slices.DeleteFunc(letters, func(l Letter) bool { return l.To != to })
}

// Await returns the nth message to an address, counting from 1.
func (m *MailServer) Await(to string, n int) Letter {
	m.t.Helper()
	Until(m.t, func() bool { return len(m.Letters(to)) >= n }, func() string { return "too little mail for " + to })
	return m.Letters(to)[n-1]
}

// Mail starts a mail server, and sets the site up to use it.
func (s *Site) Mail(security string) *MailServer {
	s.T.Helper()
	m := NewMailServer(s.T, security)
	address, err := net.ResolveTCPAddr("tcp", m.address)
	require.NoError(s.T, err)
	settings := Object{
		"host": "127.0.0.1", "port": address.Port, "security": security, "sender": "deskhand@example.com", "public_url": "https://deskhand.example.com/",
		"ca": m.CA(), "username": "", "password": "",
	}
	if security != "none" {
		s.Must("PUT", "/api/secrets/mail", Object{"value": MailPassword})
		settings["username"], settings["password"] = "deskhand", "secret://mail"
	}
	s.Must("PUT", "/api/mail", settings)
	return m
}

type mailSession struct {
	server   *MailServer
	conn     *smtp.Conn
	signedIn bool
	from     string
	to       []string
}

func (s *mailSession) AuthMechanisms() (offered []string) {
	s.server.locked(func() { offered = []string{s.server.mechanism} })
	return offered
}

func (s *mailSession) Auth(mechanism string) (sasl.Server, error) {
	check := func(_, username, password string) error {
		if s.signedIn = username == "deskhand" && password == MailPassword; !s.signedIn {
			return errors.New("wrong password " + password) // as a careless server would
		}
		return nil
	}
	if mechanism != s.AuthMechanisms()[0] {
		return nil, smtp.ErrAuthUnknownMechanism
	}
	if mechanism == sasl.Login {
		return &login{check: check}, nil
	}
	return sasl.NewPlainServer(check), nil
}

// login is the server's side of LOGIN, for a client that opens with its user name.
type login struct {
	username string
	check    sasl.PlainAuthenticator
}

func (l *login) Next(response []byte) (challenge []byte, done bool, err error) {
	if l.username == "" {
		l.username = string(response)
		return []byte("Password:"), false, nil
	}
	return nil, true, l.check("", l.username, string(response))
}

func (s *mailSession) Mail(from string, _ *smtp.MailOptions) error {
	if s.from, s.to = from, nil; !s.signedIn && s.server.security != "none" {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (s *mailSession) Rcpt(to string, _ *smtp.RcptOptions) error {
	var answer func(string) error
	s.server.locked(func() { s.to, answer = append(s.to, to), s.server.recipient })
	return answer(to)
}

func (s *mailSession) Data(r io.Reader) error {
	envelope, err := enmime.ReadEnvelope(r)
	if err != nil {
		return err
	}
	_, encrypted := s.conn.TLSConnectionState()
	letter := Letter{Envelope: envelope, ReturnPath: s.from, Encrypted: encrypted}
	var answer func(Letter) error
	s.server.locked(func() {
		for _, letter.To = range s.to {
			s.server.letters, answer = append(s.server.letters, letter), s.server.received
		}
	})
	if err = answer(letter); errors.Is(err, ErrHangUp) {
		_ = s.conn.Conn().Close() // that is the answer
	}
	return err
}

func (*mailSession) Reset()        {}
func (*mailSession) Logout() error { return nil }
