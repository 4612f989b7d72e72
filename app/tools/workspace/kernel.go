package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"deskhand/app/core/task"
	"deskhand/sandboxes/container"
	"deskhand/sandboxes/python"
)

func spareFor(employee string, access homeAccess) func(*kernel) bool {
	return func(k *kernel) bool { return k.task == 0 && k.employee == employee && k.access == access }
}

// Warm has a kernel made ready for a task, if wanted says that it is likely to use one. It does not wait.
func (d *Desks) Warm(t *task.Task, wanted func() bool) {
	employee, access := t.Employee, d.accessOf(t, nil)
	d.kernels.warm(spareFor(employee, access), func() {
		if !wanted() || d.PythonReady() != nil {
			return
		}
		if err := d.startSpare(employee, access); err != nil {
			slog.Warn("no kernel could be made ready", "cause", err)
		}
	})
}

func (d *Desks) startSpare(employee string, access homeAccess) error {
	release, err := d.hold(employee)
	if err != nil {
		return err
	}
	defer release()
	spare := &kernel{employee: employee, access: access, dir: filepath.Join(d.spares(), rand.Text())}
	spec, err := d.place(spare.dir, employee, access)
	if err == nil {
		spare.Kernel, err = python.Start(d.Sandbox, spec)
	}
	if err != nil {
		return errors.Join(err, container.RemoveFolder(spare.dir))
	}
	d.kernels.add(spare)
	d.kernels.drop(d.isHeld) // it may have been paused meanwhile
	time.AfterFunc(spareLife, func() { d.kernels.drop(func(k *kernel) bool { return k == spare }) })
	return nil
}

// Ask sends a request to the task's kernel, which is taken from the spares or started if there is none.
func (k *Desk) Ask(ctx context.Context, request python.Request) (python.Answer, error) {
	if err := k.handedIn(); err != nil {
		return python.Answer{}, err
	}
	mine, err := k.kernel()
	if err != nil {
		return python.Answer{}, err
	}
	if k.state.Kernel != "" && k.state.Kernel != mine.ID {
		k.state.Kernel = ""
		k.Note("Python was restarted since your last cell, so its variables and what you created in SQL are gone. The files and their tables are still there.")
	}
	if k.asked = mine.ID; request.Code != "" {
		k.Keep()
	}
	if k.entered.IsZero() {
		k.entered = time.Now()
	}
	answer, err := mine.Ask(ctx, request)
	if err != nil && ctx.Err() == nil && k.state.Kernel != "" {
		k.state.Kernel = ""
		k.Note("Python's variables were lost with it, and what you created in SQL. The files and their tables are still there.")
	}
	return answer, err
}

// Keep records that the kernel that was just asked holds state, so that the model is told if it is lost.
func (k *Desk) Keep() { k.state.Kernel = k.asked }

func (k *Desk) kernel() (*kernel, error) {
	t, pool := k.Call.Task, &k.desks.kernels
	mine := pool.take(func(other *kernel) bool { return other.task == t.ID })
	if mine == nil {
		pool.awaitDropped(t.ID)
		mine = &kernel{task: t.ID, employee: t.Employee, access: k.access}
		var err error
		if spare := pool.take(spareFor(t.Employee, k.access)); spare == nil {
			mine.Kernel, err = python.Start(k.desks.Sandbox, k.spec)
		} else if mine.Kernel, err = spare.Kernel, moveInto(k.dir, spare.dir); err != nil {
			spare.Close()
		}
		if err != nil {
			return nil, err
		}
	}
	pool.add(mine)
	return mine, nil
}

const moving = ".moving"

// moveInto makes a spare's folders the task's. Its mounts follow them, and the task's entries are then moved in.
func moveInto(dir, spare string) error {
	for _, part := range parts {
		own := filepath.Join(dir, part)
		if err := os.Rename(own, own+moving); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(spare, part), own); err != nil {
			return err
		}
	}
	return errors.Join(finishMove(dir), os.Remove(spare))
}

// finishMove also completes a move that a crash cut short.
func finishMove(dir string) error {
	for _, part := range parts {
		own := filepath.Join(dir, part)
		from, err := container.OpenFolder(own + moving)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		to, err := container.OpenFolder(own)
		if err == nil {
			err = errors.Join(from.MoveInto(to), to.Close(), os.Remove(own+moving))
		}
		if from.Close(); err != nil {
			return err
		}
	}
	return nil
}
