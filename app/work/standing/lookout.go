package standing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/file"
	"deskhand/app/core/folder"
	"deskhand/app/core/label"
	"deskhand/app/core/live"
	"deskhand/app/core/store"
)

const (
	largestFile = 64 << 20
	// scanEvery is for what no event tells of, which on a mounted share is everything.
	scanEvery, scanSoon = 30 * time.Second, 500 * time.Millisecond
	// A file must stay as it is for a moment once it is known to be closed, and for longer where that cannot be known.
	settleClosed, settleUnknown = 2 * time.Second, 30 * time.Second
)

// unfinished are the endings that programs give a file while they copy it.
var unfinished = []string{".tmp", ".part", ".partial", ".filepart", ".crdownload"}

// lookout watches the folders. Only its own goroutine uses since and done.
type lookout struct {
	bell  chan struct{}
	feeds []func() []Feed
	// since has when each file that is settling was first seen as it is, and done the marks known to be stored.
	since    map[string]time.Time
	done     map[string]bool
	problems atomic.Pointer[map[string]string] // by feed
}

func (l *lookout) ring() {
	select {
	case l.bell <- struct{}{}:
	default:
	}
}

func (f *feature) registerLookout() {
	f.lookout.bell = make(chan struct{}, 1)
	f.lookout.problems.Store(&map[string]string{})
	f.lookout.feeds = append(f.lookout.feeds, f.taskFeeds)
	f.standing.Follow(func(c config.Change[Task]) error { c.Tx.OnCommit(f.lookout.ring); return nil })
	f.folders.Follow(func(c config.Change[Folder]) error { c.Tx.OnCommit(f.lookout.ring); return nil })
}

func (f *feature) taskFeeds() (feeds []Feed) {
	for _, t := range f.standing.Where(func(t *Task) bool { return t.Enabled && t.Folder != "" }) {
		feeds = append(feeds, Feed{
			ID: t.ID, Folder: t.Folder, Employee: t.Employee, Owner: t.Owner, Wants: t.wants,
			Has: func(mark string) (bool, error) {
				event, err := seen(f.DB, t.ID, mark)
				return event != 0, err
			},
			Take: func(mark, name string, data []byte, l label.Label) error {
				return f.DB.Write(func(tx *store.Tx) error {
					present, err := f.standing.In(tx, t.ID)
					if present != nil {
						_, _, err = f.enqueue(tx, t.ID, mark, &input{Cause: byFile, At: f.Now(), File: name, Label: l}, data)
					}
					return err
				})
			},
			Changed: func() { f.Hub.Publish(live.Event{Kind: f.standing.Noun, Audience: f.audienceOf(t.Employee)}) },
		})
	}
	return feeds
}

// scan is one look at every watched folder.
type scan struct {
	*feature
	since map[string]time.Time
	done  map[string]bool
}

func (f *feature) watchFolders(ctx context.Context) {
	watcher := &folder.Watcher{Changed: f.lookout.ring}
	defer watcher.Close() //nolint:errcheck // nothing was written
	for ctx.Err() == nil {
		s, problems := &scan{f, map[string]time.Time{}, map[string]bool{}}, map[string]string{}
		for _, t := range f.allFeeds() {
			if err := s.look(ctx, watcher, &t); err != nil {
				problems[t.ID] = err.Error()
			}
			if problems[t.ID] != (*f.lookout.problems.Load())[t.ID] {
				t.Changed()
			}
		}
		f.lookout.since, f.lookout.done = s.since, s.done
		f.lookout.problems.Store(&problems)
		pause := scanEvery
		if len(s.since) > 0 {
			pause = scanSoon
		}
		select {
		case <-ctx.Done():
		case <-f.lookout.bell:
		case <-time.After(pause):
		}
	}
}

func (s *scan) look(ctx context.Context, watcher *folder.Watcher, t *Feed) error {
	d := s.folders.ByID(t.Folder)
	if !s.mayWatch(&Task{Employee: t.Employee, Owner: t.Owner}, d) {
		return errors.New("the folder is no longer open to the employee, its service account or the owner")
	}
	root, err := s.Allowed.Open(d.Path)
	if err != nil {
		return fmt.Errorf("the folder %w", err)
	}
	defer root.Close() //nolint:errcheck // nothing was written
	watcher.Watch(d.Path)
	entries, err := fs.ReadDir(root.FS(), ".")
	if err != nil {
		return fmt.Errorf("the folder %w", folder.Unreadable(err))
	}
	var problem error
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		if t.Wants != nil && !t.Wants(name) || entry.IsDir() || folder.PassedOver(name) || slices.Contains(unfinished, path.Ext(name)) || ctx.Err() != nil {
			continue
		}
		if err := s.take(root, t, d, entry.Name()); err != nil && !errors.Is(err, fs.ErrNotExist) && problem == nil {
			problem = fmt.Errorf("%q: %w", entry.Name(), folder.Unreadable(err))
		}
	}
	return problem
}

// take queues a file once it is whole. It keeps the bytes, so the run does not depend on the file staying there.
func (s *scan) take(root *os.Root, t *Feed, d *Folder, name string) error {
	info, err := root.Lstat(name)
	if err != nil {
		return err
	}
	mark := audit.Digest(t.ID, fmt.Appendf(nil, "file/%s/%d/%d", name, info.Size(), info.ModTime().UnixNano()))
	if s.done[mark] = s.lookout.done[mark]; s.done[mark] {
		return nil
	}
	if s.done[mark], err = t.Has(mark); s.done[mark] || err != nil {
		return err
	}
	legible := strings.ToValidUTF8(name, "_")
	switch _, err := file.CleanName(legible); {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return errors.New("is a link or a device, which is not followed")
	case info.Size() > largestFile:
		return fmt.Errorf("is larger than %d MB", largestFile>>20)
	}
	data, whole, err := s.readWhole(root, name, info, mark+folder.Version(info))
	if !whole {
		return err
	}
	if err := s.DB.Reserve.Room(len(data)); err != nil {
		return err
	}
	return t.Take(mark, legible, data, d.Label())
}

func (s *scan) readWhole(root *os.Root, name string, info fs.FileInfo, version string) (data []byte, whole bool, err error) {
	since := cmp.Or(s.lookout.since[version], s.Now())
	if still := s.Now().Sub(since); still >= settleClosed {
		writing, known := folder.BeingWritten(root, name)
		if !writing && (known && info.Size() > 0 || still >= settleUnknown) {
			data, err = folder.Read(root, name, info, largestFile)
			if !errors.Is(err, folder.ErrChanged) {
				return data, err == nil, err
			}
		}
	}
	s.since[version] = since
	return nil, false, nil
}
