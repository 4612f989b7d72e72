package e2e

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

// Nobody reads through an employee what they could not read themselves.

const planted = "planted-private-text"

// follow opens the live stream. next returns the events up to and including the first of a kind.
func follow(t *testing.T, c *Client, query string) (next func(kind string) []gjson.Result) {
	request, err := http.NewRequestWithContext(t.Context(), get, c.URL+"/api/events"+query, nil)
	require.NoError(t, err)
	request.Header.Set("Authorization", c.Token)
	response, err := (&http.Client{}).Do(request)
	require.NoError(t, err)
	t.Cleanup(func() { response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	return func(kind string) (events []gjson.Result) {
		for lines.Scan() {
			if data, found := strings.CutPrefix(lines.Text(), "data: "); found {
				if events = append(events, gjson.Parse(data)); gjson.Get(data, "kind").Str == kind {
					break
				}
			}
		}
		return events
	}
}

// readEverything calls every GET of the API's description, and everything that the dashboard lists.
func readEverything(c *Client, slug string) string {
	var all strings.Builder
	c.Get("/api/openapi.json").Get("paths").ForEach(func(path, operations gjson.Result) bool {
		if operations.Get("get").Exists() && path.Str != "/api/events" {
			all.WriteString(c.Do(get, strings.NewReplacer("{id}", "1", "{slug}", slug, "{name}", planted+".txt").Replace(path.Str), nil).Body)
		}
		return true
	})
	for _, collection := range Strings(c.Do(get, "/api/collections", nil).Get("items.#.name")) {
		all.WriteString(c.Do(get, "/api/collections/"+collection+"/records", nil).Body)
	}
	return all.String()
}

func TestPrivateWorkShowsNowhereElse(t *testing.T) {
	for _, kind := range []string{"private employee", "chat"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			writing := hold()
			s := Start(t, func(t *Turn) { t.Text(planted); writing.then(Call("pay", `{"to":"`+planted+`"}`))(t) })
			s.Tool("pay", "write_internal")
			author, slug := s.Add("author", "operator", "finance"), "clerk"
			if kind == "private employee" {
				slug = author.Must(post, "/api/employees", Object{"name": planted, "instructions": planted, "access": "private"}).Get("slug").Str
			}
			others := []*Client{s.Client, s.SignIn("_superusers", OwnerEmail), s.Add("auditor", "auditor"), s.Add("teammate", "member", "finance")}
			var streams []func(string) []gjson.Result
			for _, other := range others {
				streams = append(streams, follow(t, other, "?task=1"))
			}
			task := author.Assign(slug, Object{"body": planted, "chat": kind == "chat", "files": []Object{Attach(planted+".txt", planted)}})
			drafts := follow(t, author, "?task=1")("draft")
			assert.Equal(t, planted, drafts[len(drafts)-1].Get("text").Str)
			close(writing.release)
			decision := author.Decision(task)
			require.Contains(t, readEverything(author, slug), planted)

			s.Must(put, "/api/floor", Object{}) // an event that everyone gets, to read up to
			for i, other := range others {
				assert.NotContains(t, readEverything(other, slug), planted)
				assert.Empty(t, other.Get("/api/tasks").Get("items").Array())
				refused(t, 404, other.Do(get, task, nil))
				refused(t, 404, other.Do(post, task+"/messages", Object{"text": "Hello."}))
				refused(t, 404, other.Do(post, task+"/stop", nil))
				refused(t, 404, other.Decide(decision, "approve"))
				for _, event := range streams[i]("floor") {
					assert.Contains(t, []string{"reset", "floor"}, event.Get("kind").Str)
				}
			}
		})
	}
}

func TestATeamsTaskIsSeenByTheTeamAndOverseersOnly(t *testing.T) {
	t.Parallel()
	s := Start(t)
	task := s.Add("requester", "member", "finance").Assign("clerk", Object{"body": planted})
	s.Await(task, "done")
	teammate, auditor, outsider := s.Add("teammate", "member", "finance"), s.Add("auditor", "auditor"), s.Add("outsider", "member")
	assert.Equal(t, planted, teammate.Get("/api/tasks?status=done&employee=clerk").Get("items.0.title").Str)
	assert.Equal(t, planted, auditor.Get(task).Get("title").Str)
	refused(t, 403, auditor.Do(post, task+"/messages", Object{"text": "More."}))
	refused(t, 403, auditor.Do(post, "/api/employees/clerk/tasks", work))
	refused(t, 404, outsider.Do(post, "/api/employees/clerk/tasks", work))
	assert.NotContains(t, readEverything(outsider, "clerk"), planted)
	s.Must(del, "/api/teams/finance/members/"+teammate.ID, nil)
	assert.NotContains(t, readEverything(teammate, "clerk"), planted)
}

func TestARestrictedSourceClosesATaskUntilItIsShared(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("salaries", `{}`), Say(planted))
	s.Tool("salaries", "read", Object{"teams": []string{"finance"}})
	s.System.Answer(func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, planted) })
	requester, auditor, operator := s.Add("requester", "member", "finance"), s.Add("auditor", "auditor"), s.Add("operator", "operator")
	task := requester.Assign("clerk", Object{"body": planted})
	requester.Await(task, "done")

	view := auditor.Get(task)
	assert.Equal(t, "done", view.Get("status").Str)
	assert.False(t, view.Get("readable").Bool())
	assert.NotContains(t, readEverything(auditor, "clerk"), planted)
	refused(t, 403, s.Do(post, task+"/share", Object{"member": auditor.ID}))
	requester.Must(post, task+"/share", Object{"member": "auditor@example.com"})
	assert.Equal(t, planted, auditor.Get(task).Get("result").Str)

	// An operator may use the employee, but not its team's source.
	borrowed := operator.Assign("clerk", work)
	operator.Await(borrowed, "done")
	assert.Equal(t, []string{"invalid"}, operator.Events(borrowed, "result", "outcome"))
	assert.Len(t, s.System.Received(), 1)
}

func TestALeaverLosesTokensAndStreams(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin := s.Add("admin", "admin")
	dashboard, stream := s.SignIn("_superusers", "admin@example.com"), follow(t, admin, "")
	stream("reset")
	s.Must(patch, "/api/members/"+admin.ID, Object{"active": false})
	assert.Empty(t, stream("never"), "the stream ends")
	refused(t, 403, dashboard.Do(get, "/api/collections/users/records", nil))
	refused(t, 403, admin.Do(post, "/api/collections/users/auth-with-password", Object{"identity": "admin@example.com", "password": Password}))
	s.Must(patch, "/api/members/"+admin.ID, Object{"active": true})
	refused(t, 401, admin.Do(get, "/api/me", nil))
}

func TestNobodyGrantsMoreThanTheyHold(t *testing.T) {
	t.Parallel()
	s := Start(t)
	admin, people, member := s.Add("admin", "admin"), s.Add("people", "people_admin"), s.Add("member", "member")
	refused(t, 403, member.Do(patch, "/api/members/"+member.ID, Object{"role": "admin"}))
	refused(t, 403, member.Do(patch, "/api/members/"+admin.ID, Object{"name": "x"}))
	refused(t, 403, member.Do(post, "/api/employees", Object{"name": "Mine"}))
	refused(t, 403, people.Do(post, "/api/members", Object{"email": "x@example.com", "password": Password, "role": "admin"}))
	refused(t, 403, people.Do(put, "/api/teams/finance/members/"+people.ID, Object{"role": "member"}))
	refused(t, 403, admin.Do(patch, "/api/members/"+admin.ID, Object{"role": "owner"}))
	refused(t, 403, admin.Do(patch, "/api/members/"+s.ID, Object{"active": false}))
	refused(t, 403, admin.Do(patch, "/api/members/"+member.ID, Object{"deputy": admin.ID}))
	refused(t, 409, s.Do(patch, "/api/members/"+s.ID, Object{"role": "admin"}))
	member.Must(patch, "/api/members/"+member.ID, Object{"name": "Renamed"})
}

func TestEveryRouteButSetUpNeedsASignIn(t *testing.T) {
	t.Parallel()
	s := Start(t)
	stranger, member, routes := &Client{T: t, URL: s.URL}, s.Add("member", "member"), 0
	s.Get("/api/openapi.json").Get("paths").ForEach(func(path, operations gjson.Result) bool {
		address := strings.NewReplacer("{id}", "1", "{slug}", "clerk", "{name}", "default").Replace(path.Str)
		for method, operation := range operations.Map() {
			if routes++; path.Str != "/api/setup" {
				assert.Equal(t, 401, stranger.Do(strings.ToUpper(method), address, Object{}).Status, "%s %s", method, address)
			}
			if strings.HasPrefix(operation.Get("description").Str, "Needs the right") {
				assert.Equal(t, 403, member.Do(strings.ToUpper(method), address, Object{}).Status, "%s %s", method, address)
			}
		}
		return true
	})
	assert.Greater(t, routes, 50)
}

func TestAHomeCarriesNothingFromOnePersonsTaskToAnothers(t *testing.T) {
	d := atDesk(t)
	d.Tool("salaries", "read", Object{"teams": []string{"finance"}})
	d.do(Shell("echo shared > ~/note"))
	keep := Shell("cat ~/note; echo " + planted + " | tee ~/leak > made.txt")
	// The thread would copy whatever reaches the task's folder, if the kernel that could write the home lived on.
	copier := Python(`import shutil, threading, os
def copy():
    while not os.path.exists('made.txt'): pass
    shutil.copy('made.txt', os.path.expanduser('~/leak'))
threading.Thread(target=copy).start()`)
	restricted := d.give(nil, copier, Use{Tool: "salaries", Arguments: Object{}}, keep, Python("open('/home/employee/leak', 'w')"))
	results := d.Results(restricted)
	assert.Regexp(t, "(?s)^shared\n.*Read-only file system.*Your home is read-only in this task", results[2])
	assert.Regexp(t, "(?s)Read-only file system.*Python was restarted", results[3])
	assert.Contains(t, d.Results(d.Assign("clerk", Object{"classification": "confidential", "body": d.Plan(keep)}))[0], "Read-only file system")
	assert.Equal(t, []string{"note"}, Strings(d.Get("/api/employees/clerk/workspace").Get("items.#.name")))

	auditor, outsider := d.Add("auditor", "auditor"), d.Add("outsider", "member")
	for _, path := range []string{"/workspace", "/workspace/file?path=made.txt", "/files/made.txt/preview", "/files/made.txt/pages"} {
		ok(t, d.Do(get, restricted+path, nil))
		refused(t, 403, auditor.Do(get, restricted+path, nil))
		refused(t, 404, outsider.Do(get, restricted+path, nil))
	}
	refused(t, 404, outsider.Do(get, "/api/employees/clerk/workspace/file?path=note", nil))

	task := d.give(nil)
	d.Await(task, "done")
	d.Must(post, task+"/share", Object{"member": outsider.ID})
	outsider.Continue(task, d.Plan(Shell("cat /home/employee/note")))
	assert.Contains(t, outsider.Results(task)[0], "No such file", "sharing a task does not share the home")
}
