package container_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/sandboxes/container"
)

func small(change ...func(*container.Config)) *container.Runtime {
	config := container.FromEnvironment()
	config.Limits.Memory, config.Limits.Disk, config.Limits.Processes, config.Limits.Time = 128<<20, 32<<20, 64, time.Minute
	for _, apply := range change {
		apply(&config)
	}
	return container.New(config)
}

func folder(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "work")
	require.NoError(t, container.MakeFolder(dir))
	t.Cleanup(func() { assert.NoError(t, container.RemoveFolder(dir)) })
	return dir
}

func start(t *testing.T, r *container.Runtime, dir, script string) *container.Box {
	box, err := r.Start(container.Spec{
		Command: []string{"bash", "-c", "exec 2>&1; " + script}, Dir: "/work", Mounts: []container.Mount{{Host: dir, Path: "/work", Writable: true}},
	})
	require.NoError(t, err)
	t.Cleanup(func() { box.Close() })
	return box
}

func run(t *testing.T, r *container.Runtime, dir, script string) (string, error) {
	out, err := start(t, r, dir, script).Collect(t.Context(), r.Limits.Output)
	return string(out), err
}

func must(t *testing.T, r *container.Runtime, dir, script string) string {
	t.Helper()
	out, err := run(t, r, dir, script)
	require.NoError(t, err, out)
	return strings.TrimSpace(out)
}

func TestASandboxSeesNothingOfTheHost(t *testing.T) {
	t.Setenv("DESKHAND_ADMIN_PASSWORD", "from-the-environment")
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	r, dir := small(), folder(t)
	beside := filepath.Join(dir, "..", "beside")
	require.NoError(t, os.WriteFile(beside, []byte("secret"), 0o644))

	assert.Equal(t, "1000 employee", must(t, r, dir, `echo $(id -u) $(id -un) > /dev/stdout`))
	assert.NotContains(t, must(t, r, dir, `env; cat /proc/*/environ`), "from-the-environment")
	assert.Equal(t, "lo", must(t, r, dir, `tail -n +3 /proc/net/dev | cut -d: -f1`))
	assert.Regexp(t, `CapEff:\s0+\n.*NoNewPrivs:\s1`, must(t, r, dir, `grep -E 'CapEff|NoNewPrivs' /proc/self/status`))
	for script, refusal := range map[string]string{
		fmt.Sprintf("echo > /dev/tcp/127.0.0.1/%d", listener.Addr().(*net.TCPAddr).Port): "Connection refused",
		"cat " + beside: "No such file", "cat ../beside": "No such file", "cat /etc/shadow": "No such file",
		"touch /x": "Read-only", "touch /usr/x": "Read-only", "touch /dev/x": "Read-only", "touch /etc/x": "Read-only",
		"unshare --user true": "unshare failed", "fallocate -l 1M x": "not supported", "ipcmk -M 4096": "not implemented",
	} {
		out, err := run(t, r, dir, script)
		assert.Error(t, err, script)
		assert.Contains(t, out, refusal, script)
	}
	must(t, r, dir, "touch mine")
	assert.NotEqual(t, "0", owner(t, filepath.Join(dir, "mine")), "a sandbox is never root on the host")
}

func TestAHomeInsideASystemFolderIsHidden(t *testing.T) {
	dir := folder(t)
	assert.NotEmpty(t, must(t, small(), dir, "ls /usr/share/doc"))
	assert.Empty(t, must(t, small(func(c *container.Config) { c.Hidden = "/usr/share/doc" }), dir, "ls /usr/share/doc"))
}

func TestARunawayEndsItsOwnCallOnly(t *testing.T) {
	r := small()
	require.Equal(t, r.Cgroup != "", r.UsesCgroups(), "with DESKHAND_SANDBOX_CGROUP set, this tests cgroups")
	neighbour := start(t, r, folder(t), `read -r word; echo "$word $(echo still here)"`)
	const hog = `head -c 60M /dev/zero | { tail -c 60M; sleep 60; } | sleep 60`
	for name, c := range map[string]struct{ script, cause string }{
		"memory of many":  {strings.Repeat(hog+" & ", 4) + "wait", "128 MB of memory"},
		"forks":           {`bomb() { bomb | bomb & sleep 60; }; bomb`, "too many processes"},
		"one large file":  {`cat /dev/zero > big`, "filled /work past 32 MB"},
		"many files":      {`while ((++n)); do head -c 1M /dev/zero > $n; done`, "filled /work past 32 MB"},
		"empty files":     {`touch {1..9000}`, "filled /work past 32 MB"},
		"a locked folder": {`mkdir d; exec 3> d/big; chmod 0 d .; head -c 40M /dev/zero >&3; sleep 60`, "filled /work past 32 MB"},
		"a removed file":  {`exec 3> big; rm big; head -c 40M /dev/zero >&3; sleep 60`, "files with no name"},
		"deep folders":    {`mkdir -p $(printf 'd/%.0s' {1..300})`, "more than 64 deep"},
		"output":          {`yes`, "printed more than 1 MB"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := folder(t)
			must(t, r, dir, "echo kept > earlier; sleep 0.02")
			_, err := run(t, r, dir, c.script)
			require.ErrorAs(t, err, new(container.Exceeded))
			assert.ErrorContains(t, err, c.cause)
			assert.Equal(t, "kept", must(t, r, dir, "head -c 16M /dev/zero > next && cat earlier"))
		})
	}
	io.WriteString(neighbour.In, "yes,\n")
	out, err := neighbour.Collect(t.Context(), 100)
	assert.NoError(t, err)
	assert.Equal(t, "yes, still here\n", string(out))
}

func TestTimeAndCPUTimeAreLimited(t *testing.T) {
	_, err := run(t, small(func(c *container.Config) { c.Limits.Time = 100 * time.Millisecond }), folder(t), "sleep 60")
	assert.ErrorContains(t, err, "it ran for more than")
	_, err = run(t, small(func(c *container.Config) { c.Limits.CPU = 200 * time.Millisecond }), folder(t), "while :; do seq 100000 > /dev/null; done")
	assert.ErrorContains(t, err, "of CPU time")
}

func TestWhoFillsASharedFolderIsTheOneEnded(t *testing.T) {
	r, dir := small(), folder(t)
	neighbour := start(t, r, dir, `echo mine > small; echo ready; read -r; cat small`)
	io.ReadFull(neighbour.Out, make([]byte, len("ready\n")))
	_, err := run(t, r, dir, "cat /dev/zero > big")
	require.ErrorContains(t, err, "filled")
	out, err := neighbour.Collect(t.Context(), 100)
	assert.NoError(t, err)
	assert.Equal(t, "mine\n", string(out))
}

func owner(t *testing.T, path string) string {
	info, err := os.Stat(path)
	require.NoError(t, err)
	_, after, _ := strings.Cut(fmt.Sprintf("%+v", info.Sys()), "Uid:")
	return strings.Fields(after)[0]
}

func running(word string) (n int) {
	lines, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, line := range lines {
		if command, _ := os.ReadFile(line); strings.HasPrefix(string(command), "sleep\x00"+word) {
			n++
		}
	}
	return n
}

func TestNoProcessOutlivesItsCall(t *testing.T) {
	r, word := small(), fmt.Sprint(1e6+os.Getpid())
	box := start(t, r, folder(t), "setsid nohup sleep "+word+" > /dev/null & sleep 60")
	require.Eventually(t, func() bool { return running(word) == 1 }, time.Minute, time.Millisecond)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := box.Collect(ctx, 100)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Zero(t, running(word))

	assert.Equal(t, "done", must(t, r, folder(t), "setsid sleep "+word+" & echo done"))
	assert.Zero(t, running(word))
}

func TestTheHostFollowsNoLink(t *testing.T) {
	dir := folder(t)
	outside := filepath.Join(dir, "..", "outside")
	require.NoError(t, os.WriteFile(outside, []byte("secret"), 0o600))
	must(t, small(), dir, "echo mine > plain; chmod 0 plain; mkfifo pipe; ln -s "+outside+" absolute; ln -s ../outside relative; ln -s .. up; ln -s plain near")
	f, err := container.OpenFolder(dir)
	require.NoError(t, err)
	defer f.Close()
	for _, path := range []string{"absolute", "relative", "up/outside", "near", "pipe"} {
		_, err := f.Open(path)
		assert.ErrorIs(t, err, container.ErrNotPlain, path)
	}
	for _, path := range []string{"../outside", outside, "missing", "."} {
		_, err := f.Open(path)
		assert.ErrorIs(t, err, os.ErrNotExist, path)
	}
	plain, err := f.Open("plain")
	require.NoError(t, err)
	plain.Close()

	require.NoError(t, f.Put("absolute", func(w io.Writer) error { _, err := io.WriteString(w, "replaced"); return err }))
	f.Remove("up")
	kept, _ := os.ReadFile(outside)
	assert.Equal(t, "secret", string(kept))
}

func TestWithoutASandboxNothingRuns(t *testing.T) {
	_, err := small(func(c *container.Config) { c.Root = t.TempDir() }).Output(t.Context(), nil, "true")
	assert.ErrorIs(t, err, container.ErrUnavailable)
	t.Setenv("DESKHAND_SANDBOX_MEMORY_MB", "2G")
	assert.ErrorContains(t, container.New(container.FromEnvironment()).Check(), "DESKHAND_SANDBOX_MEMORY_MB must be a whole number")
	t.Setenv("DESKHAND_SANDBOX_MEMORY_MB", "")
	t.Setenv("PATH", "")
	assert.ErrorContains(t, small().Check(), "install the package bubblewrap")
}
