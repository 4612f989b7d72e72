package container

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// borrowedID is who sandboxes are when the server is root, for whom the limit on processes would not hold.
// No distribution hands this id out.
const borrowedID = 60999

func isRoot() bool { return os.Geteuid() == 0 }

func credential() *syscall.Credential {
	if !isRoot() {
		return nil
	}
	return &syscall.Credential{Uid: borrowedID, Gid: borrowedID}
}

// handOver makes a file or a pipe the sandbox's own.
func handOver(f *os.File) error {
	if !isRoot() {
		return nil
	}
	return f.Chown(borrowedID, borrowedID)
}

// stage puts the mounts' folders where the borrowed id can reach them, which root's own folders do not let it.
// It moves the calling thread to a mount namespace of its own, so that thread must be locked and never be reused.
func stage(mounts []Mount) error {
	if !isRoot() {
		return nil
	}
	if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
		return fmt.Errorf("root cannot make a mount namespace here (%w); run Deskhand as another user", err)
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return err
	}
	sources := map[int]*os.File{}
	for i, m := range mounts {
		if m.Host == m.Path {
			continue // a system folder
		}
		source, err := os.Open(m.Host)
		if err != nil {
			return err
		}
		defer source.Close()
		sources[i] = source
	}
	if err := unix.Mount("tmpfs", "/tmp", "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755"); err != nil {
		return err
	}
	for i, source := range sources {
		place, kind := "/tmp/"+strconv.Itoa(i), os.Mkdir
		if info, err := source.Stat(); err == nil && !info.IsDir() {
			kind = func(name string, mode os.FileMode) error { return os.WriteFile(name, nil, mode) }
		}
		if err := errors.Join(kind(place, 0o700), unix.Mount(pathOf(source), place, "", unix.MS_BIND|unix.MS_REC, "")); err != nil {
			return err
		}
		mounts[i].Host = place
	}
	return nil
}

// pathOf names an open file, whatever has become of the name that it was opened by.
func pathOf(f *os.File) string { return fmt.Sprintf("/proc/thread-self/fd/%d", f.Fd()) }
