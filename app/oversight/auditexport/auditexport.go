// Package auditexport gives the audit log to a SIEM: as a download, and continuously by syslog over TLS.
// It reads an [audit.Source], so a site and a hub share all of it.
package auditexport

import (
	"fmt"
	"sync/atomic"
	"time"

	"deskhand/app/core/access"
	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/site"
	"deskhand/app/core/vault"
)

const noun = "audit_forwarding"

// Services are what the export stands on.
type Services struct {
	config.Base
	Access access.Checker
	// Sites is what a hub holds of its sites, and nil at a site.
	Sites  audit.Source
	Site   *site.Settings
	Egress *egress.Guard
	Vault  *vault.Vault
	API    *api.API
	Now    func() time.Time
}

// Exporter serves downloads and forwards.
type Exporter struct {
	Services
	source     audit.Source
	forwarding *config.Set[Forwarding]
	wake       chan struct{}
	last       atomic.Pointer[attempt]
}

// Register adds the settings and the routes. Nothing is forwarded until [Exporter.Run].
func Register(services Services) (x *Exporter, err error) {
	x = &Exporter{Services: services, source: newSource(services), wake: make(chan struct{}, 1)}
	kind := config.Kind[Forwarding]{
		Collection: noun, Noun: noun, Defaults: x.tidy, Check: check,
		Summary: func(f *Forwarding) string { return fmt.Sprintf("address=%s site=%s", f.Address, f.Site) },
	}
	if x.forwarding, err = config.Bind(x.Base, kind); err != nil {
		return nil, err
	}
	x.forwarding.Follow(func(c config.Change[Forwarding]) error {
		if c.New.Address == "" {
			return nil
		}
		c.Tx.OnCommit(x.rouse)
		return x.Egress.AllowSaved(c.Tx, c.Actor, "syslog://"+c.New.Address)
	})
	x.forwarding.Vet(func(c config.Change[Forwarding]) error {
		if c.New == nil || c.Old != nil && c.Old.Site == c.New.Site {
			return nil
		}
		_, err := x.streams(c.New.Site)
		return err
	})
	x.routes()
	return x, nil
}
