// Package harness starts sites, a scripted model and a stand-in for a company's system, for tests and benchmarks.
// The product does not import it.
package harness

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Password is every test member's password.
const Password = "correct horse battery"

const (
	// patience bounds a wait that should end at once, on a busy machine too.
	patience     = 90 * time.Second
	longestPause = 150 * time.Millisecond
)

// Object is a JSON object in a request.
type Object = map[string]any

// Client calls a site as one member, or as a stranger when it has no token.
type Client struct {
	T              testing.TB
	URL, Token, ID string
	Header         http.Header
}

// Response is a whole answer.
type Response struct {
	gjson.Result
	Status int
	Body   string
	Header http.Header
}

// Try sends a request. A string is sent as it is, and anything else as JSON.
func (c *Client) Try(method, path string, body any) (Response, error) {
	text, raw := body.(string)
	data := []byte(text)
	if !raw && body != nil {
		data, _ = json.Marshal(body) // tests send only what encodes
	}
	request, err := http.NewRequestWithContext(c.T.Context(), method, c.URL+path, bytes.NewReader(data))
	if err != nil {
		return Response{}, err
	}
	if c.Header != nil {
		request.Header = c.Header.Clone()
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := transport.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	data, err = io.ReadAll(response.Body)
	return Response{Result: gjson.ParseBytes(data), Status: response.StatusCode, Body: string(data), Header: response.Header}, err
}

// Do sends a request that must get an answer.
func (c *Client) Do(method, path string, body any) Response {
	c.T.Helper()
	response, err := c.Try(method, path, body)
	require.NoError(c.T, err)
	return response
}

// Must sends a request that must succeed.
func (c *Client) Must(method, path string, body any) Response {
	c.T.Helper()
	response := c.Do(method, path, body)
	require.Less(c.T, response.Status, 300, "%s %s: %s", method, path, response.Body)
	return response
}

// Get fetches what must be there.
func (c *Client) Get(path string) Response {
	c.T.Helper()
	return c.Must(http.MethodGet, path, nil)
}

// SignIn returns a client for an account of a collection: users, or _superusers for the dashboard.
func (c *Client) SignIn(collection, email string) *Client {
	c.T.Helper()
	stranger := Client{T: c.T, URL: c.URL}
	auth := stranger.Must(http.MethodPost, "/api/collections/"+collection+"/auth-with-password", Object{"identity": email, "password": Password})
	return &Client{T: c.T, URL: c.URL, Token: auth.Get("token").Str, ID: auth.Get("record.id").Str}
}

// Add makes a member of a role, in the given teams, and signs them in.
func (c *Client) Add(name, role string, teams ...string) *Client {
	c.T.Helper()
	id := c.Must(http.MethodPost, "/api/members", Object{"email": name + "@example.com", "name": name, "password": Password, "role": role}).Get("id").Str
	for _, team := range teams {
		c.Must(http.MethodPut, "/api/teams/"+team+"/members/"+id, Object{"role": "member"})
	}
	return c.SignIn("users", name+"@example.com")
}

// Attach is a file in a request.
func Attach(name, content string) Object {
	return Object{"name": name, "content_base64": base64.StdEncoding.EncodeToString([]byte(content))}
}

// Assign gives an employee a task, and returns the task's path.
func (c *Client) Assign(slug string, task Object) string {
	c.T.Helper()
	return "/api/tasks/" + c.Must(http.MethodPost, "/api/employees/"+slug+"/tasks", task).Get("id").Str
}

// Until waits for a condition. describe says what was seen if it never holds.
func Until(t testing.TB, holds func() bool, describe func() string) {
	t.Helper()
	for began := time.Now(); !holds(); {
		waited := time.Since(began)
		if waited > patience {
			require.FailNow(t, "it never happened", describe())
		}
		time.Sleep(min(3*time.Millisecond+waited/5, longestPause)) // looking takes the CPU from what is waited for
	}
}

// Await waits until a task has a status. One that ends in another way fails the test at once.
func (c *Client) Await(task, status string) (view Response) {
	c.T.Helper()
	describe := func() string { return view.Body + "\n" + c.Get(task+"/events").Body }
	Until(c.T, func() bool {
		view = c.Get(task)
		now := view.Get("status").Str
		if now != status && (now == "done" || now == "failed") {
			require.FailNow(c.T, "the task is "+now+", not "+status, describe())
		}
		return now == status
	}, describe)
	return view
}

// Decision waits for a task's open decision.
func (c *Client) Decision(task string) Response {
	c.T.Helper()
	return c.Get("/api/decisions/" + c.Await(task, "waiting_human").Get("decision").Str)
}

// Decide answers a decision as it was shown. more holds a note or edited arguments.
func (c *Client) Decide(decision Response, choice string, more ...Object) Response {
	c.T.Helper()
	body := Object{"choice": choice, "digest": decision.Get("digest").Str}
	for _, fields := range more {
		for name, value := range fields {
			body[name] = value
		}
	}
	return c.Do(http.MethodPost, "/api/decisions/"+decision.Get("id").Str, body)
}

// Events returns one field of a task's journal entries of a kind.
func (c *Client) Events(task, kind, field string) []string {
	c.T.Helper()
	return Strings(c.Get(task + "/events").Get(`items.#(kind=="` + kind + `")#.` + field))
}

// Strings flattens a JSON array.
func Strings(array gjson.Result) []string {
	values := []string{}
	for _, item := range array.Array() {
		values = append(values, item.String())
	}
	return values
}
