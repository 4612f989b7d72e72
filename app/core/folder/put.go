package folder

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// ErrNotPut wraps an error after which a file is known not to have appeared.
var ErrNotPut = errors.New("the folder cannot be written to")

func draftOf(key string) string { return ".deskhand-" + key + ".partial" }

// Put makes a file appear whole, under a plain name that nothing has: it replaces no file, and follows no link.
// key tells this write from any other.
func Put(root *os.Root, name, key string, data []byte) error {
	dir, err := root.Open(".")
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNotPut, err)
	}
	defer dir.Close()
	draft := draftOf(key)
	_ = root.Remove(draft)   // left by an earlier try, if it is there
	defer root.Remove(draft) //nolint:errcheck // it is gone once it is renamed
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		_, err = file.Write(data)
		err = errors.Join(err, file.Sync(), file.Close())
	}
	if err != nil {
		return fmt.Errorf("%w: %v", ErrNotPut, err) //nolint:errorlint // a draft that exists is not the name being taken
	}
	if err = unix.Renameat2(int(dir.Fd()), draft, int(dir.Fd()), name, unix.RENAME_NOREPLACE); errors.Is(err, unix.EINVAL) {
		err = root.Link(draft, name) // NFS has no such rename
	}
	if err != nil {
		return err
	}
	return dir.Sync()
}

// Recover clears up after a Put that was cut short, and gives what the folder has under that name.
func Recover(root *os.Root, name, key string, most int64) ([]byte, error) {
	_ = root.Remove(draftOf(key)) // if it is there
	info, err := root.Lstat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fs.ErrNotExist
	}
	return Read(root, name, info, most)
}
