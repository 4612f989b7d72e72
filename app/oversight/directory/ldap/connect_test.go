package ldap

import (
	"crypto/tls"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// elsewhere is a pipe that claims to lead to another machine.
type elsewhere struct{ net.Conn }

func (elsewhere) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1), Port: 389} }

func TestAnotherMachineMustOfferStartTLS(t *testing.T) {
	ours, theirs := net.Pipe()
	first := make(chan string, 1)
	go func() {
		defer theirs.Close()
		request := make([]byte, 1024)
		n, _ := theirs.Read(request)
		first <- string(request[:n])
	}()
	s := &session{close: func() { ours.Close() }}
	err := s.start(elsewhere{ours}, false, &tls.Config{ServerName: "ldap.example.com"})
	s.close()
	require.ErrorContains(t, err, "never travel in plain text")
	assert.Contains(t, <-first, "1.3.6.1.4.1.1466.20037")
}
