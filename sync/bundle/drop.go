package bundle

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"deskhand/app/core/fault"
)

const (
	// Extension ends the name of a bundle's file.
	Extension = ".bundle"
	// settle lets a copy get on before its file is read.
	settle = 300 * time.Millisecond
	// rescan finds what a network share does not announce.
	rescan = time.Minute
)

// Drop is a folder with in/, which is watched for bundles, and out/, where they are put.
// Nothing in in/ is removed: it may be read-only, or serve other sites too.
type Drop struct {
	Dir string

	mu   sync.Mutex
	read map[string]dropped
}

type dropped struct {
	size     int64
	modified time.Time
	problem  string
}

// In is the folder that is watched.
func (d *Drop) In() string { return filepath.Join(d.Dir, "in") }

// Out is the folder that is written to.
func (d *Drop) Out() string { return filepath.Join(d.Dir, "out") }

// Make makes the two folders.
func (d *Drop) Make() error {
	return errors.Join(os.MkdirAll(d.In(), 0o750), os.MkdirAll(d.Out(), 0o750))
}

// Watch imports each file that appears or changes, until ctx ends. after runs once some were read.
func (d *Drop) Watch(ctx context.Context, take func(io.Reader) (Imported, error), after func()) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	due := time.NewTimer(0)
	for settling := false; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Errors: // the next scan finds what was missed
		case <-watcher.Events:
			if !settling {
				settling = true
				due.Reset(settle)
			}
		case <-due.C:
			_ = watcher.Add(d.In()) // again each time, since a share can go and come back
			if d.scan(ctx, take) {
				after()
			}
			settling = false
			due.Reset(rescan)
		}
	}
}

func (d *Drop) scan(ctx context.Context, take func(io.Reader) (Imported, error)) (news bool) {
	d.mu.Lock()
	before := d.read
	d.mu.Unlock()
	entries, err := os.ReadDir(d.In())
	seen := map[string]dropped{}
	if err != nil {
		seen["in"] = dropped{problem: err.Error()}
	}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil || ctx.Err() != nil || !info.Mode().IsRegular() || !strings.HasSuffix(strings.ToLower(entry.Name()), Extension) || entry.Name()[0] == '.' {
			continue
		}
		last := before[entry.Name()]
		if last.size != info.Size() || !last.modified.Equal(info.ModTime()) {
			last, news = d.open(info, take), true
		}
		seen[entry.Name()] = last
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.read = seen
	return news
}

func (d *Drop) open(info fs.FileInfo, take func(io.Reader) (Imported, error)) dropped {
	var result Imported
	f, err := os.Open(filepath.Join(d.In(), info.Name()))
	if err == nil {
		defer f.Close()
		result, err = take(f)
	}
	switch {
	case err == nil:
		return dropped{info.Size(), info.ModTime(), strings.Join(result.Problems, " ")}
	case fault.Public(err) != nil:
		return dropped{info.Size(), info.ModTime(), err.Error()}
	}
	slog.Error("cannot import a dropped bundle", "file", info.Name(), "cause", err)
	return dropped{problem: "It could not be read, and is tried again each minute. The server's log has the cause."}
}

// Forget has the next scan read every file again, since what was refused may now be welcome. A nil drop has none.
func (d *Drop) Forget() {
	if d != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.read = nil
	}
}

// Problems says, by name, why files that are in the folder now were not taken whole. A nil drop has none.
func (d *Drop) Problems() map[string]string {
	problems := map[string]string{}
	if d == nil {
		return problems
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for name, file := range d.read {
		if file.problem != "" {
			problems[name] = file.problem
		}
	}
	return problems
}

// WriteFile puts a bundle at a path in one step, so that whatever carries files never sees half of it.
func WriteFile(path string, write func(io.Writer) error) error {
	f, err := os.CreateTemp(filepath.Dir(path), ".partial-*")
	if err != nil {
		return err
	}
	out := bufio.NewWriter(f)
	if err = errors.Join(write(out), out.Flush(), f.Chmod(0o640), f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
}
