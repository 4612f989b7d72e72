package appliance

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/rpc"
	"os"
	"syscall"
	"time"

	"deskhand/app/oversight/signin"
	"deskhand/sandboxes/container"
	"deskhand/sync/bundle"
)

// commandTimeout leaves time for the largest bundle.
const commandTimeout = 15 * time.Minute

// commands are what the command line asks of a site. Each method has the form that net/rpc serves.
// They ask for no sign-in: whoever reaches the socket could read the home's keys as well.
type commands struct {
	site *Site
	// url is where the site listens, and empty if it was opened only for this command.
	url string
}

// Recovery is a link that lets an owner back in.
type Recovery struct {
	signin.Link
	// URL is where the site listens, and empty if it is not running.
	URL string
}

func (c commands) RecoverOwner(email string, answer *Recovery) (err error) {
	answer.URL = c.url
	answer.Link, err = c.site.signIns.RecoverOwner(email)
	return err
}

// RecoverOwner makes a link for the owner with this address, or for the only one.
func (h Home) RecoverOwner(ctx context.Context, email string) (link Recovery, err error) {
	err = h.command(ctx, "RecoverOwner", email, &link)
	return link, err
}

// Since is where a site's bundle starts, if that is given.
type Since struct {
	Given    bool
	Position int64
}

func (c commands) ExportBundle(since Since, data *[]byte) (err error) {
	position := &since.Position
	if !since.Given {
		position = nil
	}
	*data, err = c.site.courier.Export("", position)
	return err
}

// ExportBundle makes a bundle for the other side.
func (h Home) ExportBundle(ctx context.Context, since Since) (data []byte, err error) {
	err = h.command(ctx, "ExportBundle", since, &data)
	return data, err
}

func (c commands) ImportBundle(data []byte, result *bundle.Imported) (err error) {
	*result, err = c.site.courier.Import("", bytes.NewReader(data))
	return err
}

// ImportBundle takes a bundle from the other side.
func (h Home) ImportBundle(ctx context.Context, data []byte) (result bundle.Imported, err error) {
	err = h.command(ctx, "ImportBundle", data, &result)
	return result, err
}

func (c commands) answer(conn net.Conn) {
	server := rpc.NewServer()
	_ = server.RegisterName("site", c) // fails only for a type with no such methods
	server.ServeConn(conn)
}

// atSocket gives fn the socket's address by way of its open folder, since a home's path can be longer than a socket's may be.
func (h Home) atSocket(fn func(address string) error) error {
	folder, err := os.Open(h.commands())
	if err != nil {
		return err
	}
	defer folder.Close()
	return fn(fmt.Sprintf("/proc/self/fd/%d/socket", folder.Fd()))
}

// answerCommands serves the home's socket until stop is called. A site works without one, so a failure is only logged.
func (s *Site) answerCommands(ctx context.Context, url string) (stop func()) {
	var listener net.Listener
	// The home's lock is held, so whatever is there was left by a crash.
	err := errors.Join(os.RemoveAll(s.home.commands()), os.Mkdir(s.home.commands(), 0o700), s.home.atSocket(func(address string) (err error) {
		if listener, err = new(net.ListenConfig).Listen(ctx, "unix", address); err == nil {
			listener.(*net.UnixListener).SetUnlinkOnClose(false) // by then the address names another folder
		}
		return err
	}))
	if listener == nil {
		slog.Warn("commands such as `owner recover` will work only while Deskhand is stopped", "cause", err)
		return func() {}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go commands{s, url}.answer(conn)
		}
	}()
	return func() { _ = errors.Join(listener.Close(), os.RemoveAll(s.home.commands())) } // the next start clears it too
}

// command runs one of the [commands] in the site that holds the home or, if none does, in this process.
func (h Home) command(ctx context.Context, name string, question, answer any) (err error) {
	database, err := h.existing()
	if err != nil {
		return err
	}
	var conn net.Conn
	if h.atSocket(func(address string) (err error) {
		conn, err = new(net.Dialer).DialContext(ctx, "unix", address)
		return err
	}) != nil {
		if int(database.Sys().(*syscall.Stat_t).Uid) != os.Geteuid() {
			return errors.New("this would leave files that Deskhand cannot read; run it as the user that Deskhand runs as")
		}
		var site *Site
		if site, err = h.openAs(h.IsHub()); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, site.Close()) }()
		var inner net.Conn
		conn, inner = net.Pipe()
		go commands{site: site}.answer(inner)
	}
	client := rpc.NewClient(conn)
	return errors.Join(conn.SetDeadline(time.Now().Add(commandTimeout)), client.Call("site."+name, question, answer), client.Close())
}

// openAs opens a home for a command, which serves nothing.
func (h Home) openAs(hub bool) (*Site, error) {
	if hub {
		return OpenHub(h, "", time.Now)
	}
	return Open(h, container.Config{}, time.Now)
}

// Describe gives the API's description, of a site or of a hub.
func Describe(hub bool) (description []byte, err error) {
	scratch, err := os.MkdirTemp("", "deskhand-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	site, err := Home(scratch).openAs(hub)
	if err != nil {
		return nil, err
	}
	description, err = site.API.Description()
	return description, errors.Join(err, site.Close())
}
