package container

import (
	"path"
	"time"

	"golang.org/x/sys/unix"
)

// TouchedSince lists the paths of the files and links inside that were written or moved since a moment.
// It goes by the time that the kernel keeps, which a sandbox cannot set.
func (f *Folder) TouchedSince(moment time.Time) []string { return f.touchedSince(moment, "", 1) }

func (f *Folder) touchedSince(moment time.Time, at string, depth int) (paths []string) {
	f.each(func(name string, info *unix.Statx_t) {
		if !isDir(info) && !time.Unix(info.Ctime.Sec, int64(info.Ctime.Nsec)).Before(moment) {
			paths = append(paths, path.Join(at, name))
		} else if isDir(info) && depth <= deepest {
			if sub, err := f.Sub(name); err == nil {
				paths = append(paths, sub.touchedSince(moment, path.Join(at, name), depth+1)...)
				sub.Close()
			}
		}
	})
	return paths
}

// Move takes something from inside to the top of another folder, where it replaces nothing.
func (f *Folder) Move(from string, other *Folder, name string) error {
	parent, err := f.Sub(path.Dir(from))
	if err != nil {
		return err
	}
	defer parent.Close()
	return unix.Renameat2(parent.fd(), path.Base(from), other.fd(), name, unix.RENAME_NOREPLACE)
}
