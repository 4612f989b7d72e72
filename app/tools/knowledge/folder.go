package knowledge

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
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
	// Where a share is not mounted there is another folder, an empty one.
	stat := top.Sys().(*syscall.Stat_t)
	identity := fmt.Sprint(stat.Dev, "/", stat.Ino)
	if len(entries) == 0 && to.Mark != "" && to.Mark != identity {
		return fmt.Errorf("%s is empty and is not the folder that it was; mount the share again, or put any file in it", f.path)
	}
	to.Mark = identity
	f.walk(ctx, root, "", entries, to)
	return ctx.Err()
}

func readDir(root *os.Root, name string) ([]fs.DirEntry, error) {
	dir, err := root.OpenFile(name, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return dir.ReadDir(-1)
}

func (f *serverFolder) walk(ctx context.Context, root *os.Root, dir string, entries []fs.DirEntry, to *Listing) {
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
		case info.IsDir() && folder.IsHome(filepath.Join(f.path, name)):
			item.Refused = folder.ErrHome.Error()
		case info.IsDir():
			f.Watch(filepath.Join(f.path, name))
			inside, err := readDir(root, name)
			if err == nil {
				f.walk(ctx, root, name, inside, to)
				continue
			}
			item.Key, item.Covers, item.Read = name+"/", true, failing(folder.Unreadable(err))
		case !info.Mode().IsRegular():
			item.Refused = "is a link or a device, which is not followed; put the file itself here"
		case info.Size() > maxBytes:
			item.Refused = tooLarge
		default:
			item.Modified, item.Version = info.ModTime(), folder.Version(info)
			item.Read = func(context.Context) ([]byte, error) { return f.read(name, info) }
		}
		to.Found(item)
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
