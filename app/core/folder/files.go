package folder

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// clutter is what Windows leaves beside documents.
var clutter = []string{"thumbs.db", "desktop.ini", "$recycle.bin", "system volume information", "lost+found"}

// PassedOver reports whether a name is hidden, an editor's lock or clutter.
func PassedOver(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || slices.Contains(clutter, strings.ToLower(name))
}

// Version changes whenever a file does. Copying can keep the time of modification, but not that of the last change.
func Version(info fs.FileInfo) string {
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Sys().(*syscall.Stat_t).Ctim)
}

// ErrChanged is the answer for a file that is no longer as it was listed.
var ErrChanged = errors.New("changed while it was being read, and will be read again")

func open(root *os.Root, name string) (*os.File, error) {
	return root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// Read gives a file's bytes only if it is still the one that was listed, so that no link can be put in its place.
func Read(root *os.Root, name string, listed fs.FileInfo, most int64) ([]byte, error) {
	file, err := open(root, name)
	if err != nil {
		return nil, Unreadable(err)
	}
	defer file.Close()
	unchanged := func() bool {
		opened, err := file.Stat()
		return err == nil && os.SameFile(opened, listed) && Version(opened) == Version(listed)
	}
	if !unchanged() {
		return nil, ErrChanged
	}
	data, err := io.ReadAll(io.LimitReader(file, most))
	if !unchanged() {
		return nil, ErrChanged
	}
	return data, Unreadable(err)
}

// Unreadable words an error as a phrase that follows a path.
func Unreadable(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot be read: %w", cause.Err)
	}
	return err
}

// BeingWritten asks the kernel whether any program has a file open for writing, which is when it refuses a lease to read it.
// It tells only of files that this account owns, and not on a network share, whose writers are elsewhere.
func BeingWritten(root *os.Root, name string) (writing, known bool) {
	file, err := open(root, name)
	if err != nil {
		return false, false
	}
	defer file.Close() // which ends the lease
	var disk unix.Statfs_t
	remote := []int64{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.FUSE_SUPER_MAGIC}
	if unix.Fstatfs(int(file.Fd()), &disk) != nil || slices.Contains(remote, disk.Type) {
		return false, false
	}
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN), err == nil || errors.Is(err, unix.EAGAIN)
}
