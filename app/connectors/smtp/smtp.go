// Package smtp hands messages to a mail server.
package smtp

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/mail"
	"strconv"
	"strings"
	"time"

	"github.com/emersion/go-sasl"
	gosmtp "github.com/emersion/go-smtp"
)

// Security is how a connection is encrypted.
type Security string

// The kinds of security. StartTLS never falls back on plain text.
const (
	StartTLS Security = "starttls"
	TLS      Security = "tls"
	None     Security = "none"
)

// Port is the usual port.
func (s Security) Port() int { return map[Security]int{StartTLS: 587, TLS: 465, None: 25}[s] }

// These bound one message, from dialling to the server's last word.
const (
	patience    = time.Minute
	perMegabyte = 10 * time.Second
)

// Server is a mail server and the account on it.
type Server struct {
	Host     string
	Port     int
	Security Security
	// CA holds the certificates to trust, as PEM. Empty means the system's.
	CA                 string
	Username, Password string
	// Dial is the only way that a connection is made.
	Dial func(ctx context.Context, address string) (net.Conn, error)
}

// Rejection is the failure of one message, on a server that had accepted the account and the sender.
// Any other error of Send would meet every message.
type Rejection struct {
	Cause error
	Fate  Fate
}

// Fate is what became of a message that failed.
type Fate int

// The fates.
const (
	// NotSent may go through later.
	NotSent Fate = iota
	// Refused was not sent, and would be refused again.
	Refused
	// Unknown may have been delivered: the connection broke between the message's end and the server's answer.
	Unknown
)

// FateOf tells the fate from an error of Send.
func FateOf(err error) Fate {
	if rejection, ok := errors.AsType[*Rejection](err); ok {
		return rejection.Fate
	}
	return NotSent
}

// reject goes by the server's answer. unanswered is the fate when there was none.
func reject(cause error, unanswered Fate) error {
	switch answer, ok := errors.AsType[*gosmtp.SMTPError](cause); {
	case cause == nil:
		return nil
	case !ok:
		return &Rejection{Cause: cause, Fate: unanswered}
	case answer.Temporary():
		return &Rejection{Cause: cause, Fate: NotSent}
	}
	return &Rejection{Cause: cause, Fate: Refused}
}

func (r *Rejection) Error() string { return r.Cause.Error() }
func (r *Rejection) Unwrap() error { return r.Cause }

// Roots reads a CA's certificates. For none it returns nil, which stands for the system's.
func Roots(pem string) (*x509.CertPool, error) {
	if pem == "" {
		return nil, nil
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(pem)) {
		return nil, errors.New("expected a certificate that starts with -----BEGIN CERTIFICATE-----")
	}
	return roots, nil
}

// CheckCA refuses what was pasted in place of a CA's certificates.
func CheckCA(pem string) error {
	if strings.Contains(pem, "PRIVATE KEY") {
		return errors.New("holds a private key; paste the certificate alone")
	}
	_, err := Roots(pem)
	return err
}

// Send delivers a message on a connection of its own, so that no message's fate depends on another's.
func (s Server) Send(ctx context.Context, m Message) error {
	data, err := m.encode()
	if err != nil {
		return reject(err, Refused)
	}
	if m.ReplyTo.Address != "" && m.ReplyTo.Address != m.From.Address {
		// Many servers let an account use only its own address as the return path. A refusal means that nothing was sent.
		err := s.send(ctx, m, m.ReplyTo.Address, data)
		if _, answered := errors.AsType[*gosmtp.SMTPError](err); !errors.Is(err, errSender) && (!answered || FateOf(err) != Refused) {
			return err
		}
	}
	return s.send(ctx, m, m.From.Address, data)
}

var errSender = errors.New("send as")

func (s Server) send(ctx context.Context, m Message, returnPath string, data []byte) error {
	ctx, cancel := context.WithTimeout(ctx, patience+time.Duration(len(data)>>20)*perMegabyte)
	defer cancel()
	conn, err := s.Dial(ctx, net.JoinHostPort(s.Host, strconv.Itoa(s.Port)))
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() }) // on every way out, and to end a wait
	client, err := s.greet(conn, m.domain())
	if err != nil && ctx.Err() != nil {
		return errors.New("the server did not answer in time; check that its port and its kind of encryption go together")
	}
	if err != nil {
		return err
	}
	if err := s.signIn(client); err != nil {
		return fmt.Errorf("sign in as %s: %w", s.Username, err)
	}
	if err := client.Mail(returnPath, nil); err != nil {
		return fmt.Errorf("%w %s: %w", errSender, returnPath, err)
	}
	if err := submit(client, m.To, data); err != nil {
		return err
	}
	_ = client.Quit() // the message is the server's now
	return nil
}

func (s Server) greet(conn net.Conn, name string) (*gosmtp.Client, error) {
	roots, err := Roots(s.CA)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{ServerName: s.Host, RootCAs: roots, MinVersion: tls.VersionTLS12}
	var client *gosmtp.Client
	switch s.Security {
	case None:
		client = gosmtp.NewClient(conn)
	case TLS:
		client = gosmtp.NewClient(tls.Client(conn, config))
	default:
		if client, err = gosmtp.NewClientStartTLS(conn, config); err != nil {
			return nil, err
		}
	}
	return client, client.Hello(name)
}

func (s Server) signIn(client *gosmtp.Client) error {
	switch {
	case s.Username == "":
		return nil
	case client.SupportsAuth(sasl.Plain):
		return client.Auth(sasl.NewPlainClient("", s.Username, s.Password))
	case client.SupportsAuth(sasl.Login): // all that Exchange offers for a password
		return client.Auth(sasl.NewLoginClient(s.Username, s.Password))
	}
	return errors.New("the server takes no password, neither as PLAIN nor as LOGIN")
}

func submit(client *gosmtp.Client, recipients []mail.Address, data []byte) error {
	for _, to := range recipients {
		if err := client.Rcpt(to.Address, nil); err != nil {
			if len(recipients) > 1 {
				err = fmt.Errorf("%s: %w", to.Address, err)
			}
			return reject(err, NotSent)
		}
	}
	body, err := client.Data()
	if err != nil {
		return reject(err, NotSent)
	}
	if _, err := body.Write(data); err != nil {
		return reject(err, NotSent)
	}
	return reject(body.Close(), Unknown)
}
