package bundle

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

type exporting struct {
	Since *int64 `json:"since,omitzero" minimum:"0" doc:"At a site: the position to start from. By default the first that the hub has not acknowledged"`
}

type importing struct {
	Content []byte `json:"content_base64"`
}

// Courier carries bundles by hand, the same way at a site and at a hub, and audits that.
type Courier struct {
	Base  config.Base
	Write func(w io.Writer, since *int64) error
	Read  func(io.Reader) (Imported, error)
}

func (c Courier) note(actor, act, detail string) error {
	return c.Base.DB.Write(func(tx *store.Tx) error {
		return c.Base.Log.Append(tx, audit.Entry{Actor: actor, Action: "bundle." + act, Subject: "sync", Detail: detail})
	})
}

// Export makes a bundle. actor is empty for the command line. The entry comes first, so a site's bundle holds it.
func (c Courier) Export(actor string, since *int64) ([]byte, error) {
	var data bytes.Buffer
	err := c.note(actor, "asked_for", "")
	if err == nil {
		err = c.Write(&data, since)
	}
	return data.Bytes(), err
}

// Import takes a bundle. Only new entries are audited: a receipt's own entry would leave a site one short for ever.
func (c Courier) Import(actor string, r io.Reader) (Imported, error) {
	result, err := c.Read(r)
	if result.Entries > 0 {
		err = errors.Join(err, c.note(actor, "imported", fmt.Sprintf("entries=%d", result.Entries)))
	}
	return result, err
}

// Register adds the routes.
func (c Courier) Register(a *api.API) {
	api.Handle(a, api.Route{Pattern: "POST /api/sync/export", Summary: "Download a bundle for the other side", Right: people.Configure},
		func(_ context.Context, m *people.Member, in *struct{ Body *exporting }) (*api.Download, error) {
			data, err := c.Export(m.ID, cmp.Or(in.Body, &exporting{}).Since)
			return api.Attachment("deskhand"+Extension, data, err)
		})
	api.Handle(a, api.Route{Pattern: "POST /api/sync/import", Summary: "Take a bundle from the other side", Right: people.Configure, Upload: true},
		func(_ context.Context, m *people.Member, in *api.Body[importing]) (*api.Body[Imported], error) {
			return api.Answer(c.Import(m.ID, bytes.NewReader(in.Body.Content)))
		})
}
