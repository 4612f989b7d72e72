package e2e

import (
	"crypto/tls"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

const auditForwarding, auditLines = "/api/audit/forwarding", "/api/audit/export?format=jsonl"

func (c *company) auditExportRows() []row {
	return []row{
		{route: "GET /api/audit/export", may: auditors},
		{route: "GET /api/audit/export/sites", may: auditors},
		{route: "GET /api/audit/forwarding/status", may: auditors},
		{route: "GET /api/audit/forwarding", may: admins},
		{route: "PUT /api/audit/forwarding", may: admins, body: Object{}},
		{route: "POST /api/audit/forwarding/retry", may: admins},
	}
}

func auditSize(c *Client) int {
	return int(c.Get("/api/audit?limit=1").Get("items.0.position").Int()) + 1
}

func positionsBelow(n int) (positions []string) {
	for i := range n {
		positions = append(positions, strconv.Itoa(i))
	}
	return positions
}

func awaitForwarding(c *Client, state, problem string) (status Response) {
	c.T.Helper()
	Until(c.T, func() bool {
		status = c.Get(auditForwarding + "/status")
		return status.Get("state").Str == state && strings.Contains(status.Get("problem").Str, problem) && (state != "on" || status.Get("waiting").Int() == 0)
	}, func() string { return status.Body })
	return status
}

func TestTheAuditLogDownloadsWithNamesThatStayText(t *testing.T) {
	s := withHistory(t)
	const name = `=HYPERLINK("x");@João, "Jr"`
	s.Must(patch, "/api/members/"+s.ID, Object{"name": name})
	s.Await(s.Assign(s.Must(post, "/api/employees", Object{"name": planted}).Get("slug").Str, Object{"body": planted, "mode": "shadow"}), "done")
	auditor, size := s.Add("auditor", "auditor"), auditSize(s.Client)

	lines := auditor.Get(auditLines).Body
	assert.Equal(t, positionsBelow(size), Strings(gjson.Get(lines, "..#.position")))
	assert.Equal(t, name, gjson.Get(lines, `..#(action=="decision.voted").actor_name`).Str)
	assert.Equal(t, "Clerk", gjson.Get(lines, `..#(action=="task.turn").actor_name`).Str)
	assert.Equal(t, "Finance", gjson.Get(lines, `..#(action=="team.created").subject_name`).Str)
	const fields = "[at,actor,action,subject,detail,digest]"
	assert.Equal(t, s.Get("/api/audit?after=13").Get("items.0."+fields).Raw, gjson.Get(lines, "..12."+fields).Raw)

	table, marked := strings.CutPrefix(auditor.Get("/api/audit/export").Body, "\uFEFF")
	assert.True(t, marked)
	rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 1+size+1)
	vote := rows[slices.IndexFunc(rows, func(row []string) bool { return row[6] == "decision.voted" })]
	assert.Equal(t, []string{"actor_name", `'=HYPERLINK("x");'@João, "Jr"`}, []string{rows[0][5], vote[5]})
	assert.Equal(t, []string{auditor.ID, "auditor", "audit.exported"}, rows[size+1][4:7])
	assert.NotContains(t, lines+table, planted)
}

func TestADownloadKeepsToItsDaysInTheSitesTimeZone(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Must(put, "/api/site", Object{"timezone": "America/Havana"})
	// Havana's clocks skip the midnight that starts 8 March 2020. The clock also runs backwards here.
	for i, at := range []string{"2020-03-09T04:00:01Z", "2020-03-09T03:58:00Z", "2020-03-08T05:00:01Z", "2020-03-08T04:58:00Z"} {
		moment, _ := time.Parse(time.RFC3339, at)
		s.Advance(moment.Sub(s.Now()))
		s.Must(put, fmt.Sprint("/api/secrets/s", i), Object{"value": "x"})
	}
	for query, want := range map[string][]string{
		"from=2020-03-08&to=2020-03-08": {"secret/s1", "secret/s2"},
		"to=2020-03-07":                 {"secret/s3"},
		"from=2020-03-09":               {"secret/s0"},
		"from=2020-03-08T06:00:00+01:00&to=2020-03-09T00:00:00Z": {"secret/s2"},
		"to=2019-01-01": {},
	} {
		assert.Equal(t, want, Strings(gjson.Get(s.Get(auditLines+"&"+query).Body, `..#(action=="secret.set")#.subject`)), query)
	}
	for _, query := range []string{"from=03/04/2027", "to=2027-02-30", "from=2027-02-02&to=2027-02-01", "site=elsewhere", "format=xml"} {
		refused(t, 400, s.Do(get, "/api/audit/export?"+query, nil))
	}
}

func TestADownloadThatCannotBeWholeIsBrokenOff(t *testing.T) {
	s := withHistory(t)
	tamper(t, s.Home, `DELETE FROM audit WHERE position = 4`)
	_, err := s.Try(get, auditLines, nil)
	require.Error(t, err)
}

func TestPromiseForwardingWaitsOutAnOutageAndARestart(t *testing.T) {
	s := withHistory(t)
	siem := startRsyslog(t, false)
	hosts := []string{s.Model.Host()}
	for i := range 900 {
		hosts = append(hosts, fmt.Sprintf("host-%d.example.com:443", i))
	}
	s.Must(put, "/api/egress", Object{"allow": hosts})
	s.Must(patch, "/api/members/"+s.ID, Object{"name": "João 🙂"})
	s.Must(put, auditForwarding, Object{"address": siem.address, "ca": siem.ca})
	awaitForwarding(s.Client, "on", "")
	received := siem.await(auditSize(s.Client))
	vote := received.Get(`#(kind=="decision.voted")`)
	assert.JSONEq(t, `[1,110,"deskhand","João 🙂","task/1"]`, vote.Get("[version,priority,app,entry.actor_name,entry.subject]").Raw)
	assert.True(t, vote.Get("at").Time().Equal(vote.Get("entry.at").Time()))
	assert.Contains(t, received.Get(`#(entry.detail_cut==true).entry.detail`).Str, "host-1.example.com")
	assert.NotContains(t, received.Raw, planted)

	siem.stop()
	s.Must(put, "/api/floor", Object{})
	assert.EqualValues(t, 1, awaitForwarding(s.Client, "down", "refused").Get("waiting").Int())
	s.Restart()
	s.Must(put, "/api/floor", Object{})
	assert.EqualValues(t, 2, awaitForwarding(s.Client, "down", "refused").Get("waiting").Int())
	siem.start()
	s.Advance(time.Minute)
	awaitForwarding(s.Client, "on", "")

	s.Must(put, auditForwarding, Object{"address": ""})
	awaitForwarding(s.Client, "off", "")
	s.Must(put, auditForwarding, Object{"address": siem.address})
	awaitForwarding(s.Client, "on", "")
	size := auditSize(s.Client)
	assert.ElementsMatch(t, positionsBelow(size), Strings(siem.await(size).Get("#.entry.position")), "each entry arrives once")
}

func TestPromiseForwardingObeysTheAllowListAndBothCertificates(t *testing.T) {
	t.Parallel()
	s, siem := Start(t), startRsyslog(t, true)
	stranger, strangersKey := selfSigned(t)
	save := func(settings Object, problem string) {
		t.Helper()
		s.Must(put, auditForwarding, settings)
		assert.EqualValues(t, auditSize(s.Client), awaitForwarding(s.Client, "down", problem).Get("waiting").Int())
	}
	save(Object{"address": siem.address}, "unknown authority")
	assert.Contains(t, Strings(s.Get("/api/egress").Get("allow")), siem.address)
	save(Object{"ca": siem.ca}, "certificate")
	save(Object{"certificate": stranger, "key": "secret://siem"}, "The secret siem is not set")
	s.Must(put, "/api/secrets/siem", Object{"value": strangersKey})
	s.Must(post, auditForwarding+"/retry", nil)
	awaitForwarding(s.Client, "down", "another one")
	save(Object{"certificate": siem.client}, "is not the client certificate's private key")

	s.Must(put, "/api/egress", Object{"allow": []string{}})
	s.Must(put, "/api/secrets/siem", Object{"value": strings.ReplaceAll(siem.key, "\n", "\r\n")})
	s.Must(post, auditForwarding+"/retry", nil)
	awaitForwarding(s.Client, "down", "allow-list")
	assert.Empty(t, siem.read("received"))
	s.Must(put, auditForwarding, Object{})
	awaitForwarding(s.Client, "on", "")
	size := auditSize(s.Client)
	assert.ElementsMatch(t, positionsBelow(size), Strings(siem.await(size).Get("#.entry.position")))
	assert.Positive(t, s.Get("/api/egress").Get(`hosts.#(host=="`+siem.address+`").made`).Int())
}

func TestForwardingFollowsASiteThatIsRenamed(t *testing.T) {
	t.Parallel()
	hub, siem := StartHub(t, ""), startRsyslog(t, false)
	s := simulatedAt(hub, "Plant", 10)
	sendFrame(hub, s, s.Frame(0, 5))
	hub.Must(put, auditForwarding, Object{"address": siem.address, "ca": siem.ca, "site": "Plant"})
	siem.await(5)
	hub.Must(patch, plant, Object{"name": "Works"})
	sendFrame(hub, s, s.Frame(5, 10))
	hub.Must(post, auditForwarding+"/retry", nil)
	assert.Equal(t, "Works", siem.await(10).Get("#(entry.position==9).entry.site").Str)
}

func TestABatchThatTheServerHangsUpOnIsSentAgain(t *testing.T) {
	t.Parallel()
	s := Start(t)
	certificate, key := selfSigned(t)
	pair, err := tls.X509KeyPair([]byte(certificate), []byte(key))
	require.NoError(t, err)
	listener, err := tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{pair}})
	require.NoError(t, err)
	defer listener.Close()
	var limit atomic.Int64
	var last atomic.Value
	limit.Store(100)
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			text, _ := io.ReadAll(io.LimitReader(conn, limit.Load()))
			last.Store(string(text))
			conn.Close()
		}
	}()
	s.Must(put, auditForwarding, Object{"address": listener.Addr().String(), "ca": certificate})
	assert.EqualValues(t, auditSize(s.Client), awaitForwarding(s.Client, "down", "").Get("waiting").Int())
	limit.Store(1 << 20)
	s.Advance(time.Minute)
	awaitForwarding(s.Client, "on", "")
	assert.Equal(t, auditSize(s.Client), strings.Count(last.Load().(string), "<110>1 "))
}

func TestForwardingRefusesSettingsThatCannotWork(t *testing.T) {
	t.Parallel()
	s := Start(t)
	certificate, key := selfSigned(t)
	for field, cases := range map[string][]Object{
		"address":     {{"address": "tls://127.0.0.1"}, {"address": "127.0.0.1:99999"}, {"address": "two words"}, {"address": "127.0.0.1:1/path"}},
		"ca":          {{"ca": "nonsense"}, {"ca": certificate + key}},
		"key":         {{"certificate": certificate}, {"certificate": certificate, "key": "password"}},
		"certificate": {{"key": "secret://siem"}},
		"site":        {{"site": "elsewhere"}},
	} {
		for _, settings := range cases {
			assert.True(t, s.Do(put, auditForwarding, settings).Get("data."+field).Exists(), "%v", settings)
		}
	}
}
