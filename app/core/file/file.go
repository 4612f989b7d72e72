// Package file keeps the files of tasks. Saving under a name that exists adds a version; nothing is overwritten.
package file

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// MaxBytes is the size limit of one file.
const MaxBytes = 128 << 20

// File is one version of a task's file.
type File struct {
	ID      store.ID    `json:"id"`
	Name    string      `json:"name"`
	Version int         `json:"version"`
	Size    int64       `json:"size"`
	SHA256  string      `json:"sha256"`
	Author  string      `json:"author" doc:"A member's or the employee's id"`
	Created time.Time   `json:"created"`
	Level   label.Level `json:"classification" enum:"public,internal,confidential,restricted" doc:"Its own, or else its task's"`
	blob    string
}

const (
	written = `name, version, size, sha256, author, created, blob, level`
	columns = written + `, id`
)

func fields(f *File) []any {
	return []any{&f.Name, &f.Version, &f.Size, &f.SHA256, &f.Author, store.Millis{To: &f.Created}, &f.blob, &f.Level, &f.ID}
}

// Files stores content on disk under random names, and the rest in the database.
type Files struct {
	db  *store.Store
	dir string
	// staging holds a channel for each [Staged], which closes with it.
	staging sync.Map
}

// New keeps files under dir.
func New(db *store.Store, dir string) *Files { return &Files{db: db, dir: dir} }

func (s *Files) path(f *File) string { return filepath.Join(s.dir, f.blob) }

// CleanName returns the spelling that a name is stored under, or says why it cannot be a file's name.
func CleanName(name string) (string, error) {
	name = norm.NFC.String(strings.TrimSpace(name))
	hidden := func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }
	switch {
	case strings.Trim(name, ".") == "":
		return "", fault.Invalid("name", "a file needs a name")
	case len(name) > 255:
		return "", fault.Invalid("name", "can be at most 255 bytes long")
	case strings.ContainsAny(name, `/\`) || strings.ContainsFunc(name, hidden):
		return "", fault.Invalid("name", "must be a plain name, with no folders or control characters")
	}
	return name, nil
}

// Content is a file's name and bytes.
type Content struct {
	Name string
	Data []byte
	// Level is empty for a file that has its task's.
	Level label.Level
}

// Staged is files that are on disk and belong to no task yet.
type Staged struct {
	store    *Files
	files    []*File
	attached bool
}

// Stage syncs content to disk, which must happen before the rows that point to it commit. Call Close afterwards.
func (s *Files) Stage(contents ...Content) (*Staged, error) {
	staged := &Staged{store: s}
	if len(contents) > 0 {
		s.staging.Store(staged, make(chan struct{}))
	}
	for _, content := range contents {
		if err := staged.add(content); err != nil {
			staged.Close()
			return nil, err
		}
	}
	return staged, nil
}

// Check refuses content that cannot be a file.
func (c Content) Check() (name string, err error) {
	if len(c.Data) > MaxBytes {
		return "", fault.TooLarge("content_base64", "a file can be at most %d MB", MaxBytes>>20)
	}
	return CleanName(c.Name)
}

func (s *Staged) add(content Content) error {
	name, err := content.Check()
	if err != nil {
		return err
	}
	if err := s.store.db.Reserve.Room(len(content.Data)); err != nil {
		return err
	}
	// A folder for each month keeps folders small, and spares most files the syncing of a new one.
	blob := time.Now().UTC().Format("2006-01/") + rand.Text()
	f := &File{Name: name, Size: int64(len(content.Data)), SHA256: Sum(content.Data), Level: content.Level, blob: blob}
	s.files = append(s.files, f)
	return store.WriteFile(s.store.path(f), content.Data)
}

// Attach makes the files the newest versions of their names in a task, raises it to their levels, and returns the names.
func (s *Staged) Attach(e *task.Edit, author string) (names []string, err error) {
	return Link(e, author, s.Take(e.Tx))
}

// Close removes the files from disk unless they were attached.
func (s *Staged) Close() {
	for _, f := range s.files {
		if !s.attached {
			_ = os.Remove(s.store.path(f)) // no row points to it, so Sweep takes a leftover
		}
	}
	if s.store == nil {
		return
	}
	if closed, open := s.store.staging.LoadAndDelete(s); open {
		close(closed.(chan struct{}))
	}
}

// List returns the newest version of each of a task's files.
func (s *Files) List(id store.ID) ([]File, error) { return OfTask(s.db, id) }

// ErrNoSuchFile is the answer for a name or version that the task does not have.
var ErrNoSuchFile = fault.NotFound("file")

// Find returns one version of a file; version 0 is the newest.
func (s *Files) Find(id store.ID, name string, version int) (*File, error) {
	f, err := store.One(s.db, fields, `SELECT `+columns+` FROM files WHERE task = ? AND name = ? AND ? IN (0, version)
		ORDER BY version DESC LIMIT 1`, id, norm.NFC.String(strings.TrimSpace(name)), version)
	if f == nil {
		return nil, cmp.Or(err, ErrNoSuchFile)
	}
	return f, nil
}

// Open opens a file's bytes.
func (s *Files) Open(f *File) (*os.File, error) { return os.Open(s.path(f)) }

// Bytes returns a file's bytes.
func (s *Files) Bytes(f *File) ([]byte, error) { return os.ReadFile(s.path(f)) }

// Read finds a version and returns its bytes.
func (s *Files) Read(id store.ID, name string, version int) ([]byte, error) {
	f, err := s.Find(id, name, version)
	if err != nil {
		return nil, err
	}
	return s.Bytes(f)
}

// Sum is the digest that content is known by.
func Sum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
