package file

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"deskhand/app/core/store"
)

// Stored is one version of any task's file.
type Stored struct {
	Task store.ID
	File
	row store.ID
}

func storedFields(f *Stored) []any { return append([]any{&f.row, &f.Task}, fields(&f.File)...) }

// Versions lists every version of each of a task's files.
func (s *Files) Versions(id store.ID) ([]File, error) {
	return store.All(s.db, fields, `SELECT `+columns+` FROM files WHERE task = ? ORDER BY name, version`, id)
}

// Every visits every version of every file. It holds nothing of the database meanwhile, so visit may take its time.
func (s *Files) Every(visit func(*Stored) error) error {
	for after := store.ID(0); ; {
		page, err := store.All(s.db, storedFields, `SELECT rowid, task, `+columns+` FROM files WHERE rowid > ? ORDER BY rowid LIMIT 1000`, after)
		if err != nil || len(page) == 0 {
			return err
		}
		for i := range page {
			if err := visit(&page[i]); err != nil {
				return err
			}
			after = page[i].row
		}
	}
}

// Sweep removes what no row points to: the files of erased tasks, and whatever a crash left half stored.
func (s *Files) Sweep(ctx context.Context) error {
	loose, err := fs.Glob(os.DirFS(s.dir), "*/*")
	if err != nil {
		return err
	}
	// A file that was listed has its row by the time that its staging closes, or never will.
	for _, closed := range s.staging.Range {
		select {
		case <-closed.(chan struct{}):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	attached := make(map[string]bool, len(loose))
	err = store.Each(s.db, store.Column[string], func(blob string) error {
		attached[blob] = true
		return nil
	}, `SELECT blob FROM files UNION ALL SELECT blob FROM held_files`)
	if err != nil {
		return err
	}
	folders := map[string]bool{}
	for _, blob := range loose {
		if path := filepath.Join(s.dir, blob); !attached[blob] {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			folders[filepath.Dir(path)] = true
		}
	}
	for folder := range folders {
		err = errors.Join(err, store.SyncDir(folder))
	}
	return err
}
