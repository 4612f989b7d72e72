package auditexport

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"strings"

	"deskhand/app/connectors/syslog"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/vault"
)

// Forwarding is the syslog server that the audit log goes to.
type Forwarding struct {
	config.Meta
	Address     string `json:"address" maxLength:"260" doc:"host or host:port; the port is 6514 by default. Empty turns forwarding off"`
	Site        string `json:"site" maxLength:"200" doc:"On a hub, the one site to forward, by name or id. It is kept by id. Empty means all"`
	CA          string `json:"ca" maxLength:"65536" doc:"A private CA's certificate, as PEM. Empty means the system's"`
	Certificate string `json:"certificate" maxLength:"65536" doc:"A client certificate, as PEM, for a server that wants one"`
	Key         string `json:"key" maxLength:"255" doc:"A reference such as secret://name to the client certificate's private key, as PEM"`
}

func (x *Exporter) tidy(f *Forwarding) {
	for _, typed := range []*string{&f.Address, &f.Site, &f.CA, &f.Certificate, &f.Key} {
		*typed = strings.TrimSpace(*typed)
	}
	if f.Site != "" {
		if streams, err := x.streams(f.Site); err == nil { // an unknown one is refused later
			f.Site = streams[0].SiteID
		}
	}
	f.Address = strings.ToLower(f.Address)
	if _, _, err := net.SplitHostPort(f.Address); err != nil && f.Address != "" {
		f.Address = net.JoinHostPort(strings.Trim(f.Address, "[]"), syslog.Port)
	}
}

func check(c config.Change[Forwarding]) error {
	f := c.New
	for field, pem := range map[string]string{"ca": f.CA, "certificate": f.Certificate} {
		if strings.Contains(pem, "PRIVATE KEY") {
			return fault.Invalid(field, "holds a private key; paste the certificate alone")
		}
		if pem != "" && !x509.NewCertPool().AppendCertsFromPEM([]byte(pem)) {
			return fault.Invalid(field, "expected a certificate that starts with -----BEGIN CERTIFICATE-----")
		}
	}
	switch u, err := egress.ParseURL("address", "https://"+f.Address); {
	case f.Address != "" && (err != nil || egress.HostOf(u) != f.Address):
		return fault.Invalid("address", "expected a host such as siem.example.com, or siem.example.com:6514")
	case f.Key != "" && !vault.IsReference(f.Key):
		return fault.Invalid("key", "store the key as a secret, and write secret://its-name here")
	case f.Certificate != "" && f.Key == "":
		return fault.Invalid("key", "is needed with a client certificate")
	case f.Certificate == "" && f.Key != "":
		return fault.Invalid("certificate", "is needed with a key")
	}
	return nil
}

func (x *Exporter) server(f *Forwarding) (syslog.Server, error) {
	host, _, err := net.SplitHostPort(f.Address)
	server := syslog.Server{Address: f.Address, Dial: x.Egress.Dial, TLS: &tls.Config{ServerName: host, MinVersion: tls.VersionTLS12}}
	if f.CA != "" {
		server.TLS.RootCAs = x509.NewCertPool()
		server.TLS.RootCAs.AppendCertsFromPEM([]byte(f.CA))
	}
	if err != nil || f.Key == "" {
		return server, err
	}
	key, err := x.Vault.Resolve(f.Key)
	if err != nil {
		return server, err
	}
	pair, err := tls.X509KeyPair([]byte(f.Certificate), []byte(key))
	if err != nil {
		return server, fmt.Errorf("%s is not the client certificate's private key, as PEM without a passphrase", f.Key)
	}
	// The admin chose it, so it is offered whichever issuers the server names.
	server.TLS.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return &pair, nil }
	return server, nil
}
