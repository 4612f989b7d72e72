package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"deskhand/app/core/label"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/formats/text"
	"deskhand/sandboxes/container"
)

const recallTimer = "workspace.recall"

// followLevels keeps homes internal when a person finds that a task which wrote in one was more than that.
func (d *Desks) followLevels() {
	d.Timers.Handle(recallTimer, d.recall)
	d.Tasks.Tasks.FollowLevel(func(e *task.Edit) error {
		if !e.Level.Above(label.Internal) {
			return nil
		}
		return d.Timers.Set(e.Tx, recallTimer, e.ID.String(), d.Now())
	})
}

// noteLeft records what changed in the home during a call. Another task's work at the same moment cannot be told apart.
func (k *Desk) noteLeft() {
	if k.state.Unchecked.IsZero() {
		return
	}
	if home, err := container.OpenFolder(k.desks.home(k.Call.Task.Employee)); err == nil {
		defer home.Close()
		left := slices.Concat(k.state.Left, home.TouchedSince(k.state.Unchecked.Add(-clockTick)))
		slices.Sort(left)
		k.state.Left, k.state.Unchecked = slices.Compact(left), time.Time{}
	}
}

// recall moves what a task left in its employee's home to the task's own folder.
func (d *Desks) recall(_ context.Context, key string) error {
	var id store.ID
	if err := id.UnmarshalText([]byte(key)); err != nil {
		return err
	}
	t, err := d.Tasks.Tasks.Get(id)
	if err != nil {
		return err
	}
	desk := &Desk{desks: d, dir: d.folder(t)}
	if _, err := os.Stat(desk.dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	lock := d.lock(t.Employee)
	lock.Lock()
	defer lock.Unlock()
	d.kernels.drop(func(k *kernel) bool { return k.task == id && k.access == homeWritable })()
	if err := errors.Join(desk.load(), finishMove(desk.dir)); err != nil {
		return err
	}
	desk.Call.Task = t
	if desk.noteLeft(); len(desk.state.Left) == 0 {
		return nil
	}
	if err := moveAll(d.home(t.Employee), desk.state.Left, filepath.Join(desk.dir, parts[0])); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	desk.state.Left = nil
	return desk.save(true)
}

func moveAll(from string, paths []string, to string) error {
	home, err := container.OpenFolder(from)
	if err != nil {
		return err
	}
	defer home.Close()
	work, err := container.OpenFolder(to)
	if err != nil {
		return err
	}
	defer work.Close()
	number := 0
	for _, left := range paths {
		for err = fs.ErrExist; errors.Is(err, fs.ErrExist); {
			number++
			err = home.Move(left, work, fmt.Sprintf("home-%d-%s", number, text.Prefix(path.Base(left), 200)))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, container.ErrNotPlain) {
			return err
		}
	}
	return errors.Join(home.Sync(), work.Sync())
}
