package container

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// cgroups is a cgroup v2 folder in which each sandbox gets a group. A nil one gives nil groups, which do nothing.
type cgroups struct{ dir string }

const serverGroup = "server"

func write(dir, name, value string) error {
	return os.WriteFile(filepath.Join(dir, name), []byte(value), 0o600)
}

// delegated takes over a cgroup, or by default the one that systemd marked as handed to this service. It may return nil.
func delegated(dir string) *cgroups {
	if dir == "" {
		own, _ := os.ReadFile("/proc/self/cgroup") // then it is not marked
		dir = "/sys/fs/cgroup" + strings.TrimSuffix(strings.TrimSpace(strings.TrimPrefix(string(own), "0::")), "/"+serverGroup)
		if _, err := unix.Getxattr(dir, "user.delegate", nil); err != nil || !strings.HasSuffix(dir, ".service") {
			return nil
		}
	}
	// A group that hands controllers on may hold no process, so the server moves to one of its own.
	server := filepath.Join(dir, serverGroup)
	_, err := os.Stat(filepath.Join(dir, "cgroup.controllers"))
	if err == nil {
		err = errors.Join(os.MkdirAll(server, 0o700), write(server, "cgroup.procs", "0"), write(dir, "cgroup.subtree_control", "+memory +pids"))
	}
	if err != nil {
		slog.Warn("sandboxes use rlimits, since the cgroup cannot be managed", "cause", err)
		return nil
	}
	left, _ := filepath.Glob(filepath.Join(dir, "sandbox-*"))
	for _, group := range left {
		_ = os.Remove(group) // by a crash; one that is in use stays
	}
	return &cgroups{dir}
}

type cgroup struct{ *os.File }

func (c *cgroups) create(limits Limits) (*cgroup, error) {
	if c == nil {
		return nil, nil
	}
	dir := filepath.Join(c.dir, "sandbox-"+rand.Text())
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	_ = write(dir, "memory.swap.max", "0") // missing where swap is not accounted
	opened, err := os.Open(dir)
	err = errors.Join(err, write(dir, "memory.max", strconv.FormatInt(limits.Memory, 10)), write(dir, "memory.oom.group", "1"),
		write(dir, "pids.max", strconv.Itoa(limits.Processes)))
	if err != nil {
		opened.Close()
		return nil, errors.Join(err, os.Remove(dir))
	}
	return &cgroup{opened}, nil
}

var happened = regexp.MustCompile(`(?m)^oom_kill [1-9]`)

// exceeded tells whether the kernel ended the sandbox.
func (g *cgroup) exceeded(limits Limits) error {
	if g == nil {
		return nil
	}
	if events, _ := os.ReadFile(filepath.Join(g.Name(), "memory.events")); happened.Match(events) {
		return tooMuchMemory(limits)
	}
	return nil
}

func (g *cgroup) remove() {
	if g != nil {
		g.Close()
		_ = os.Remove(g.Name()) // if it stays, the next start removes it
	}
}
