package dashboard

import (
	"fmt"
	"net/http"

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
	case next.RateLimits.Enabled || len(next.SuperuserIPs) > 0:
		return fault.New(http.StatusBadRequest, "Rate limits and superuser addresses stay off, since either could lock an owner out. Deskhand limits each member's requests itself.")
	}
	return g.transact(e.RequestEvent, func(tx *store.Tx) error {
		err := g.Base.Log.Append(tx, audit.Entry{
			Actor: g.Directory.SignedIn(e.Auth).ID, Action: "settings.changed", Subject: "settings",
			Detail: fmt.Sprintf("proxy_headers=%v", next.TrustedProxy.Headers),
		})
		if err != nil {
			return err
		}
		return e.Next()
	})
}
