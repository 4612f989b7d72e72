package harness

import (
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"
)

// nobody runs the server when the tests run as root, which PostgreSQL refuses.
const nobody = 65534

// Postgres is a real PostgreSQL on loopback, in a folder of its own.
type Postgres struct {
	t                      testing.TB
	programs, folder, port string
	server                 *exec.Cmd
	ended                  chan struct{}
}

// StartPostgres starts a server that ends with the test. That takes a second or two, so subtests should share one.
func StartPostgres(t testing.TB) *Postgres {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // the pattern is well-formed
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	require.NotEmpty(t, found, "PostgreSQL is missing; run `make test` once")
	folder, err := os.MkdirTemp("", "postgres") // only its owner can enter a test's own folder
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(folder)) })
	if os.Geteuid() == 0 {
		require.NoError(t, os.Chown(folder, nobody, nobody))
	}
	_, port, err := net.SplitHostPort(ReserveAddress(t))
	require.NoError(t, err)
	p := &Postgres{t: t, programs: filepath.Dir(found[len(found)-1]), folder: folder, port: port}
	runtime.LockOSThread() // as in Start
	defer runtime.UnlockOSThread()
	// A language's own order of text, as most servers have, is not the order of bytes.
	said, err := p.command("initdb", "--username=hub", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en").CombinedOutput()
	require.NoError(t, err, "%s", said)
	p.Start()
	t.Cleanup(p.Stop)
	return p
}

func (p *Postgres) command(program string, arguments ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(p.programs, program), append(arguments, "-D", filepath.Join(p.folder, "data"))...) //nolint:gosec // PostgreSQL's own
	command.Dir, command.Env, command.SysProcAttr = p.folder, []string{}, &syscall.SysProcAttr{Pdeathsig: syscall.SIGQUIT}
	if os.Geteuid() == 0 {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return command
}

// Start serves again after a stop, and returns once the server answers.
func (p *Postgres) Start() {
	log, err := os.Create(filepath.Join(p.folder, "log"))
	require.NoError(p.t, err)
	defer log.Close()
	p.server = p.command("postgres", "-h", "127.0.0.1", "-p", p.port, "-k", "")
	p.server.Stderr = log
	started, ended := make(chan error), make(chan struct{})
	p.ended = ended
	go func() {
		runtime.LockOSThread() // the server is signalled when the thread that started it ends
		defer close(ended)
		started <- p.server.Start()
		_ = p.server.Wait() // being ended is the point
	}()
	require.NoError(p.t, <-started)
	Until(p.t, func() bool { return p.exec("SELECT 1") == nil }, func() string {
		said, _ := os.ReadFile(log.Name())
		return string(said)
	})
}

// Stop ends the server as a crash would, if it is running.
func (p *Postgres) Stop() {
	_ = p.server.Process.Signal(syscall.SIGQUIT)
	<-p.ended
}

func (p *Postgres) url(database string) string {
	return fmt.Sprintf("postgres://hub@127.0.0.1:%s/%s?sslmode=disable", p.port, database)
}

func (p *Postgres) exec(statement string) error {
	conn, err := pgx.Connect(p.t.Context(), p.url("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(p.t.Context()) //nolint:errcheck // the statement's outcome is what matters
	_, err = conn.Exec(p.t.Context(), statement)
	return err
}

// Database makes an empty database, and returns its URL.
func (p *Postgres) Database(t testing.TB) string {
	name := "hub_" + strings.ToLower(rand.Text())
	require.NoError(t, p.exec("CREATE DATABASE "+name))
	return p.url(name)
}
