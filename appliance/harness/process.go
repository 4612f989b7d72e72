package harness

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// Root is the repository's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Command prepares a run of the binary that `make build` made.
func Command(t testing.TB, arguments ...string) *exec.Cmd {
	binary := filepath.Join(Root(), "bin", "deskhand")
	require.FileExists(t, binary, "run `make build` first")
	return exec.CommandContext(t.Context(), binary, arguments...) //nolint:gosec // our own binary
}

// Process is the real binary, serving.
type Process struct {
	*exec.Cmd
	URL string
}

// Spawn starts the binary on a home, with an owner and a model, and returns once it listens.
func Spawn(t testing.TB, home, ollamaURL, model string) *Process {
	return Launch(t, Command(t, "serve", "--home", home, "--http", "127.0.0.1:0"), "OLLAMA_HOST="+ollamaURL, "DESKHAND_MODEL="+model)
}

// Launch starts a command that serves, with an owner, and returns once it listens.
func Launch(t testing.TB, command *exec.Cmd, environment ...string) *Process {
	p := &Process{Cmd: command}
	p.Env = append(append(os.Environ(), "DESKHAND_ADMIN_EMAIL="+OwnerEmail, "DESKHAND_ADMIN_PASSWORD="+Password), environment...)
	p.Stderr = os.Stderr
	out, err := p.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, p.Start())
	t.Cleanup(func() { p.End(syscall.SIGKILL) })
	lines := bufio.NewReader(out)
	greeting, err := lines.ReadString('\n')
	require.NoError(t, err, "the server did not start")
	p.URL = strings.TrimSpace(strings.TrimPrefix(greeting, "Deskhand is running at"))
	go func() { _, _ = io.Copy(io.Discard, lines) }()
	return p
}

// Owner signs in as the owner.
func (p *Process) Owner(t testing.TB) *Client {
	return (&Client{T: t, URL: p.URL}).SignIn("users", OwnerEmail)
}

// End signals the process and waits for it, unless it has ended already.
func (p *Process) End(signal syscall.Signal) {
	if p.ProcessState == nil {
		_ = p.Process.Signal(signal)
		_ = p.Wait() // being killed is the point
	}
}
