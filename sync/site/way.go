package site

import (
	"bytes"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/vault"
)

// Way is how a site reaches its hub.
type Way struct {
	Hub           string `json:"hub" required:"false" maxLength:"2000" doc:"Its address. Empty for a site that syncs by file alone"`
	CA            string `json:"ca" required:"false" maxLength:"100000" doc:"A private CA's certificate as PEM, trusted in place of the system's"`
	Proxy         string `json:"proxy" required:"false" maxLength:"2000" doc:"An HTTP proxy's address"`
	ProxyUser     string `json:"proxy_user" required:"false" maxLength:"200"`
	ProxyPassword string `json:"proxy_password" required:"false" maxLength:"100" doc:"A reference such as secret://proxy"`
	OneWay        bool   `json:"one_way" required:"false" doc:"No receipt ever comes back, as through a data diode, so the drop folder's files overlap"`
	DropMinutes   int    `json:"drop_minutes" required:"false" minimum:"0" maximum:"10080" doc:"How often the drop folder gets a file, if there is news. 0 means 15"`
}

func (w *Way) check() error {
	w.Hub, w.Proxy, w.CA = strings.TrimRight(strings.TrimSpace(w.Hub), "/"), strings.TrimSpace(w.Proxy), strings.TrimSpace(w.CA)
	if w.Hub != "" {
		address, err := egress.ParseURL("hub", w.Hub)
		if err != nil {
			return err
		}
		if ip, _ := netip.ParseAddr(address.Hostname()); address.Scheme == "http" && (w.Proxy != "" || !ip.IsLoopback() && address.Hostname() != "localhost") {
			return fault.Invalid("hub", "must start with https://; plain HTTP is only for a hub on this machine, with no proxy")
		}
	}
	if _, err := egress.ParseURL("proxy", w.Proxy); w.Proxy != "" && err != nil {
		return err
	}
	if w.CA != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(w.CA)) {
		return fault.Invalid("ca", "holds no certificate; expected text that starts with -----BEGIN CERTIFICATE-----")
	}
	if w.ProxyPassword != "" && !vault.IsReference(w.ProxyPassword) {
		return fault.Invalid("proxy_password", "expected a reference such as secret://proxy")
	}
	return nil
}

// client uses each connection once, so an idle site holds none, and a hub's processes can come and go.
func (l *Link) client(s *state) (*http.Client, error) {
	options := egress.Options{Fresh: true, TLS: trusting(s)}
	if s.Proxy == "" {
		return l.Egress.Client(options), nil
	}
	password, err := l.Vault.Use().Header(s.ProxyPassword)
	if err != nil {
		return nil, err
	}
	if options.Proxy, err = url.Parse(s.Proxy); err == nil && s.ProxyUser != "" {
		options.Proxy.User = url.UserPassword(s.ProxyUser, password)
	}
	return l.Egress.Client(options), err
}

// trusting accepts the certificate that the token named, whatever the address or the date, and otherwise checks as usual.
func trusting(s *state) *tls.Config {
	var roots *x509.CertPool
	if s.CA != "" {
		roots = x509.NewCertPool()
		roots.AppendCertsFromPEM([]byte(s.CA))
	}
	address, _ := url.Parse(s.Hub) // checked when it was saved
	return &tls.Config{
		InsecureSkipVerify: true, //nolint:gosec // VerifyConnection does it
		VerifyConnection: func(conn tls.ConnectionState) error {
			if sum := sha256.Sum256(conn.PeerCertificates[0].Raw); bytes.Equal(sum[:], s.Certificate) {
				return nil
			}
			checks := x509.VerifyOptions{DNSName: address.Hostname(), Roots: roots, Intermediates: x509.NewCertPool()}
			for _, certificate := range conn.PeerCertificates[1:] {
				checks.Intermediates.AddCert(certificate)
			}
			_, err := conn.PeerCertificates[0].Verify(checks)
			return err
		},
	}
}
