//go:build ollama

package eval

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

var scimVariable = regexp.MustCompile(`\{\{\w+\}\}`)

// scimReplay is a provider's recorded requests, and the variables that they share.
type scimReplay struct {
	t         *testing.T
	provider  *Client
	requests  []gjson.Result
	variables map[string]string
}

func replayOf(t *testing.T, set string, variables map[string]string) scimReplay {
	if os.Getenv("DESKHAND_DATA") == "" {
		t.Skip("name the folder of the data sets, as in: make eval DATA=folder")
	}
	data, err := os.ReadFile(filepath.Join(os.Getenv("DESKHAND_DATA"), set, "requests.jsonl"))
	require.NoError(t, err)
	r := scimReplay{t: t, provider: Start(t).SCIM(), variables: variables}
	for line := range strings.Lines(string(data)) {
		r.requests = append(r.requests, gjson.Parse(line))
	}
	require.NotEmpty(t, r.requests)
	return r
}

func (r scimReplay) fill(text string) string {
	return scimVariable.ReplaceAllStringFunc(strings.ReplaceAll(text, "${__UUID}", rand.Text()), func(name string) string {
		value, known := r.variables[strings.Trim(name, "{}")]
		require.True(r.t, known, "%s has no value", name)
		return value
	})
}

func (r scimReplay) send(as *Client, request gjson.Result, body string) Response {
	address := strings.NewReplacer(" ", "%20", `"`, "%22").Replace(r.fill(request.Get("url").Str))
	return as.Do(request.Get("method").Str, "/"+strings.TrimLeft(address[strings.Index(address, "/scim/v2")+len("/scim/v2"):], "/"), r.fill(body))
}

// difference is an answer that is not the one of Microsoft's reference server, for a reason.
type difference struct {
	requests []string
	status   int
	why      string
}

var (
	sharedAddress = difference{
		[]string{"Create user 4 for group 2", "Post emp2", "Post emp3", "Post enterprise user"}, http.StatusConflict,
		"it has the e-mail address of an earlier user, and an address names one member; it is sent again with one of its own, and must then pass",
	}
	entraDifferences = []difference{
		sharedAddress,
		{[]string{"Get ServiceProviderConfig"}, http.StatusNotFound, "it asks for /serviceConfiguration, where RFC 7644 §4 has /ServiceProviderConfig"},
		{
			[]string{"Patch user omalley new username", "patch user omalley active with boolean"}, http.StatusOK,
			"RFC 7644 §3.5.2 allows 200 with the user as well as 204",
		},
		{[]string{"Group patch add member", "Group patch add member2"}, http.StatusBadRequest, "the member is a bare string, and no user's id"},
		{
			[]string{"filter eq and (val or val)", "filter starts with", "filter greater than"}, http.StatusBadRequest,
			"the filter's values are not in quotes, as RFC 7644 §3.4.2.2 requires",
		},
	}
)

func TestEvalSCIMEntra(t *testing.T) {
	r := replayOf(t, "scim-entra", map[string]string{"Protocol": "", "Server": "", "Port": "", "Api": "scim/v2"})
	explained := map[string]bool{}
	for _, request := range r.requests {
		name, body, expected := request.Get("name").Str, request.Get("body").Str, int(request.Get("expect_status").Int())
		agrees := func(got Response) bool { return got.Status == expected || expected == 0 && got.Status < 300 }
		got := r.send(r.provider, request, body)
		i := slices.IndexFunc(entraDifferences, func(d difference) bool { return d.status == got.Status && slices.Contains(d.requests, name) })
		if !agrees(got) && assert.GreaterOrEqual(t, i, 0, "%s: expected %d, got %s", name, expected, got.Body) {
			explained[name] = true
			t.Logf("%s: %d, because %s", name, got.Status, entraDifferences[i].why)
			if slices.Contains(sharedAddress.requests, name) {
				got = r.send(r.provider, request, strings.ReplaceAll(body, "@", gjson.Get(body, "userName").Str+"@"))
				assert.True(t, agrees(got), "%s: %s", name, got.Body)
			}
		}
		for _, variable := range Strings(request.Get("saves")) {
			r.variables[variable] = got.Get("id").Str
		}
	}
	for _, d := range entraDifferences {
		for _, name := range d.requests {
			assert.True(t, explained[name], "%s no longer differs", name)
		}
	}
	t.Logf("%d requests, %d explained differences", len(r.requests), len(explained))
}

func TestEvalSCIMOkta(t *testing.T) {
	r := replayOf(t, "scim-okta", map[string]string{
		"SCIMBaseURL": "/scim/v2", "InvalidUserEmail": "nobody@example.com", "UserIdThatDoesNotExist": "010101001010101011001010101011",
		"randomEmail": "rui.mail@example.com", "randomUsername": "Rui@example.com", "randomUsernameCaps": "RUI@EXAMPLE.COM",
		"randomGivenName": "Rui", "randomFamilyName": "Gonçalves",
	})
	// Okta's test wants one user to be there.
	r.provider.Must(http.MethodPost, "/Users", SCIMUser("ana", Object{"name": Object{"givenName": "Ana", "familyName": "Lima"}}))
	r.variables["auth"] = r.provider.Token
	property, checked := strings.NewReplacer("[", ".", "]", ""), 0
	for _, request := range r.requests {
		began := time.Now()
		got := r.send(&Client{T: t, URL: r.provider.URL, Token: r.fill(request.Get("headers.Authorization.0").Str)}, request, request.Get("body").Str)
		sources := map[string]gjson.Result{
			"response_status": gjson.Parse(strconv.Itoa(got.Status)), "response_time": gjson.Parse(fmt.Sprint(time.Since(began).Milliseconds())),
		}
		for _, check := range request.Get("assertions").Array() {
			actual, ok := sources[check.Get("source").Str]
			if !ok {
				actual = got.Get(property.Replace(check.Get("property").Str))
			}
			checked++
			assert.True(t, oktaHolds(check.Get("comparison").Str, actual, r.fill(check.Get("value").Str)), "%s: %s in %s", request.Get("note"), check.Raw, got.Body)
		}
		for _, variable := range request.Get("variables").Array() {
			r.variables[variable.Get("name").Str] = got.Get(property.Replace(variable.Get("property").Str)).String()
		}
	}
	t.Logf("%d requests, %d assertions", len(r.requests), checked)
}

func oktaHolds(comparison string, actual gjson.Result, expected string) bool {
	switch comparison {
	case "equal", "equal_number":
		return actual.String() == expected
	case "not_empty":
		return actual.String() != "" && actual.Raw != "[]"
	case "has_value", "contains":
		return slices.Contains(Strings(actual), expected)
	case "is_a_number":
		return actual.Type == gjson.Number
	case "is_less_than":
		return actual.Int() < gjson.Parse(expected).Int()
	}
	return false
}
