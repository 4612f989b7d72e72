package egress

import (
	"net"

	"deskhand/app/core/fault"
)

// CheckHost refuses what is not a server's name or address by itself.
func CheckHost(field, host string) error {
	if _, valid := normal(net.JoinHostPort(host, "1")); !valid {
		return fault.Invalid(field, "expected a name such as mail.example.com, or an IP address, without a port")
	}
	return nil
}

// CheckSecureURL refuses an address to which a secret would travel unencrypted.
func CheckSecureURL(field, address string) error {
	u, err := ParseURL(field, address)
	if err == nil && u.Scheme != "https" && !net.ParseIP(u.Hostname()).IsLoopback() {
		return fault.Invalid(field, "must start with https://, since a secret goes there")
	}
	return err
}
