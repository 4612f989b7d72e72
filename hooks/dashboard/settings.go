package dashboard

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

func (g Guard) settings(e *core.SettingsUpdateRequestEvent) error {
	old, next := e.OldSettings, e.NewSettings
	switch {
	case next.Logs.MaxDays != 0 || next.Batch.Enabled || next.Backups != old.Backups || next.S3 != old.S3:
		return fault.New(http.StatusBadRequest, "The request log, batches, S3 and plain backups stay off: each would carry content past Deskhand's rules.")
	case next.SMTP != old.SMTP:
		return fault.New(http.StatusBadRequest, "%s", mailIsOurs)
	case next.RateLimits.Enabled:
		return fault.New(http.StatusBadRequest, "Deskhand limits requests by member. PocketBase's limits go by address, which a whole office may share.")
	case len(next.SuperuserIPs) > 0 && !admits(next.SuperuserIPs, e.RealIP()):
		return fault.Invalid("superuserIPs", "must hold your own address, %s, or you would be locked out", e.RealIP())
	}
	return g.transact(e.RequestEvent, func(tx *store.Tx) error {
		err := g.Base.Log.Append(tx, audit.Entry{
			Actor: g.Directory.SignedIn(e.Auth).ID, Action: "settings.changed", Subject: "settings",
			Detail: fmt.Sprintf("proxy_headers=%v superuser_ips=%v", next.TrustedProxy.Headers, next.SuperuserIPs),
		})
		if err != nil {
			return err
		}
		return e.Next()
	})
}

func admits(networks []string, address string) bool {
	ip, _ := netip.ParseAddr(address) // one that cannot be read is in no network
	return slices.ContainsFunc(networks, func(network string) bool {
		prefix, _ := netip.ParsePrefix(network) // nor does one that cannot be read hold any
		return network == address || prefix.Contains(ip)
	})
}
