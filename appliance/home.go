package appliance

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
)

// Home is the folder that holds everything of a site.
type Home string

func (h Home) path(parts ...string) string { return filepath.Join(string(h), filepath.Join(parts...)) }
func (h Home) data() string                { return h.path("pb_data") }
func (h Home) files() string               { return h.path("pb_data", "task_files") }
func (h Home) desks() string               { return h.path("desks") }
func (h Home) index() string               { return h.path("index") }
func (h Home) vaultKey() string            { return h.path("keys", "vault.key") }
func (h Home) commands() string            { return h.path("run") }

// Database is the path of the site's database.
func (h Home) Database() string { return h.path("pb_data", "data.db") }

// Keys is the folder of the audit log's keys and checkpoint.
func (h Home) Keys() audit.Keys { return audit.Keys(h.path("keys")) }

// claim makes the home, and keeps a second server out of it.
func (h Home) claim() (*flock.Flock, error) {
	if err := os.MkdirAll(h.data(), 0o700); err != nil {
		return nil, fmt.Errorf("%w; choose another folder with --home", err)
	}
	lock := flock.New(h.path("lock"))
	if free, err := lock.TryLock(); err != nil || !free {
		return nil, errors.Join(err, fmt.Errorf("another Deskhand is running in %s; stop it, or choose another --home", h))
	}
	return lock, nil
}

// existing describes the database of a home that must hold a site already.
func (h Home) existing() (os.FileInfo, error) {
	database, err := os.Stat(h.Database())
	if errors.Is(err, os.ErrPermission) {
		return nil, fmt.Errorf("%w; run this as the user that Deskhand runs as", err)
	}
	if err != nil {
		return nil, fmt.Errorf("there is no site in %s; name its folder with --home", h)
	}
	return database, nil
}

// Read gives fn the database, read-only. The site may be running.
func (h Home) Read(fn func(store.Querier) error) error {
	if _, err := h.existing(); err != nil {
		return err
	}
	db, err := store.ConnectReadOnly(h.Database())
	if err != nil {
		return err
	}
	return errors.Join(fn(db.DB()), db.Close())
}

// VerifyAudit checks the log against the saved checkpoint or, if one is given, against that.
func (h Home) VerifyAudit(checkpoint []byte) (report audit.Report, err error) {
	err = h.Read(func(db store.Querier) error {
		signed, err := h.Keys().Checkpoint()
		if checkpoint != nil {
			signed, err = h.Keys().Open(checkpoint)
		}
		if err == nil {
			report, err = audit.Verify(db, signed)
		}
		return err
	})
	return report, err
}
