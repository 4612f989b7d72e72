// Package evidence exports a task as one file that can be checked on another machine, and checks it.
//
// Each journal entry and file is tied to its own leaf of the audit log by the salted digest. The export adds one more
// leaf, whose digest is of the manifest. That seals the list of what the pack holds, so nothing can be cut from its end.
package evidence

import (
	"context"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/people"
	"deskhand/app/core/site"
	"deskhand/app/core/store"
)

// Services are what evidence stands on.
type Services struct {
	DB    *store.Store
	Log   *audit.Log
	Tasks api.Tasks
	Site  *site.Settings
	// Receipt returns the hub's latest receipt, or nothing when there is none.
	Receipt func() (string, error)
	API     *api.API
	Now     func() time.Time
}

// Register adds the route.
func Register(s Services) {
	api.Handle(s.API, api.Route{Pattern: "GET /api/tasks/{id}/evidence", Summary: "Download a task's evidence pack, which `deskhand audit verify FILE` checks"},
		func(ctx context.Context, m *people.Member, in *api.ByID) (*api.Stream, error) {
			p, err := api.Reading(s.Tasks, m, in.Key.ID, func() (*pack, error) { return s.begin(in.Key.ID) })
			if err == nil {
				err = p.gather()
			}
			if err == nil {
				err = p.seal(m)
			}
			if err != nil {
				return nil, err
			}
			return api.Streamed(ctx, "task-"+in.Key.String()+"-evidence.zip", "application/zip", p.write)
		})
}
