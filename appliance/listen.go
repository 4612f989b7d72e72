package appliance

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"deskhand/app/core/store"
)

// The choices of TLS.
const (
	// AutoTLS serves it on every address but loopback.
	AutoTLS   = "auto"
	AlwaysTLS = "on"
	NoTLS     = "off"
)

// Listening is where and how a site or a hub is served.
type Listening struct {
	Address, TLS string
	// Certificate and Key are PEM files. Without them, the home makes its own.
	Certificate, Key string
}

// Listener is an open port.
type Listener struct {
	net.Listener
	URL string
	// Own is the SHA-256 of the certificate, if the home made it.
	Own []byte
}

// Listen opens the port.
func (h Home) Listen(ctx context.Context, l Listening) (Listener, error) {
	given := l.Certificate+l.Key != ""
	switch {
	case l.TLS != AutoTLS && l.TLS != AlwaysTLS && l.TLS != NoTLS:
		return Listener{}, errors.New("--tls is auto, on or off")
	case given && (l.Certificate == "" || l.Key == "" || l.TLS == NoTLS):
		return Listener{}, errors.New("--tls-cert and --tls-key go together, and not with --tls off")
	}
	plain, err := new(net.ListenConfig).Listen(ctx, "tcp", l.Address)
	if err != nil {
		return Listener{}, fmt.Errorf("%w; choose another address with --http", err)
	}
	if l.TLS == NoTLS || l.TLS == AutoTLS && !given && plain.Addr().(*net.TCPAddr).IP.IsLoopback() {
		return Listener{Listener: plain, URL: "http://" + plain.Addr().String()}, nil
	}
	if !given {
		l.Certificate, l.Key = h.path("keys", "tls.pem"), h.path("keys", "tls.pem")
		_, err = store.ReadOrCreate(l.Certificate, selfSigned)
	}
	certificate, loadErr := tls.LoadX509KeyPair(l.Certificate, l.Key)
	if err = errors.Join(err, loadErr); err != nil {
		return Listener{}, errors.Join(fmt.Errorf("load the TLS certificate: %w", err), plain.Close())
	}
	secure := Listener{Listener: tls.NewListener(plain, &tls.Config{Certificates: []tls.Certificate{certificate}}), URL: "https://" + plain.Addr().String()}
	if sum := sha256.Sum256(certificate.Certificate[0]); !given {
		secure.Own = sum[:]
	}
	return secure, nil
}

// selfSigned names this machine as it is now, and allows for clocks that are wrong.
func selfSigned() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	host, hostErr := os.Hostname()
	addresses, addressErr := net.InterfaceAddrs()
	if err = errors.Join(err, hostErr, addressErr); err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Deskhand on " + host}, DNSNames: []string{"localhost", host},
		NotBefore: time.Now().AddDate(0, -1, 0), NotAfter: time.Now().AddDate(20, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok {
			template.IPAddresses = append(template.IPAddresses, network.IP)
		}
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	return append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})...), err
}
