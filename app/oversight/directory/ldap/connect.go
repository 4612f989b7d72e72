package ldap

import (
	"context"
	"crypto/tls"

	"net"
	"net/http"
	"strings"
	"time"

	goldap "github.com/go-ldap/ldap/v3"

	"deskhand/app/core/fault"
)

const (
	answerTimeout = 20 * time.Second
	// pageSize is within what Active Directory (1,000) and OpenLDAP (500) give by default.
	pageSize = 500
)

// trouble is a failure of the directory, with the setting that is most likely at fault.
func trouble(field, message string, cause error) error {
	if cause != nil {
		message += ": " + cause.Error()
	}
	return &fault.Error{Status: http.StatusBadGateway, Field: field, Message: message}
}

// session is a connection that is bound as the reading account.
type session struct {
	Settings
	conn  *goldap.Conn
	close func()
}

func (f *feature) connect(ctx context.Context, settings *Settings) (*session, error) {
	server, err := settings.server()
	if err != nil {
		return nil, err
	}
	roots, err := settings.roots()
	if err != nil {
		return nil, err
	}
	raw, err := f.egress.Dial(ctx, server.Host)
	if err != nil {
		return nil, trouble("url", "The server cannot be reached", err)
	}
	stop := context.AfterFunc(ctx, func() { _ = raw.Close() }) // the library takes no context
	s := &session{Settings: settings.filled(), close: func() { stop(); _ = raw.Close() }}
	err = s.start(raw, server.Scheme == "ldaps", &tls.Config{ServerName: server.Hostname(), RootCAs: roots})
	if err == nil {
		err = f.bindReader(s)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// start encrypts the connection, unless it stays on this machine and no certificate was given.
func (s *session) start(raw net.Conn, ldaps bool, trust *tls.Config) (err error) {
	handshake := time.AfterFunc(answerTimeout, func() { _ = raw.Close() })
	defer handshake.Stop()
	peer, _ := raw.RemoteAddr().(*net.TCPAddr)
	wire := raw
	if ldaps {
		secure := tls.Client(raw, trust)
		if err := secure.Handshake(); err != nil {
			return tlsTrouble(err, "The server does not speak TLS on this port; try ldap://")
		}
		wire = secure
	}
	s.conn = goldap.NewConn(wire, ldaps)
	s.conn.SetTimeout(answerTimeout)
	s.conn.Start()
	hangUp := s.close
	s.close = func() { hangUp(); _ = s.conn.Close() }
	if ldaps || s.CA == "" && peer != nil && peer.IP.IsLoopback() {
		return nil
	}
	err = s.conn.StartTLS(trust)
	if err != nil {
		return tlsTrouble(err, "The server does not offer StartTLS on this port, and passwords never travel in plain text; try ldaps://")
	}
	return nil
}

// tlsTrouble goes by the error's text, which is all that the library's StartTLS passes on.
func tlsTrouble(err error, otherwise string) error {
	switch text := err.Error(); {
	case strings.Contains(text, "unknown authority"):
		return trouble("ca_certificate", "The server's certificate is not signed by an authority that is trusted here", err)
	case strings.Contains(text, "x509:"):
		return trouble("url", "The server's certificate is out of date or is for another name", err)
	}
	return trouble("url", otherwise, err)
}

func (f *feature) bindReader(s *session) error {
	if s.BindDN == "" {
		return nil
	}
	password, err := f.vault.Use().Header(s.BindPassword)
	if err != nil {
		return trouble("bind_password", "The password cannot be read", err)
	}
	switch err := s.conn.Bind(s.BindDN, password); {
	case goldap.IsErrorWithCode(err, goldap.LDAPResultInvalidCredentials):
		return trouble("bind_password", "The server refuses the reading account's name or password", nil)
	case goldap.IsErrorWithCode(err, goldap.ErrorNetwork):
		return trouble("url", "The server does not answer", err)
	case err != nil:
		return trouble("bind_dn", "The server refuses the reading account", err)
	}
	return nil
}

func query(base, filter string, attributes ...string) *goldap.SearchRequest {
	return &goldap.SearchRequest{BaseDN: base, Scope: goldap.ScopeWholeSubtree, Filter: filter, Attributes: attributes}
}

// search returns every entry or an error, never a part: whoever is left out would count as a leaver.
func (s *session) search(baseField string, request *goldap.SearchRequest) ([]*goldap.Entry, error) {
	result, err := s.conn.SearchWithPaging(request, pageSize)
	switch {
	case err == nil:
		return result.Entries, nil
	case goldap.IsErrorAnyOf(err, goldap.LDAPResultNoSuchObject, goldap.LDAPResultReferral):
		return nil, trouble(baseField, "The server has no "+request.BaseDN+", or the reading account may not see it", nil)
	case goldap.IsErrorAnyOf(err, goldap.LDAPResultSizeLimitExceeded, goldap.LDAPResultAdminLimitExceeded):
		return nil, trouble("bind_dn", "The server gives the reading account only a part of the entries; raise its size limit for paged searches", nil)
	case goldap.IsErrorWithCode(err, goldap.ErrorNetwork):
		return nil, trouble("url", "The server does not answer", err)
	}
	return nil, trouble("bind_dn", "The server refuses the search", err)
}
