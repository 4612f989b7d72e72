package e2e

import (
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

// Every route is called by everyone. The rows are in routes_table_test.go, and a hub's in routes_hub_test.go.

// The callers, and groups of them. dashboard is the admin's superuser token, and key is the admin's API key.
const (
	adminsInPerson = "owner admin dashboard "
	admins         = adminsInPerson + "key "
	peopleInPerson = adminsInPerson + "people "
	peopleAdmins   = admins + "people "
	auditors       = admins + "auditor "
	managers       = admins + "operator chief maintainer "
	workers        = managers + "teammate "
	seers          = workers + "auditor reader "
	inPerson       = adminsInPerson + "operator chief maintainer teammate auditor reader people outsider collaborator "
	members        = inPerson + "key "
	anyone         = members + "stranger "
	nobody         = ""
)

// plants maps a planted text to who may come across it.
var plants = map[string]string{
	planted:              nobody,
	"planted-team-text":  seers,
	"planted-restricted": admins + "maintainer teammate",
	"planted-secret":     nobody,
}

// row says who gets through a route. at fills its {parts}, separated by spaces, and may end in a query.
// at and body can each be a func(*Client), which is asked anew for each caller.
type row struct {
	route, may string
	at, body   any
	// status is the answer to those who get through, where the table cannot give them what success takes.
	status int
	// blind marks a route that refuses before it looks for the thing, so that a private one needs no 404.
	blind bool
}

// company is a site or a hub with one of each kind of caller, and with planted texts.
type company struct {
	*Site
	callers map[string]*Client
	author  *Client
	driver  *Driver
	// task is the team's. hidden lists, by the start of a route, ids of the author's private things.
	task   string
	hidden map[string][]string
	serial int
}

func number(task string) string { return strings.TrimPrefix(task, "/api/tasks/") }

func newCompany(t *testing.T) *company {
	c := withCallers(t, Start(t))
	c.driver = Drive(c.Model)
	c.Tool("pay", "write_internal")
	c.Tool("salaries", "read", Object{"teams": []string{"finance"}})
	return c
}

// withCallers takes a site or a hub that has the team finance.
func withCallers(t *testing.T, s *Site) *company {
	c := &company{Site: s}
	c.Must(post, "/api/teams", Object{"slug": "sales"})
	c.Must(put, "/api/secrets/erp", Object{"value": "planted-secret"})
	c.callers = map[string]*Client{
		"stranger": {T: t, URL: c.URL}, "owner": c.Client, "admin": c.Add("admin", "admin"), "operator": c.Add("operator", "operator"),
		"auditor": c.Add("auditor", "auditor"), "people": c.Add("people", "people_admin"), "chief": c.Add("chief", "member"),
		"maintainer": c.Add("maintainer", "member"), "teammate": c.Add("teammate", "member", "finance"), "outsider": c.Add("outsider", "member", "sales"),
		"reader": c.Add("reader", "member"), "collaborator": c.Add("collaborator", "member"),
	}
	c.Must(put, "/api/roles/reader", Object{"rights": []string{"see"}})
	c.Must(patch, "/api/members/"+c.callers["reader"].ID, Object{"custom_roles": []string{"reader"}})
	admin := c.callers["admin"]
	c.callers["dashboard"] = &Client{T: t, URL: c.URL, ID: admin.ID, Token: c.SignIn("_superusers", "admin@example.com").Token}
	c.callers["key"] = &Client{T: t, URL: c.URL, ID: admin.ID, Token: admin.Must(post, "/api/keys", Object{"name": "script"}).Get("key").Str}
	c.Must(put, "/api/teams/finance/members/"+c.callers["maintainer"].ID, Object{"role": "maintainer"})
	c.Must(put, "/api/workspaces/main", Object{"admins": []string{c.callers["chief"].ID}, "collaborators": []string{c.callers["collaborator"].ID}})
	c.author = c.Add("author", "operator", "finance")
	return c
}

func (c *company) plant() {
	give := func(slug, text string, chat bool, uses ...Use) string {
		return c.author.Assign(slug, Object{"body": c.driver.Plan(uses...) + " " + text, "chat": chat, "files": []Object{Attach("note.txt", text)}})
	}
	c.task = give("clerk", "planted-team-text", false, Shell("cp note.txt ~"))
	c.author.Await(c.task, "done")
	restricted := give("clerk", "", false, Use{Tool: "salaries", Arguments: Object{}})
	c.author.Await(restricted, "done")
	c.author.Continue(restricted, c.driver.Plan(Use{Tool: "pay", Arguments: Object{"to": "planted-restricted"}})+" planted-restricted")
	c.author.Decision(restricted)

	private := c.author.Must(post, "/api/employees", Object{"name": planted, "instructions": planted})
	c.hidden = map[string][]string{"/api/employees/{slug}": {private.Get("slug").Str, private.Get("id").Str}}
	pay := Use{Tool: "pay", Arguments: Object{"to": planted}}
	for _, task := range []string{give("clerk", planted, true, pay), give(private.Get("slug").Str, planted, false, Shell("cp note.txt ~"), pay)} {
		c.hidden["/api/tasks/{id}"] = append(c.hidden["/api/tasks/{id}"], number(task))
		c.hidden["/api/decisions/{id}"] = append(c.hidden["/api/decisions/{id}"], c.author.Decision(task).Get("id").Str)
	}
}

// fresh is a name that nothing has yet.
func (c *company) fresh() string {
	c.serial++
	return fmt.Sprint("made", c.serial)
}

func resolve[T any](value any, caller *Client) (resolved T) {
	if ask, ok := value.(func(*Client) T); ok {
		return ask(caller)
	}
	resolved, _ = value.(T)
	return resolved
}

var pathPart, firstPart = regexp.MustCompile(`\{[^}]*\}`), regexp.MustCompile(`^[^ ?]+`)

func fillPath(path, at string) string {
	at, query, _ := strings.Cut(at, "?")
	values := strings.Fields(at)
	path = pathPart.ReplaceAllStringFunc(path, func(string) (value string) {
		if value = "x"; len(values) > 0 {
			value, values = values[0], values[1:]
		}
		return value
	})
	return strings.TrimSuffix(path+"?"+query, "?")
}

func among(name, group string) bool { return slices.Contains(strings.Fields(group), name) }

func (c *company) checkText(name, where, text string) {
	for plant, readers := range plants {
		assert.True(c.T, among(name, readers) || !strings.Contains(text, plant), "%s read %s in %s", name, plant, where)
	}
}

func (c *company) call(name, method, path string, body Object) Response {
	caller := c.callers[name]
	if path == "/api/events" { // which never ends
		request, _ := http.NewRequestWithContext(c.T.Context(), method, c.URL+path, nil)
		request.Header.Set("Authorization", caller.Token)
		response, err := new(http.Client).Do(request)
		require.NoError(c.T, err)
		response.Body.Close()
		return Response{Status: response.StatusCode}
	}
	var sent any
	if body != nil {
		sent = body
	}
	response := caller.Do(method, path, sent)
	c.checkText(name, method+" "+path, response.Body+fmt.Sprint(response.Header))
	return response
}

func (c *company) try(r row) {
	method, path, _ := strings.Cut(r.route, " ")
	for _, name := range slices.Sorted(maps.Keys(c.callers)) {
		at, body := resolve[string](r.at, c.callers[name]), resolve[Object](r.body, c.callers[name])
		switch response := c.call(name, method, fillPath(path, at), body); {
		case !among(name, r.may):
			assert.Contains(c.T, []int{401, 403, 404}, response.Status, "%s got through %s: %.200s", name, r.route, response.Body)
		case r.status != 0:
			assert.Equal(c.T, r.status, response.Status, "%s at %s: %.200s", name, r.route, response.Body)
		default:
			assert.Less(c.T, response.Status, 300, "%s at %s: %.200s", name, r.route, response.Body)
		}
		for start, ids := range c.hidden {
			for _, id := range ids {
				if strings.HasPrefix(path, start) && name != "stranger" && !r.blind {
					private := fillPath(path, firstPart.ReplaceAllLiteralString(at, id))
					assert.Equal(c.T, 404, c.call(name, method, private, body).Status, "%s at %s %s", name, method, private)
				}
			}
		}
	}
}

// served lists the routes of a router's group. The router keeps them to itself, hence the reflection.
func served(group reflect.Value, prefix string) (routes []string) {
	prefix += group.FieldByName("Prefix").String()
	for _, child := range group.FieldByName("children").Seq2() {
		if child = child.Elem().Elem(); child.FieldByName("children").IsValid() {
			routes = append(routes, served(child, prefix)...)
		} else {
			routes = append(routes, strings.TrimSpace(child.FieldByName("Method").String()+" "+prefix+child.FieldByName("Path").String()))
		}
	}
	return routes
}

// tryAll fails for a route that has no row, and for a row that has no route.
func (c *company) tryAll(table []row) {
	t := c.T
	routes := served(reflect.ValueOf(c.Router.RouterGroup).Elem(), "")
	c.Get("/api/openapi.json").Get("paths").ForEach(func(path, operations gjson.Result) bool {
		for method := range operations.Map() {
			assert.Contains(t, routes, strings.ToUpper(method)+" "+path.Str)
		}
		return true
	})
	for _, route := range routes {
		// The bare "/" is the router's answer for a route that does not exist.
		assert.True(t, route == "/" || slices.ContainsFunc(table, func(r row) bool { return r.route == route }), "%s has no row", route)
	}
	for _, r := range table {
		require.Contains(t, routes, r.route)
		c.try(r)
	}
	for _, collection := range Strings(c.callers["dashboard"].Get("/api/collections").Get("items.#.name")) {
		for name := range c.callers {
			response := c.call(name, get, "/api/collections/"+collection+"/records?perPage=1000", nil)
			assert.True(t, name == "dashboard" || len(response.Get("items").Array()) == 0, "%s listed %s", name, collection)
		}
	}
}

func TestEveryRouteAnswersOnlyThoseItIsFor(t *testing.T) {
	t.Parallel()
	c := newCompany(t)
	streams := map[string]func(string) []gjson.Result{}
	for name, caller := range c.callers {
		if name != "stranger" {
			streams[name] = follow(t, caller, "?task=5")
			streams[name]("reset")
		}
	}
	c.plant()
	writing := hold()
	c.Model.Script(func(turn *Turn) { turn.Text(planted); writing.then(Say("."))(turn) })
	require.Equal(t, "5", number(c.author.Assign("clerk", Object{"body": "Write.", "chat": true})))
	c.hidden["/api/tasks/{id}"] = append(c.hidden["/api/tasks/{id}"], "5")
	drafts := follow(t, c.author, "?task=5")("draft")
	require.Equal(t, planted, drafts[len(drafts)-1].Get("text").Str)
	// heard reads each stream up to a kind of event.
	heard := func(kind string) (kinds []string) {
		for name, next := range streams {
			for _, event := range next(kind) {
				c.checkText(name, "a live event", event.Raw)
				task := event.Get("task").Str
				assert.NotContains(t, c.hidden["/api/tasks/{id}"], task, "%s heard of a private task", name)
				assert.True(t, task == "" || among(name, seers), "%s heard of the team's task", name)
				kinds = append(kinds, event.Get("kind").Str)
			}
		}
		return kinds
	}
	c.Must(put, "/api/floor", Object{}) // an event that everyone gets, to read up to
	assert.NotContains(t, heard("floor"), "employee", "somebody heard of a private employee")
	close(writing.release)
	c.driver = Drive(c.Model)

	c.tryAll(c.rows())
	mine := c.author.Get("/api/employees").Body + c.author.Get("/api/decisions?limit=1000").Body + c.author.Get(c.task).Body
	for _, plant := range []string{planted, "planted-team-text", "planted-restricted"} {
		assert.Contains(t, mine, plant, "it was there to be found")
	}
	c.Stop()
	assert.Contains(t, heard("the end"), "task")
}
