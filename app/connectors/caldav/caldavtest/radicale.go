// Package caldavtest runs Radicale, a real CalDAV server, for a test.
package caldavtest

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"deskhand/app/connectors/booking"
	"deskhand/app/connectors/rest/resttest"
)

// The account that may write Meetings and read every calendar but those of the user "hidden".
const (
	Username = "meetings"
	Password = "d4v pa55wörd" //nolint:gosec // of a test's server
	Meetings = "/meetings/booked/"
)

const rights = `
[setup]
user: setup
collection: .*
permissions: RrWw
[own]
user: meetings
collection: meetings(/.*)?
permissions: RrWw
[others]
user: meetings
collection: (?!hidden).*
permissions: Rr
`

// Radicale is a running server. The test serves it through its front.
type Radicale struct {
	resttest.Front
	t      testing.TB
	url    string
	client *http.Client
}

var summary = regexp.MustCompile(`(?m)^SUMMARY:(.*?)\r?$`)

// Start starts the Radicale that make test installs.
func Start(t testing.TB) *Radicale {
	folder := t.TempDir()
	for name, content := range map[string]string{"rights": rights, "users": "setup:setup\n" + Username + ":" + Password + "\n"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	cache := os.Getenv("DESKHAND_CACHE")
	if usual, err := os.UserCacheDir(); cache == "" && err == nil {
		cache = filepath.Join(usual, "deskhand")
	}
	r, said := &Radicale{t: t, client: &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}, ""
	for try := 0; try < 5 && r.url == ""; try++ { // another test may take the port first
		said = r.launch(filepath.Join(cache, "radicale", "bin", "radicale"), folder)
	}
	require.NotEmpty(t, r.url, said)
	target, err := url.Parse(r.url)
	require.NoError(t, err)
	r.Service = &httputil.ReverseProxy{Transport: r.client.Transport, Rewrite: func(p *httputil.ProxyRequest) { p.SetURL(target) }}
	r.do("MKCOL", "/meetings/", "")
	r.do("MKCALENDAR", Meetings, "")
	return r
}

// launch sets the address if the server came up, and returns what it said until then.
func (r *Radicale) launch(program, folder string) (said string) {
	free, err := new(net.ListenConfig).Listen(r.t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(r.t, err)
	require.NoError(r.t, free.Close())
	process := exec.CommandContext(r.t.Context(), program, //nolint:gosec // the tests' own
		"--config", "", "--server-hosts", free.Addr().String(), "--logging-level", "info", "--storage-filesystem-folder", filepath.Join(folder, "data"),
		"--auth-type", "htpasswd", "--auth-htpasswd-filename", filepath.Join(folder, "users"), "--auth-htpasswd-encryption", "plain", "--auth-delay", "0",
		"--rights-type", "from_file", "--rights-file", filepath.Join(folder, "rights"))
	log, err := process.StderrPipe()
	require.NoError(r.t, err)
	require.NoError(r.t, process.Start(), "make test installs Radicale")
	r.t.Cleanup(func() { _ = process.Wait() }) // the test's context has killed it
	for lines := bufio.NewScanner(log); r.url == "" && lines.Scan(); said += lines.Text() + "\n" {
		if strings.Contains(lines.Text(), "Radicale server ready") {
			r.url = "http://" + free.Addr().String()
		}
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return said
}

func (r *Radicale) do(method, path, body string) string {
	request, err := http.NewRequestWithContext(context.Background(), method, r.url+path, strings.NewReader(body))
	require.NoError(r.t, err)
	request.SetBasicAuth("setup", "setup")
	response, err := r.client.Do(request)
	require.NoError(r.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(r.t, err)
	require.Less(r.t, response.StatusCode, 300, "%s %s: %s", method, path, data)
	return string(data)
}

func object(components string) string {
	return strings.ReplaceAll("BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:-//test//EN\n"+components+"\nEND:VCALENDAR\n", "\n", "\r\n")
}

// AddPerson gives somebody a calendar in a zone, with appointments.
func (r *Radicale) AddPerson(address, zone string, busy ...booking.Span) {
	user, _, _ := strings.Cut(address, "@")
	r.do("MKCOL", "/"+user+"/", "")
	r.do("MKCALENDAR", "/"+user+"/work/", `<C:mkcalendar xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"><set><prop><C:calendar-timezone>`+
		object("BEGIN:VTIMEZONE\nTZID:"+zone+"\nEND:VTIMEZONE")+`</C:calendar-timezone></prop></set></C:mkcalendar>`)
	for _, span := range busy {
		const utc = "20060102T150405Z"
		r.AddEvent(address, fmt.Sprintf("DTSTART:%s\nDTEND:%s", span.Start.UTC().Format(utc), span.End.UTC().Format(utc)))
	}
}

// AddEvent adds an appointment and its exceptions, each given as iCalendar's lines.
func (r *Radicale) AddEvent(address string, events ...string) {
	user, _, _ := strings.Cut(address, "@")
	uid := rand.Text()
	for i, lines := range events {
		events[i] = "BEGIN:VEVENT\nUID:" + uid + "\nDTSTAMP:20200101T000000Z\nSUMMARY:Private matter\n" + lines + "\nEND:VEVENT"
	}
	r.do(http.MethodPut, "/"+user+"/work/"+uid+".ics", object(strings.Join(events, "\n")))
}

// Titles lists the booked meetings.
func (r *Radicale) Titles() (titles []string) {
	for _, found := range summary.FindAllStringSubmatch(r.do(http.MethodGet, Meetings, ""), -1) {
		titles = append(titles, found[1])
	}
	return titles
}
