package knowledge

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"deskhand/app/core/fault"
)

// folders says which of the server's folders a source may read. An admin of the site is not one of the server.
type folders struct {
	home string
	only []string
}

var systemFolders = []string{
	"/bin", "/boot", "/dev", "/etc", "/lib", "/lib64", "/proc", "/root", "/run", "/sbin", "/sys", "/usr",
	"/var/backups", "/var/cache", "/var/lib", "/var/log", "/var/mail", "/var/spool",
}

var errHome = errors.New("holds a Deskhand's own data, or is part of it, so it is never read")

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

// isHome knows a site's or a hub's home by its content, under whatever name it is mounted.
func isHome(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, "pb_data"))
	return err == nil
}

func (f folders) check(c *Config) error {
	c.Path = strings.Trim(strings.TrimSpace(c.Path), `"`)
	if !c.equal(Config{Path: c.Path}) || !filepath.IsAbs(c.Path) {
		return fault.Invalid("path", "a folder source takes only the folder's full path on the server, such as /mnt/policies")
	}
	c.Path = filepath.Clean(c.Path)
	root, err := f.open(c.Path)
	if err != nil {
		return fault.Invalid("path", "%v", err)
	}
	return root.Close()
}

// open judges the folder that it has opened, wherever links led. Its refusals are phrases that follow the path.
func (f folders) open(dir string) (*os.Root, error) {
	if err := f.permit(actual(dir)); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, unreadable(err)
	}
	opened, err := root.Open(".")
	if err == nil {
		if dir, err = os.Readlink(fmt.Sprint("/proc/self/fd/", opened.Fd())); err == nil {
			err = f.permit(dir)
		}
		err = errors.Join(err, opened.Close())
	}
	if err != nil {
		return nil, errors.Join(unreadable(err), root.Close())
	}
	return root, nil
}

func (f folders) permit(dir string) error {
	if within(actual(f.home), dir) {
		return errHome
	}
	for above := dir; above != "/"; above = filepath.Dir(above) {
		if isHome(above) {
			return errHome
		}
	}
	if len(f.only) > 0 {
		if !slices.ContainsFunc(f.only, func(allowed string) bool { return within(dir, actual(allowed)) }) {
			return errors.New("is outside the folders that DESKHAND_KNOWLEDGE_FOLDERS names")
		}
		return nil
	}
	overlaps := func(system string) bool { return within(dir, system) || within(system, dir) }
	// Deskhand's own account keeps its credentials in its home folder.
	account, _ := os.UserHomeDir()
	if slices.ContainsFunc(systemFolders, overlaps) || strings.Contains(dir, "/.") || within(account, dir) {
		return errors.New("belongs to the system or is hidden; whoever runs the server can allow it with DESKHAND_KNOWLEDGE_FOLDERS")
	}
	return nil
}
