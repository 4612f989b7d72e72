package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

// givenCertificate returns a private CA's certificate for 127.0.0.1, and the flags that serve it.
func givenCertificate(t *testing.T) (ca string, flags []string) {
	ca, key := selfSigned(t)
	folder := t.TempDir()
	for name, content := range map[string]string{"tls-cert": ca, "tls-key": key} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
		flags = append(flags, "--"+name, filepath.Join(folder, name))
	}
	return ca, flags
}

func TestASiteTrustsOnlyItsTokensCertificateOrItsCAs(t *testing.T) {
	t.Parallel()
	ca, flags := givenCertificate(t)
	otherCA, _ := selfSigned(t)
	own, given, s := startMachine(t, freshHome(t), 0, "hub", "--tls", "on"), startMachine(t, freshHome(t), 0, append(flags, "hub")...), Start(t)
	pinning, plain := own.SiteToken("Plant"), given.SiteToken("Plant")
	for name, enrolment := range map[string]Object{
		"not the pinned one":   {"hub": given.URL, "token": pinning},
		"nobody's":             {"hub": own.URL, "token": plain, "ca": ca},
		"an unknown CA's":      {"hub": given.URL, "token": plain},
		"another CA's":         {"hub": given.URL, "token": plain, "ca": otherCA},
		"the CA's for another": {"hub": strings.Replace(given.URL, "127.0.0.1", "localhost", 1), "token": plain, "ca": ca},
	} {
		assert.Contains(t, s.Do(post, "/api/sync/enroll", enrolment).Body, "x509", name)
		assert.Equal(t, "off", s.Get("/api/sync").Get("state").Str, name)
	}
	for hub, enrolment := range map[*machine]Object{own: {"hub": own.URL, "token": pinning}, given: {"hub": given.URL, "token": plain, "ca": ca}} {
		s.Must(post, "/api/sync/enroll", enrolment)
		hub.restart()
		assert.Equal(t, s.Sync().Get("log_size").Int(), hub.Get(plant).Get("verified_size").Int())
		s.Must(del, "/api/sync", nil)
	}
}

func TestASiteServesTLSFromAGivenCertificateOrItsOwn(t *testing.T) {
	t.Parallel()
	ca, flags := givenCertificate(t)
	given, own := startMachine(t, freshHome(t), 0, append(flags, "serve")...), startMachine(t, freshHome(t), 0, "serve", "--tls", "on")
	made, err := os.ReadFile(filepath.Join(string(own.home.Keys()), "tls.pem"))
	require.NoError(t, err)
	own.restart()
	for s, authority := range map[*machine]string{given: ca, own: string(made)} {
		roots := x509.NewCertPool()
		require.True(t, roots.AppendCertsFromPEM([]byte(authority)))
		conn, err := tls.Dial("tcp", strings.TrimPrefix(s.URL, "https://"), &tls.Config{RootCAs: roots})
		require.NoError(t, err)
		conn.Close()
		s.Staff()
	}
	output, err := command(t, freshHome(t), append(flags[:2], "serve")...)
	require.Error(t, err)
	assert.Contains(t, output, "go together")
}

func siteTraffic(s *Site, address string) Response {
	_, host, _ := strings.Cut(address, "://")
	return Response{Result: s.Get("/api/egress").Get(`hosts.#(host=="` + host + `")`)}
}

func TestPromiseSyncThroughAProxyIsListedAndCounted(t *testing.T) {
	t.Parallel()
	const password = "p@ss:w/rd " + planted
	hub, s := startMachine(t, freshHome(t), 0, "hub", "--tls", "on"), Start(t)
	hubHost := strings.TrimPrefix(hub.URL, "https://")
	var asked atomic.Int64
	proxy := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Add(1)
		if r.Method != http.MethodConnect || r.Host != hubHost || r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("plant:"+password)) {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		conn, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(conn, "HTTP/1.1 200 OK\r\n\r\n")
		new(tcpRelay).carry(t.Context(), conn, hubHost)
	}))
	enrolment := Object{"hub": hub.URL, "token": hub.SiteToken("Plant"), "proxy": proxy.URL, "proxy_user": "plant", "proxy_password": "secret://proxy"}
	assert.Contains(t, s.Do(post, "/api/sync/enroll", enrolment).Body, "proxy", "the secret is missing")
	s.Must(put, "/api/secrets/proxy", Object{"value": "wrong"})
	assert.Contains(t, s.Do(post, "/api/sync/enroll", enrolment).Body, "Proxy Authentication Required")
	s.Must(put, "/api/secrets/proxy", Object{"value": password})
	s.Must(post, "/api/sync/enroll", enrolment)
	link := s.Sync()
	assert.Equal(t, link.Get("log_size").Int(), hub.Get(plant).Get("verified_size").Int())
	assert.NotContains(t, link.Body+logOf(t, s), planted)
	refused(t, 400, s.Do(put, "/api/sync", Object{"proxy": "https://" + proxy.Host()}))

	for refusedHost, allowed := range map[string]string{hub.URL: proxy.Host(), proxy.URL: hubHost} {
		s.Must(put, "/api/egress", Object{"allow": []string{allowed}})
		assert.Contains(t, s.Do(post, "/api/sync/now", nil).Body, "allow-list")
		assert.Positive(t, siteTraffic(s, refusedHost).Get("refused").Int())
	}
	assert.Equal(t, asked.Load(), siteTraffic(s, proxy.URL).Get("made").Int())
	assert.Zero(t, siteTraffic(s, hub.URL).Get("made").Int(), "nothing went round the proxy")
}

func TestPromiseASiteWorksWhileItsHubIsDownOrHangs(t *testing.T) {
	t.Parallel()
	hub, s := StartHub(t, ""), Start(t)
	link := startRelay(t, hub.URL)
	s.Must(post, "/api/sync/enroll", Object{"hub": link.URL, "token": hub.SiteToken("Plant")})
	awaitLink := func(holds func(Response) bool) {
		Until(t, func() bool { return holds(s.Get("/api/sync")) }, func() string { return s.Get("/api/sync").Body })
	}
	hub.Stop()
	s.Await(s.Assign("clerk", work), "done")
	awaitLink(func(r Response) bool { return r.Get("state").Str == "offline" })
	assert.Contains(t, s.Get("/api/sync").Get("problem").Str, "cannot be reached")

	hung := make(chan struct{})
	hang := sync.OnceFunc(func() { close(hung) })
	link.mishap.Store(&mishap{atAnswer: true, strike: func() { hang(); <-t.Context().Done() }})
	hub.Start()
	s.Must(put, "/api/sync", Object{})
	<-hung
	s.Await(s.Assign("clerk", work), "done")
	s.Must(post, "/api/sync/rotate", nil)
	assert.NotEmpty(t, s.Bundle())
	assert.Equal(t, link.connections.Load(), siteTraffic(s, link.URL).Get("made").Int())

	link.mishap.Store(nil)
	s.Restart() // which does not wait for the call either
	awaitLink(func(r Response) bool {
		return r.Get("state").Str == "ok" && r.Get("acknowledged").Int() == r.Get("log_size").Int()
	})
	assert.Equal(t, []string{logOf(t, s)}, heldLogs(t, hub))
}

func TestARestoredSiteIsHeardThoughItsClockWasOnceAhead(t *testing.T) {
	hub, s := linked(t)
	s.Sync()
	s.Stop()
	backup := t.TempDir()
	require.NoError(t, os.CopyFS(backup, os.DirFS(string(s.Home))))
	s.Start()
	s.Advance(time.Hour)
	grow(s, 3)
	s.Sync()
	s.Advance(-time.Hour)
	s.Stop()
	require.NoError(t, os.RemoveAll(string(s.Home)))
	require.NoError(t, os.CopyFS(string(s.Home), os.DirFS(backup)))
	s.Start()
	s.Sync()
	s.Sync()
	assert.Equal(t, []string{"rollback"}, alertsOf(hub))
}
