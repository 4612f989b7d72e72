package store

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"deskhand/app/core/fault"
)

const (
	reserveBytes = 16 << 20
	// New work stops at minFreeBytes, well before commits would start to fail.
	minFreeBytes = 128 << 20
)

// Reserve holds disk space back, so that outcomes, revocations and stop-all commit on a full disk.
type Reserve struct {
	// Free measures the bytes left on the home's disk.
	Free func() int64
	path string
	held atomic.Bool
}

func newReserve(dir string) *Reserve {
	r := &Reserve{path: filepath.Join(dir, "reserve"), Free: func() int64 {
		var disk unix.Statfs_t
		if unix.Statfs(dir, &disk) != nil {
			return 0
		}
		return int64(disk.Bavail) * disk.Bsize //nolint:gosec // no disk has 2^63 blocks
	}}
	_, err := os.Stat(r.path)
	r.held.Store(err == nil)
	return r
}

// Room refuses new work of the given size when the disk is nearly full. Otherwise it makes sure of the reserve.
func (r *Reserve) Room(bytes int) error {
	if r.Free()-int64(bytes) < minFreeBytes {
		return fault.New(http.StatusInsufficientStorage, "The disk is nearly full. An admin must free some space first.")
	}
	if r.held.Swap(true) {
		return nil
	}
	// Random bytes, since a compressing file system would keep no room for zeros.
	filler := make([]byte, reserveBytes)
	_, _ = rand.Read(filler) // never fails
	return os.WriteFile(r.path, filler, 0o600)
}

func (r *Reserve) releaseIfFull() {
	if r.Free() < reserveBytes && r.held.Swap(false) {
		_ = os.Remove(r.path) // if it stays, the commit reports the full disk
	}
}

// WriteFile replaces a private file in one step, and syncs it and its folder.
func WriteFile(path string, data []byte) error {
	dir := filepath.Dir(path)
	if err := makeDir(dir); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, ".partial-*")
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return SyncDir(dir)
}

// ReadOrCreate returns a file's bytes, first writing what create makes if there is no such file.
func ReadOrCreate(path string, create func() ([]byte, error)) ([]byte, error) {
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if data, err = create(); err != nil {
		return nil, err
	}
	return data, WriteFile(path, data)
}

func makeDir(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := makeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(dir))
}

// SyncDir makes a change to what a folder holds survive a power cut.
func SyncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
