// Package folder is the way into the server's own folders: which may be used, when they change, and whole files in and out.
package folder

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/app/core/fault"
)

// Policy says which of the server's folders may be used. An admin of the site is not one of the server.
type Policy struct {
	Home string
	// Only, when set, are the only ones.
	Only []string
}

var systemFolders = []string{
	"/bin", "/boot", "/dev", "/etc", "/lib", "/lib64", "/proc", "/root", "/run", "/sbin", "/sys", "/usr",
	"/var/backups", "/var/cache", "/var/lib", "/var/log", "/var/mail", "/var/spool",
}

// ErrHome is a phrase that follows a path.
var ErrHome = errors.New("holds a Deskhand's own data, or is part of it, so it is never used")

func within(inner, outer string) bool {
	relative, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(relative)
}

func actual(dir string) string {
	dir, _ = filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

// Same reports whether two paths lead to one folder.
func Same(a, b string) bool { return actual(a) == actual(b) }

// IsHome knows a site's or a hub's home by its content, under whatever name it is mounted.
func IsHome(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, "pb_data"))
	return err == nil
}

// Clean tidies a path as people paste it.
func Clean(dir string) string { return filepath.Clean(strings.Trim(strings.TrimSpace(dir), `"`)) }

// Check refuses, as the field path, a folder that cannot or may not be opened.
func (f Policy) Check(dir string) error {
	if !filepath.IsAbs(dir) {
		return fault.Invalid("path", "must be the folder's full path on the server, such as /mnt/policies")
	}
	root, err := f.Open(dir)
	if err != nil {
		return fault.Invalid("path", "%v", err)
	}
	return root.Close()
}

// Open judges the folder that it has opened, wherever links led. Its refusals are phrases that follow the path.
func (f Policy) Open(dir string) (*os.Root, error) {
	if err := f.permit(actual(dir)); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, Unreadable(err)
	}
	opened, err := root.Open(".")
	if err == nil {
		if dir, err = os.Readlink(fmt.Sprint("/proc/self/fd/", opened.Fd())); err == nil {
			err = f.permit(dir)
		}
		err = errors.Join(err, opened.Close())
	}
	if err != nil {
		return nil, errors.Join(Unreadable(err), root.Close())
	}
	return root, nil
}

func (f Policy) permit(dir string) error {
	if within(actual(f.Home), dir) {
		return ErrHome
	}
	for above := dir; above != "/"; above = filepath.Dir(above) {
		if IsHome(above) {
			return ErrHome
		}
	}
	if len(f.Only) > 0 {
		if !slices.ContainsFunc(f.Only, func(allowed string) bool { return within(dir, actual(allowed)) }) {
			return errors.New("is outside the folders that DESKHAND_FOLDERS names")
		}
		return nil
	}
	overlaps := func(system string) bool { return within(dir, system) || within(system, dir) }
	// Deskhand's own account keeps its credentials in its home folder.
	account, _ := os.UserHomeDir()
	if slices.ContainsFunc(systemFolders, overlaps) || strings.Contains(dir, "/.") || within(account, dir) {
		return errors.New("belongs to the system or is hidden; whoever runs the server can allow it with DESKHAND_FOLDERS")
	}
	return nil
}
