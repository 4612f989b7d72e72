package workspace

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"deskhand/app/core/file"
	"deskhand/app/core/store"
	"deskhand/app/core/tool"
	"deskhand/app/formats/text"
	"deskhand/sandboxes/container"
)

// Desk is a task's workspace during one call.
type Desk struct {
	Call tool.Call
	// Files is the newest version of each of the task's files.
	Files []file.File

	desks  *Desks
	dir    string
	access homeAccess
	spec   container.Spec
	state  state
	// handedIn waits for the task's files, which are copied in while its tables are read. The state is theirs until then.
	handedIn func() error
	// entered is when the call first ran something, and notes is what the model must be told besides its result.
	entered time.Time
	notes   []string
	asked   string
}

// state is kept beside a task's folder, so that it outlasts a restart.
type state struct {
	// Files is the work folder's files as they were when last handed in or taken out.
	Files map[string]known `json:"files"`
	// Began is the last call that ran code, and Kernel the one that holds the task's variables.
	Began  string `json:"began"`
	Kernel string `json:"kernel"`
	// Left is what the task wrote in the home. Whatever changed there since Unchecked may be its work too.
	Left      []string  `json:"left"`
	Unchecked time.Time `json:"unchecked"`
}

// Use puts the task's files in its folder and calls work. What work's programs made there comes back with the result.
func (d *Desks) Use(ctx context.Context, call tool.Call, work func(*Desk) (tool.Result, error)) (tool.Result, error) {
	select {
	case d.atWork <- struct{}{}:
		defer func() { <-d.atWork }()
	case <-ctx.Done():
		return tool.Result{}, ctx.Err()
	}
	release, err := d.hold(call.Task.Employee)
	if err != nil {
		return tool.Result{}, err
	}
	defer release()
	desk := &Desk{Call: call, desks: d, dir: d.folder(call.Task), access: d.accessOf(call.Task, call.Instructors)}
	// A kernel that could still write the home must be gone before the task's files are within its reach.
	d.kernels.drop(func(k *kernel) bool { return k.task == call.Task.ID && k.access != desk.access })
	d.kernels.awaitDropped(call.Task.ID)
	defer d.kernels.busy(call.Task.ID)()
	if ctx.Err() != nil { // a task that was stopped may be erased by now, and must not get its folder back
		return tool.Result{}, ctx.Err()
	}
	if err := desk.open(); err != nil {
		return tool.Result{}, err
	}
	result, err := work(desk)
	if err := desk.handedIn(); err != nil {
		return tool.Result{}, err
	}
	if ctx.Err() != nil {
		d.kernels.drop(func(k *kernel) bool { return k.task == call.Task.ID })
		return tool.Result{}, ctx.Err()
	}
	if err != nil {
		result = tool.Result{Text: "Error: " + err.Error(), Failed: true}
	}
	desk.noteLeft()
	made, err := desk.takeOut()
	result.Files = append(made, result.Files...)
	// The notes come first where the rest may be too long to be shown whole.
	if notes := strings.Join(desk.notes, "\n"); len(result.Text) > call.Room/2 {
		result.Text = strings.TrimSpace(notes + "\n" + result.Text)
	} else {
		result.Text = strings.TrimSpace(result.Text + "\n" + notes)
	}
	return result, errors.Join(err, desk.save(false))
}

// Note adds a line to the call's result.
func (k *Desk) Note(format string, args ...any) {
	k.notes = append(k.notes, fmt.Sprintf(format, args...))
}

func (k *Desk) statePath() string { return filepath.Join(k.dir, "state.json") }

func (k *Desk) load() error {
	stored, err := os.ReadFile(k.statePath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if json.Unmarshal(stored, &k.state) != nil || k.state.Files == nil {
		k.state = state{Files: map[string]known{}} // the files are then compared by their content
	}
	return nil
}

func (k *Desk) open() (err error) {
	if k.spec, err = k.desks.place(k.dir, k.Call.Task.Employee, k.access); err != nil {
		return err
	}
	if err := k.load(); err != nil {
		return err
	}
	if k.access == homeWritable && k.state.Unchecked.IsZero() {
		k.state.Unchecked = time.Now()
	}
	if err := finishMove(k.dir); err != nil {
		return err
	}
	if k.Files, err = k.desks.Files().List(k.Call.Task.ID); err != nil {
		return err
	}
	k.handedIn = sync.OnceValue(k.handIn)
	go k.handedIn() //nolint:errcheck // whoever needs the files waits for them, and gets the error
	return nil
}

func (k *Desk) save(durably bool) error {
	data, err := json.Marshal(k.state)
	if err != nil {
		return err
	}
	if durably {
		return store.WriteFile(k.statePath(), data)
	}
	partial := k.statePath() + ".partial"
	return cmp.Or(os.WriteFile(partial, data, 0o600), os.Rename(partial, k.statePath()))
}

func (k *Desk) work() (*container.Folder, error) { return container.OpenFolder(k.spec.Mounts[0].Host) }

// Tables opens the folder that the sandbox can read and only the server can write.
func (k *Desk) Tables() (*container.Folder, error) {
	return container.OpenFolder(k.spec.Mounts[1].Host)
}

var errInterrupted = errors.New("this call was cut short by a pause or a restart, and may have done part of its work. " +
	"It was not run again: see what it left, and call again if need be")

// Once records that the call is about to run the model's code. It refuses a call that began before.
func (k *Desk) Once() error {
	if err := k.handedIn(); err != nil {
		return err
	}
	if k.state.Began == k.Call.Key {
		return errInterrupted
	}
	k.state.Began = k.Call.Key
	return k.save(true)
}

// Printed is a program's output as text, with why it failed if it did.
func (k *Desk) Printed(output string, failure error) tool.Result {
	output = strings.TrimRight(strings.ReplaceAll(strings.ToValidUTF8(output, "\uFFFD"), "\x00", ""), "\n")
	if failure == nil {
		return tool.Result{Text: cmp.Or(output, "Done. It printed nothing.")}
	}
	why := failure.Error()
	if _, exceeded := errors.AsType[container.Exceeded](failure); exceeded {
		why, output = "Stopped, since "+why+".", text.Head(output, k.Call.Room/4)
	}
	k.notes = slices.Insert(k.notes, 0, strings.TrimSpace(text.Head(why, k.Call.Room/3)))
	if k.access == homeReadOnly && strings.Contains(output+why, "Read-only file system") {
		k.Note("Your home is read-only in this task, since not everyone who can read the home may read the task. Write in the working folder.")
	}
	return tool.Result{Text: output, Failed: true}
}
