package harness

import (
	"crypto/tls"
	"net"
	"net/http"
	"strconv"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// ReserveAddress returns a loopback host:port that stays the test's while its server is down, and refuses connections then.
// A socket is bound to it and never listens. Linux hands such a port to nobody, but lets a server that names it bind it too.
func ReserveAddress(t testing.TB) string {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, syscall.Close(socket)) })
	require.NoError(t, syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1))
	require.NoError(t, syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	bound, err := syscall.Getsockname(socket)
	require.NoError(t, err)
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(bound.(*syscall.SockaddrInet4).Port))
}

// pools keeps each server's connections apart, since closing idle ones can break an answer that has just arrived on one.
type pools struct{ byHost sync.Map }

var (
	connections = &pools{}
	transport   = &http.Client{Transport: connections}
)

// RoundTrip implements [http.RoundTripper].
func (p *pools) RoundTrip(r *http.Request) (*http.Response, error) {
	pool, found := p.byHost.Load(r.URL.Host)
	if !found {
		pool, _ = p.byHost.LoadOrStore(r.URL.Host, &http.Transport{
			MaxIdleConnsPerHost: 128,
			TLSClientConfig:     &tls.Config{InsecureSkipVerify: true}, //nolint:gosec // a test's own server, with a certificate that it made
		})
	}
	return pool.(*http.Transport).RoundTrip(r)
}

func (p *pools) close(host string) {
	if pool, found := p.byHost.LoadAndDelete(host); found {
		pool.(*http.Transport).CloseIdleConnections()
	}
}
