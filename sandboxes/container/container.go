// Package container runs programs under bubblewrap: as an unprivileged id, on a read-only root, with no network,
// with none of the host's files or environment, and within limits. It has no other way to run a program.
package container

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"time"
)

// Limits bound each call into a sandbox.
type Limits struct {
	// Memory is for all of its processes together, and Disk for each folder that it may write. Both are bytes.
	Memory, Disk int64
	// Processes counts threads too.
	Processes int
	Time, CPU time.Duration
	// Output is how many bytes a command or a cell may print.
	Output int
}

// Config says what sandboxes are made of.
type Config struct {
	// Root is an unpacked root image. Without one, sandboxes see the host's system folders.
	Root string
	// Python is the virtual environment that is mounted at /opt/python. A root image brings its own.
	Python string
	// Cgroup is a cgroup v2 folder that this process is in and may manage. By default it is the one that systemd delegated.
	Cgroup string
	// Hidden is a folder to keep out of sight even when it lies inside a system folder.
	Hidden string
	Limits Limits

	mistake error
}

// FromEnvironment reads the DESKHAND_SANDBOX_ variables.
func FromEnvironment() (c Config) {
	number := func(name string, fallback int64) int64 {
		n, err := strconv.ParseInt(cmp.Or(os.Getenv(name), strconv.FormatInt(fallback, 10)), 10, 31)
		if err != nil || n < 1 {
			c.mistake = fmt.Errorf("%s must be a whole number above zero", name)
		}
		return n
	}
	userCache, _ := os.UserCacheDir() // without one, the packages are reported as missing
	c.Root, c.Cgroup = os.Getenv("DESKHAND_SANDBOX_ROOT"), os.Getenv("DESKHAND_SANDBOX_CGROUP")
	c.Python = cmp.Or(os.Getenv("DESKHAND_SANDBOX_PYTHON"), filepath.Join(cmp.Or(os.Getenv("DESKHAND_CACHE"), filepath.Join(userCache, "deskhand")), "python"))
	wall := time.Duration(number("DESKHAND_SANDBOX_SECONDS", 300)) * time.Second
	c.Limits = Limits{
		Memory: number("DESKHAND_SANDBOX_MEMORY_MB", 2048) << 20, Disk: number("DESKHAND_SANDBOX_DISK_MB", 2048) << 20,
		Processes: 256, Time: wall, CPU: 2 * wall, Output: 1 << 20,
	}
	return c
}

// Runtime starts sandboxes.
type Runtime struct {
	Config
	// Check says why sandboxes do not work, if they do not.
	Check   func() error
	parsers chan struct{}
	cgroups func() *cgroups
}

// New returns a runtime. It starts nothing, and works even when sandboxes do not: Check then says why.
func New(config Config) *Runtime {
	r := &Runtime{
		Config: config, parsers: make(chan struct{}, runtime.GOMAXPROCS(0)),
		cgroups: sync.OnceValue(func() *cgroups { return delegated(config.Cgroup) }),
	}
	r.Check = Remember(func() error {
		if err := cmp.Or(r.mistake, r.probe()); err != nil {
			return fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
		return nil
	})
	return r
}

// ErrUnavailable wraps every reason why no sandbox can be started.
var ErrUnavailable = errors.New("there is no working sandbox")

// recheckAfter lets an admin's repair take effect without a restart.
const recheckAfter = 10 * time.Second

// Remember makes a costly check cheap: a success stands for good, and a failure for a few seconds.
func Remember(check func() error) func() error {
	var mu sync.Mutex
	var checked time.Time
	var problem error
	return func() error {
		mu.Lock()
		defer mu.Unlock()
		if checked.IsZero() || problem != nil && time.Since(checked) > recheckAfter {
			problem, checked = check(), time.Now()
		}
		return problem
	}
}

func (r *Runtime) probe() error {
	if _, err := os.Stat(filepath.Join(r.Root, "/usr")); err != nil {
		return fmt.Errorf("DESKHAND_SANDBOX_ROOT names %s, which holds no root image", r.Root)
	}
	box, err := r.start(Spec{Command: []string{"true"}})
	if err != nil {
		return err
	}
	if _, err = box.Collect(context.Background(), r.Limits.Output); err != nil {
		return fmt.Errorf("bubblewrap did not start (%s); it must be version 0.8 or later, and allowed to make user namespaces", err.Error())
	}
	return nil
}

// UsesCgroups reports whether the kernel holds sandboxes to their memory and process limits as groups.
// Otherwise rlimits and a watchdog do.
func (r *Runtime) UsesCgroups() bool { return r.cgroups() != nil }

// Start starts a sandbox. The caller must Close it, or Collect it.
func (r *Runtime) Start(spec Spec) (*Box, error) {
	if err := r.Check(); err != nil {
		return nil, err
	}
	return r.start(spec)
}

// Ask runs a quick shell script of ours, without waiting for a parser's turn, and returns what it printed.
func (r *Runtime) Ask(ctx context.Context, script string) (string, error) {
	box, err := r.Start(Spec{Command: []string{"bash", "-c", script}})
	if err != nil {
		return "", err
	}
	printed, err := box.Collect(ctx, r.Limits.Output)
	return string(printed), err
}

// parserOutput is the most that a parser may print.
const parserOutput = 512 << 20

// Output runs a program with the bytes as the read-only file /input, and returns what it printed.
// As many run at once as there are cores.
func (r *Runtime) Output(ctx context.Context, input []byte, command ...string) ([]byte, error) {
	select {
	case r.parsers <- struct{}{}:
		defer func() { <-r.parsers }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	box, err := r.Start(Spec{Command: command, Files: map[string][]byte{"/input": input}})
	if err != nil {
		return nil, err
	}
	return box.Collect(ctx, parserOutput)
}
