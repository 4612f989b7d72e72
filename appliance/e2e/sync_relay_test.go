package e2e

import (
	"context"
	"io"
	"net"
	"net/url"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
)

// mishap ends a connection once so many bytes have gone to the hub: there and then, or when the answer starts.
type mishap struct {
	after    int64
	atAnswer bool
	// strike runs first, while the bytes are held back.
	strike func()
}

// tcpRelay is the link to a hub.
type tcpRelay struct {
	URL         string
	mishap      atomic.Pointer[mishap]
	connections atomic.Int64
}

func startRelay(t *testing.T, hubURL string) *tcpRelay {
	hub, err := url.Parse(hubURL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	r := &tcpRelay{URL: hub.Scheme + "://" + listener.Addr().String()}
	go func() {
		for {
			site, err := listener.Accept()
			if err != nil {
				return
			}
			r.connections.Add(1)
			go r.carry(t.Context(), site, hub.Host)
		}
	}()
	return r
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func (r *tcpRelay) carry(ctx context.Context, site net.Conn, address string) {
	defer site.Close()
	hub, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return
	}
	defer hub.Close()
	var sent atomic.Int64
	ended := make(chan struct{}, 2)
	pass := func(to, from net.Conn) {
		io.CopyBuffer(writerFunc(func(data []byte) (int, error) {
			if to == hub {
				sent.Add(int64(len(data)))
			}
			if m := r.mishap.Load(); m != nil && m.atAnswer == (to == site) && sent.Load() > m.after {
				m.strike()
				return 0, net.ErrClosed
			}
			return to.Write(data)
		}), struct{ io.Reader }{from}, make([]byte, 4096))
		ended <- struct{}{}
	}
	go pass(hub, site)
	go pass(site, hub)
	<-ended
}
