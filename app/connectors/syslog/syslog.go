// Package syslog sends RFC 5424 messages over TLS, as RFC 5425 describes.
//
// The protocol acknowledges nothing. Its only sign of arrival is the receiver's answer to the closing of a connection,
// which comes after it has read all that went before. So each batch has a connection of its own.
package syslog

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

const (
	// Port is the usual one.
	Port = "6514"
	// patience is for each step, not for a whole batch.
	patience = 30 * time.Second
	// objection is how long a receiver is given to hang up. Some check the client's certificate only after the handshake,
	// and their refusal looks just like the answer to our own closing.
	objection = 250 * time.Millisecond
)

// Server is a receiver.
type Server struct {
	Address string
	TLS     *tls.Config
	Dial    func(ctx context.Context, address string) (net.Conn, error)
}

// Send delivers the messages that batch gives to send. After an error, any number of them may have arrived.
func (s Server) Send(ctx context.Context, batch func(send func(Message) error) error) error {
	started := time.Now()
	plain, err := s.Dial(ctx, s.Address)
	if err != nil {
		return err
	}
	hangUp := func() { _ = plain.Close() } // the outcome is known by then
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	conn := tls.Client(plain, s.TLS)
	if err := errors.Join(conn.SetDeadline(time.Now().Add(patience)), conn.HandshakeContext(ctx)); err != nil {
		return fmt.Errorf("TLS with %s failed: %w", s.Address, err)
	}
	roundTrips := min(time.Since(started), 10*objection)
	out := bufio.NewWriterSize(conn, 64<<10)
	err = batch(func(m Message) error {
		frame := m.frame()
		if len(frame) > out.Available() {
			if err := flush(conn, out); err != nil {
				return err
			}
		}
		_, err := out.Write(frame)
		return err
	})
	if err != nil {
		return err
	}
	if err := flush(conn, out); err != nil {
		return err
	}
	if err := awaitEnd(conn, objection+roundTrips); !errors.Is(err, os.ErrDeadlineExceeded) {
		return hungUp(err)
	}
	if err = conn.CloseWrite(); err == nil {
		err = awaitEnd(conn, patience)
	}
	if err != nil {
		return fmt.Errorf("the server did not confirm what it was sent: %w", err)
	}
	return nil
}

func flush(conn net.Conn, out *bufio.Writer) error {
	if err := errors.Join(conn.SetDeadline(time.Now().Add(patience)), out.Flush()); err != nil {
		return hungUp(err)
	}
	return nil
}

// awaitEnd returns nil once the receiver has closed the connection in good order.
func awaitEnd(conn net.Conn, within time.Duration) error {
	if err := conn.SetReadDeadline(time.Now().Add(within)); err != nil {
		return err
	}
	_, err := io.Copy(io.Discard, conn)
	return err
}

func hungUp(cause error) error {
	return errors.Join(errors.New("the server stopped taking messages; it may want a client certificate, or another one"), cause)
}
