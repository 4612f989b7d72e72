package knowledge

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/folder"
)

// scanEvery is for what no event tells of, which on a mounted share is everything done elsewhere.
const scanEvery = 15 * time.Minute

func folderKind(allowed folder.Policy) Kind {
	check := func(c *Config) error {
		if c.Path = folder.Clean(c.Path); !c.equal(Config{Path: c.Path}) {
			return fault.Invalid("path", "a folder source takes only the folder's full path on the server, such as /mnt/policies")
		}
		return allowed.Check(c.Path)
	}
	return Kind{Check: check, Every: scanEvery, Watches: true, Open: func(c Config, changed func()) Origin {
		return &serverFolder{allowed: allowed, path: c.Path, Watcher: &folder.Watcher{Changed: changed}}
	}}
}

// serverFolder is a folder of the server, or a share that is mounted there.
type serverFolder struct {
	*folder.Watcher
	allowed folder.Policy
	path    string
}

func (f *serverFolder) List(ctx context.Context, to *Listing) error {
	root, err := f.allowed.Open(f.path)
	if err != nil {
		return fmt.Errorf("%s %w", f.path, err)
	}
	defer root.Close() //nolint:errcheck // nothing was written
	top, err := root.Stat(".")
	if err != nil {
		return err
	}
	f.Watch(f.path)
	entries, err := readDir(root, ".")
	if err != nil {
		return fmt.Errorf("%s %w", f.path, folder.Unreadable(err))
	}
	w := walker{serverFolder: f, root: root, to: to, now: map[string]string{}}
	_ = json.Unmarshal([]byte(to.Mark), &w.before) // the first pass has none
	if w.unmounted("", top, entries) {
		return fmt.Errorf("%s %w", f.path, errUnmounted)
	}
	w.walk(ctx, "", entries)
	mark, err := json.Marshal(w.now)
	to.Mark = string(mark)
	return cmp.Or(err, ctx.Err())
}

// walker is one pass over a folder. before and now say, by name, which folder on which device each one is.
type walker struct {
	*serverFolder
	root        *os.Root
	to          *Listing
	before, now map[string]string
}

var errUnmounted = errors.New("is empty and is not the folder that it was; mount the share again, or put any file in it")

// unmounted knows that where a share is not mounted there is another folder, an empty one.
func (w walker) unmounted(name string, info fs.FileInfo, entries []fs.DirEntry) bool {
	stat := info.Sys().(*syscall.Stat_t)
	identity, was := fmt.Sprint(stat.Dev, "/", stat.Ino), w.before[name]
	switch {
	case slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !folder.PassedOver(entry.Name()) }):
		w.now[name] = identity
	case was != "" && was != identity:
		w.now[name] = was
		return true
	}
	return false
}

func readDir(root *os.Root, name string) ([]fs.DirEntry, error) {
	dir, err := root.OpenFile(name, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}

func (w walker) walk(ctx context.Context, dir string, entries []fs.DirEntry) {
	for _, entry := range entries {
		if folder.PassedOver(entry.Name()) || ctx.Err() != nil {
			continue
		}
		name := path.Join(dir, entry.Name())
		item := Item{Key: name, Name: entry.Name(), Location: name}
		switch info, err := entry.Info(); {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			item.Covers, item.Read = true, failing(folder.Unreadable(err))
		case info.IsDir() && folder.IsHome(filepath.Join(w.path, name)):
			item.Refused = folder.ErrHome.Error()
		case info.IsDir():
			w.Watch(filepath.Join(w.path, name))
			inside, err := readDir(w.root, name)
			if err != nil {
				err = folder.Unreadable(err)
			} else if err = errUnmounted; !w.unmounted(name, info, inside) {
				w.walk(ctx, name, inside)
				continue
			}
			item.Key, item.Covers, item.Read = name+"/", true, failing(err)
		case !info.Mode().IsRegular():
			item.Refused = "is a link or a device, which is not followed; put the file itself here"
		case info.Size() > maxBytes:
			item.Refused = tooLarge
		default:
			item.Modified, item.Version = info.ModTime(), folder.Version(info)
			item.Read = func(context.Context) ([]byte, error) { return w.read(name, info) }
		}
		w.to.Found(item)
	}
}

func (f *serverFolder) read(name string, listed fs.FileInfo) ([]byte, error) {
	root, err := os.OpenRoot(f.path)
	if err != nil {
		return nil, folder.Unreadable(err)
	}
	defer root.Close() //nolint:errcheck // nothing was written
	return folder.Read(root, name, listed, maxBytes)
}
