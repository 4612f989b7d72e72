package egress

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"syscall"
	"time"
)

const connectTimeout = 10 * time.Second

// Options shape a client.
type Options struct {
	// Fresh uses each connection once. Writes need it: net/http replays a request when a reused connection drops.
	Fresh bool
	// Private refuses an address on the public internet, whatever name led to it.
	Private bool
	// TLS replaces the usual checks of a server, and Proxy is gone through. It must be on the list too.
	TLS   *tls.Config
	Proxy *url.URL
}

var sharedAddressSpace = netip.MustParsePrefix("100.64.0.0/10")

// IsPublic reports whether an address is on the public internet.
func IsPublic(address netip.Addr) bool {
	address = address.Unmap()
	return address.IsGlobalUnicast() && !address.IsPrivate() && !sharedAddressSpace.Contains(address)
}

// Client returns an HTTP client that obeys the list, follows no redirect and ignores the environment's proxy.
// Only its caller's context limits how long an answer may take.
func (g *Guard) Client(options Options) *http.Client {
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: listed{guard: g, next: &http.Transport{
			Proxy: func(*http.Request) (*url.URL, error) {
				if options.Proxy == nil {
					return nil, nil
				}
				return options.Proxy, g.Permit(HostOf(options.Proxy))
			},
			TLSClientConfig:     options.TLS,
			DialContext:         g.dial(options),
			DisableKeepAlives:   options.Fresh,
			MaxIdleConnsPerHost: 256,
			IdleConnTimeout:     time.Minute,
			TLSHandshakeTimeout: connectTimeout,
		}},
	}
}

// Dial opens a TCP connection to a listed host:port, for a protocol other than HTTP.
func (g *Guard) Dial(ctx context.Context, address string) (net.Conn, error) {
	host, _ := normal(address)
	if err := g.Permit(host); err != nil {
		return nil, err
	}
	return g.dial(Options{})(ctx, "tcp", host)
}

func (g *Guard) dial(options Options) func(ctx context.Context, network, address string) (net.Conn, error) {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		host, _ := normal(address)
		dialer := net.Dialer{Timeout: connectTimeout, Control: func(_, resolved string, _ syscall.RawConn) error {
			if target, err := netip.ParseAddrPort(resolved); options.Private && (err != nil || IsPublic(target.Addr())) {
				return g.refuse(host, "is on the public internet, and the connection is not marked as remote")
			}
			return nil
		}}
		conn, err := dialer.DialContext(ctx, network, address)
		if err == nil {
			g.count(host, 1, 0)
		}
		return conn, err
	}
}

// listed checks each request, not each dial, so that taking a host off the list also ends the use of its open connections.
type listed struct {
	guard *Guard
	next  http.RoundTripper
}

func (l listed) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := l.guard.Permit(HostOf(request.URL)); err != nil {
		if request.Body != nil {
			_ = request.Body.Close() // a round tripper's duty; the refusal is what matters
		}
		return nil, err
	}
	return l.next.RoundTrip(request)
}
