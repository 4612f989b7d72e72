package container

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// Folder is the host's way into a folder that a sandbox can write. It follows no link and opens nothing but
// plain files and folders, even while the sandbox is changing them.
type Folder struct{ *os.File }

// ErrNotPlain is the error for a path that is, or leads through, a link or a special file.
var ErrNotPlain = errors.New("is a link or a special file, and those are never followed")

// MakeFolder makes a folder that sandboxes can use, if it is missing. Only the server can enter its parents.
func MakeFolder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	f, err := OpenFolder(path)
	if err != nil {
		return err
	}
	return errors.Join(handOver(f.File), f.Close())
}

// OpenFolder opens a folder whose own path no sandbox can change.
func OpenFolder(path string) (*Folder, error) {
	parent, err := os.Open(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	defer parent.Close()
	return (&Folder{parent}).Sub(filepath.Base(path))
}

func (f *Folder) fd() int { return int(f.Fd()) }

// open pins a path without opening what it names, checks its kind, and takes back the rights that a sandbox took away.
func (f *Folder) open(path string, kind, rights fs.FileMode) (*os.File, error) {
	fd, err := unix.Openat2(f.fd(), path, &unix.OpenHow{
		Flags: unix.O_PATH | unix.O_CLOEXEC, Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS,
	})
	if errors.Is(err, unix.ELOOP) {
		return nil, ErrNotPlain
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", fs.ErrNotExist, err)
	}
	pinned := os.NewFile(uintptr(fd), path)
	defer pinned.Close()
	info, err := pinned.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.Mode().Type() != kind && (info.IsDir() || info.Mode().IsRegular()):
		return nil, fs.ErrNotExist
	case info.Mode().Type() != kind:
		return nil, ErrNotPlain
	case info.Mode()&rights != rights:
		if err := os.Chmod(pathOf(pinned), info.Mode().Perm()|rights); err != nil {
			return nil, err
		}
	}
	return os.Open(pathOf(pinned))
}

// Sub opens a folder inside.
func (f *Folder) Sub(path string) (*Folder, error) {
	opened, err := f.open(path, fs.ModeDir, 0o700)
	if err != nil {
		return nil, err
	}
	return &Folder{opened}, nil
}

// Open opens a plain file inside, for reading.
func (f *Folder) Open(path string) (*os.File, error) { return f.open(path, 0, 0o400) }

// Target is where a link inside points to, or empty.
func (f *Folder) Target(name string) string {
	target := make([]byte, unix.PathMax)
	n, _ := unix.Readlinkat(f.fd(), name, target) // what is no link has none
	return string(target[:max(n, 0)])
}

// Put writes a file that belongs to the sandbox, in place of whatever has its name.
func (f *Folder) Put(name string, write func(io.Writer) error) error {
	f.Remove(name)
	fd, err := unix.Openat(f.fd(), name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0o644)
	if err != nil {
		return err
	}
	file := os.NewFile(uintptr(fd), name)
	if err = errors.Join(handOver(file), write(file), file.Close()); err != nil {
		f.Remove(name)
	}
	return err
}

// Entry is something in a folder.
type Entry struct {
	Name    string    `json:"name"`
	Kind    string    `json:"kind" enum:"file,folder,link" doc:"A link, or any special file, is listed and cannot be opened"`
	Size    int64     `json:"size"`
	Changed time.Time `json:"changed"`
}

// The kinds of entry.
const (
	File = "file"
	Dir  = "folder"
	Link = "link"
)

// Entries lists the folder by name.
func (f *Folder) Entries() (entries []Entry) {
	f.each(func(name string, info *unix.Statx_t) {
		// A sandbox can set any time, and JSON holds only some.
		entry := Entry{Name: name, Kind: Link, Changed: time.Unix(min(max(info.Mtime.Sec, 0), 1<<37), int64(info.Mtime.Nsec)).UTC()}
		if isDir(info) {
			entry.Kind = Dir
		} else if info.Mode&unix.S_IFMT == unix.S_IFREG {
			entry.Kind, entry.Size = File, int64(info.Size) //nolint:gosec // far below 2^63
		}
		entries = append(entries, entry)
	})
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// MoveInto moves everything to another folder.
func (f *Folder) MoveInto(other *Folder) (err error) {
	f.each(func(name string, info *unix.Statx_t) {
		if sub, subErr := f.Sub(name); isDir(info) && subErr == nil {
			sub.Close() // moving a folder needs the right to write it
		}
		err = errors.Join(err, unix.Renameat(f.fd(), name, other.fd(), name))
	})
	return err
}

func (f *Folder) free() int64 {
	var disk unix.Statfs_t
	_ = unix.Fstatfs(f.fd(), &disk)        // then nothing is free
	return int64(disk.Bavail) * disk.Bsize //nolint:gosec // no disk has 2^63 blocks
}
