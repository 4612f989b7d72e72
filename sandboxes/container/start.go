package container

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// niceness keeps the server and the model ahead of a busy sandbox.
const niceness = 5

// handed gathers the descriptors that bubblewrap inherits, and the first error in making them.
type handed struct {
	files []*os.File
	err   error
}

func (h *handed) bytes(data []byte) string {
	fd, err := unix.MemfdCreate("sandbox", unix.MFD_CLOEXEC)
	f := os.NewFile(uintptr(fd), "sandbox") // -1 gives a nil file, whose methods return errors
	_, writeErr := f.WriteAt(data, 0)
	h.err, h.files = errors.Join(h.err, err, writeErr), append(h.files, f)
	return strconv.Itoa(len(h.files) - 1)
}

// pipe hands one end over, and returns the other.
func (h *handed) pipe(inward bool) *os.File {
	ours, theirs, err := os.Pipe()
	if inward {
		ours, theirs = theirs, ours
	}
	h.err, h.files = errors.Join(h.err, err, handOver(theirs)), append(h.files, theirs)
	return ours
}

func (r *Runtime) start(spec Spec) (*Box, error) {
	program, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, errors.New("bubblewrap is not installed; install the package bubblewrap")
	}
	b := &Box{limits: r.Limits, ended: make(chan struct{})}
	for _, m := range spec.Mounts {
		if m.Writable {
			folder, err := OpenFolder(m.Host)
			if err != nil {
				b.release()
				return nil, err
			}
			b.quotas = append(b.quotas, &quota{folder: folder, path: m.Path, limit: r.Limits.Disk})
		}
	}
	if b.group, err = r.cgroups().create(r.Limits); err != nil {
		b.release()
		return nil, err
	}
	b.Begin()
	started := make(chan error)
	go func() {
		// The sandbox dies with the thread that started it, so that thread is kept until it has ended.
		runtime.LockOSThread()
		command, err := r.launch(program, spec, b)
		if started <- err; err == nil {
			b.exit = command.Wait()
			close(b.ended)
		}
	}()
	if err := <-started; err != nil {
		b.release()
		return nil, err
	}
	go b.watch()
	return b, nil
}

func (r *Runtime) launch(program string, spec Spec, b *Box) (*exec.Cmd, error) {
	system, links := r.system()
	mounts, covers := slices.Concat(system, spec.Mounts), r.covers(system)
	if err := stage(mounts); err != nil {
		return nil, err
	}
	var h handed
	b.In, b.Out, b.Err = h.pipe(true), h.pipe(false), h.pipe(false)
	info := h.pipe(false)
	defer info.Close()
	command := exec.Command(program, r.arguments(spec, mounts, slices.Concat(links, covers, []string{"--info-fd", "3"}), h.bytes)...) //nolint:gosec,noctx // Box.End ends it
	command.Stdin, command.Stdout, command.Stderr, command.ExtraFiles = h.files[0], h.files[1], h.files[2], h.files[3:]
	command.Env, command.Dir = r.environment(spec), "/"
	command.SysProcAttr = &syscall.SysProcAttr{Credential: credential(), Pdeathsig: syscall.SIGKILL, Setpgid: true}
	if b.group != nil {
		command.SysProcAttr.UseCgroupFD, command.SysProcAttr.CgroupFD = true, int(b.group.Fd())
	}
	err := h.err
	if err == nil {
		_ = unix.Setpriority(unix.PRIO_PROCESS, 0, niceness) // of this thread alone; a server that is nicer already stays so
		err = command.Start()
	}
	for _, f := range h.files {
		f.Close()
	}
	if err != nil {
		return nil, err
	}
	var first struct {
		PID int `json:"child-pid"`
	}
	if b.first = command.Process; json.NewDecoder(info).Decode(&first) == nil { // if not, bubblewrap is failing and says why
		b.first, _ = os.FindProcess(first.PID) // never fails on Linux
	}
	return command, nil
}
