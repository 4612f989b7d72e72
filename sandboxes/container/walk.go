package container

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// deepest bounds the descriptors that a walk holds open.
const deepest = 64

func isDir(info *unix.Statx_t) bool { return info.Mode&unix.S_IFMT == unix.S_IFDIR }

func (f *Folder) stat(name string) (*unix.Statx_t, error) {
	var info unix.Statx_t
	return &info, unix.Statx(f.fd(), name, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BASIC_STATS|unix.STATX_BTIME, &info)
}

// each visits the entries. A sandbox may be at work, so one that has gone is passed over.
func (f *Folder) each(visit func(name string, info *unix.Statx_t)) {
	_ = f.Chmod(0o700) // it is the server's to read, whatever the sandbox did to it
	_, _ = f.Seek(0, 0)
	names, _ := f.Readdirnames(0)
	for _, name := range names {
		if info, err := f.stat(name); err == nil {
			visit(name, info)
		}
	}
}

type visitor func(parent *Folder, name string, info *unix.Statx_t, tooDeep bool)

// walk visits everything inside, each folder after what it holds. It does not enter a folder that is too deep.
func (f *Folder) walk(visit visitor) { f.walkFrom(1, visit) }

func (f *Folder) walkFrom(depth int, visit visitor) {
	f.each(func(name string, info *unix.Statx_t) {
		tooDeep := isDir(info) && depth > deepest
		if isDir(info) {
			if sub, err := f.Sub(name); err == nil {
				if !tooDeep {
					sub.walkFrom(depth+1, visit)
				}
				sub.Close()
			}
		}
		visit(f, name, info, tooDeep)
	})
}

// unlink removes a file or an empty folder.
func (f *Folder) unlink(name string, info *unix.Statx_t) {
	flags := 0
	if isDir(info) {
		flags = unix.AT_REMOVEDIR
	}
	_ = unix.Unlinkat(f.fd(), name, flags) // whoever needs it gone finds out
}

// Remove removes an entry with all that it holds.
func (f *Folder) Remove(name string) {
	if info, err := f.stat(name); err == nil && isDir(info) {
		f.removeDeep(name)
	} else if err == nil {
		f.unlink(name, info)
	}
}

// removeDeep empties a folder of any depth, by moving what is too deep to its top and going round again.
func (f *Folder) removeDeep(name string) {
	top, err := f.Sub(name)
	if err != nil {
		return
	}
	defer top.Close()
	for again := true; again; {
		again = false
		top.walk(func(parent *Folder, name string, info *unix.Statx_t, tooDeep bool) {
			if tooDeep {
				again = unix.Renameat(parent.fd(), name, top.fd(), rand.Text()) == nil || again
			}
			parent.unlink(name, info)
		})
	}
	_ = unix.Unlinkat(f.fd(), name, unix.AT_REMOVEDIR) // whoever needs it gone finds out
}

// RemoveFolder removes a folder that sandboxes have written in.
func RemoveFolder(path string) error {
	parent, err := os.Open(filepath.Dir(path))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer parent.Close()
	(&Folder{parent}).Remove(filepath.Base(path))
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
