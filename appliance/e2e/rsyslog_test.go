package e2e

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

// rsyslogConfig writes each message as rsyslog parsed it.
const rsyslogConfig = `
global(workDirectory="{folder}" defaultNetstreamDriverCAFile="{folder}/clients.pem"
  defaultNetstreamDriverCertFile="{folder}/server.pem" defaultNetstreamDriverKeyFile="{folder}/server.key")
module(load="imtcp" streamDriver.name="gtls" streamDriver.mode="1" streamDriver.authMode="{mode}")
template(name="parsed" type="string" string="{\"version\":%protocol-version%,\"priority\":%pri%,\"at\":\"%timereported:::date-rfc3339%\",\"host\":\"%hostname%\",\"app\":\"%app-name%\",\"kind\":\"%msgid%\",\"entry\":%msg%}\n")
ruleset(name="siem") { action(type="omfile" file="{folder}/received" template="parsed") }
input(type="imtcp" address="127.0.0.1" port="{port}" ruleset="siem")
action(type="omfile" file="{folder}/log")
`

// rsyslog is Debian's, on loopback, in a folder of its own. It may demand the client certificate that it made.
type rsyslog struct {
	t               testing.TB
	folder, address string
	ca, client, key string
	process         *exec.Cmd
}

func startRsyslog(t testing.TB, wantsCertificate bool) *rsyslog {
	d := &rsyslog{t: t, folder: t.TempDir(), address: ReserveAddress(t)}
	var serverKey string
	d.ca, serverKey = selfSigned(t)
	d.client, d.key = selfSigned(t)
	_, port, _ := net.SplitHostPort(d.address)
	mode := map[bool]string{false: "anon", true: "x509/certvalid"}[wantsCertificate]
	config := strings.NewReplacer("{folder}", d.folder, "{port}", port, "{mode}", mode).Replace(rsyslogConfig)
	for name, content := range map[string]string{"server.pem": d.ca, "server.key": serverKey, "clients.pem": d.client, "rsyslog.conf": config} {
		require.NoError(t, os.WriteFile(filepath.Join(d.folder, name), []byte(content), 0o600))
	}
	d.start()
	t.Cleanup(d.stop)
	return d
}

func (d *rsyslog) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(d.folder, name))
	return string(text)
}

func (d *rsyslog) start() {
	unpacked := installedInCache(d.t, "rsyslog")
	modules, _ := filepath.Glob(filepath.Join(unpacked, "usr", "lib", "*-linux-*", "rsyslog"))
	d.process = exec.Command(filepath.Join(unpacked, "usr", "sbin", "rsyslogd"), "-n", "-iNONE", "-M", strings.Join(modules, ":"), "-f", filepath.Join(d.folder, "rsyslog.conf"))
	require.NoError(d.t, d.process.Start())
	Until(d.t, func() bool {
		conn, err := net.Dial("tcp", d.address)
		return err == nil && conn.Close() == nil
	}, func() string { return d.read("log") })
}

func (d *rsyslog) stop() {
	if d.process.ProcessState == nil {
		d.process.Process.Signal(syscall.SIGTERM)
		d.process.Wait()
	}
}

// await returns all the messages, once there are at least n.
func (d *rsyslog) await(n int) gjson.Result {
	d.t.Helper()
	var text string
	Until(d.t, func() bool { text = d.read("received"); return strings.Count(text, "\n") >= n }, func() string { return text + d.read("log") })
	messages := "[" + strings.ReplaceAll(text[:strings.LastIndex(text, "\n")], "\n", ",") + "]"
	require.True(d.t, gjson.Valid(messages), "a message was cut or split")
	return gjson.Parse(messages)
}
