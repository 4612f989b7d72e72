package knowledge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// scanEvery is for what no event tells of, which on a mounted share is everything done elsewhere.
const scanEvery = 15 * time.Minute

// clutter is what Windows leaves beside documents.
var clutter = []string{"thumbs.db", "desktop.ini", "$recycle.bin", "system volume information", "lost+found"}

func folderKind(allowed folders) Kind {
	return Kind{Check: allowed.check, Every: scanEvery, Watches: true, Open: func(c Config, changed func()) Origin {
		return &folder{allowed: allowed, path: c.Path, watcher: &watcher{changed: changed}}
	}}
}

// folder is a folder of the server, or a share that is mounted there.
type folder struct {
	*watcher
	allowed folders
	path    string
}

func passedOver(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || slices.Contains(clutter, strings.ToLower(name))
}

func (f *folder) List(ctx context.Context, to *Listing) error {
	root, err := f.allowed.open(f.path)
	if err != nil {
		return fmt.Errorf("%s %w", f.path, err)
	}
	defer root.Close()
	top, err := root.Stat(".")
	if err != nil {
		return err
	}
	f.watch(f.path)
	entries, err := readDir(root, ".")
	if err != nil {
		return fmt.Errorf("%s %w", f.path, unreadable(err))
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

func (f *folder) walk(ctx context.Context, root *os.Root, dir string, entries []fs.DirEntry, to *Listing) {
	for _, entry := range entries {
		if passedOver(entry.Name()) || ctx.Err() != nil {
			continue
		}
		name := path.Join(dir, entry.Name())
		item := Item{Key: name, Name: entry.Name(), Location: name}
		switch info, err := entry.Info(); {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
			item.Covers, item.Read = true, failing(unreadable(err))
		case info.IsDir() && isHome(filepath.Join(f.path, name)):
			item.Refused = errHome.Error()
		case info.IsDir():
			f.watch(filepath.Join(f.path, name))
			inside, err := readDir(root, name)
			if err == nil {
				f.walk(ctx, root, name, inside, to)
				continue
			}
			item.Key, item.Covers, item.Read = name+"/", true, failing(unreadable(err))
		case !info.Mode().IsRegular():
			item.Refused = "is a link or a device, which is not followed; put the file itself here"
		case info.Size() > maxBytes:
			item.Refused = tooLarge
		default:
			// Copying can keep the time of modification, but not that of the last change.
			item.Modified, item.Version = info.ModTime(), fmt.Sprint(info.Size(), info.ModTime().UnixNano(), info.Sys().(*syscall.Stat_t).Ctim)
			item.Read = func(context.Context) ([]byte, error) { return f.read(name, info) }
		}
		to.Found(item)
	}
}

// read gives a file's bytes only if it is still the one that was listed, so that no link can be put in its place.
func (f *folder) read(name string, listed fs.FileInfo) ([]byte, error) {
	root, err := os.OpenRoot(f.path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer root.Close()
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, unreadable(err)
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(opened, listed) {
		return nil, errors.New("changed while it was being read, and will be read again")
	}
	data, err := io.ReadAll(io.LimitReader(file, maxBytes))
	return data, unreadable(err)
}

func unreadable(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot be read: %w", cause.Err)
	}
	return err
}
