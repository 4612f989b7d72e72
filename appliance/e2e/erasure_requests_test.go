package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/content"
	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

const subjectRequests = "/api/subject-requests"

func finishedTask(c *Client, slug string, task Object) string {
	path := c.Assign(slug, task)
	c.Await(path, "done")
	return path
}

func isErased(c *Client, task string) bool { return c.Get(task).Get("erased").Exists() }

func onlyFind(c *Client, query string) (path string, view Response) {
	path = subjectRequests + "/" + c.Must(post, subjectRequests, Object{"query": query, "erase": false}).Get("id").Str
	return path, awaitRequest(c, path, "found")
}

func TestPromiseAnErasureNeedsASecondAdminAndTakesOnlyWhatWasApproved(t *testing.T) {
	t.Parallel()
	s := Start(t)
	second, auditor := s.Add("second", "admin"), s.Add("auditor", "auditor")
	s.Must(put, "/api/site", Object{"approvers": []string{auditor.ID}})
	s.Must(put, "/api/projects/case", Object{"team": "finance"})
	about := func(body string) string { return finishedTask(s.Client, "clerk", Object{"body": body}) }
	goes, held, namesake := about("CPF 012.345.678-90"), about("CPF 1234567890"), about("Order 01234567890")
	inProject, heldLater := finishedTask(s.Client, "clerk", Object{"body": "012345678-90", "project": "case"}), about("012 345 678 90")
	s.Must(put, held+"/legal-hold", Object{"legal_hold": true})
	s.Must(put, "/api/projects/case/governance", Object{"legal_hold": true})

	for _, query := range []string{"", "Al", "123", "Ana <ana@example.com>"} {
		refused(t, 400, s.Do(post, subjectRequests, Object{"query": query}))
	}
	request, found := onlyFind(s.Client, "01234567890")
	assert.JSONEq(t, `{"held":2,"to_erase":3}`, found.Get("counts").Raw)
	assert.NotContains(t, auditor.Get(subjectRequests).Body, "01234567890")
	refused(t, 409, second.Do(post, request+"/erase", Object{"approve": true}))
	refused(t, 400, s.Do(post, request+"/ask", Object{"keep": []string{"999"}}))
	s.Must(post, request+"/ask", Object{"keep": []string{found.Get(`matches.#(task=="` + number(namesake) + `").id`).Str}})
	later := about("012.345.678-90 again")
	s.Must(put, heldLater+"/legal-hold", Object{"legal_hold": true})

	decision := second.Get("/api/decisions/" + second.Get("/api/decisions?mine=true").Get("items.0.id").Str)
	assert.Equal(t, `["erasure",["`+second.ID+`"]]`, decision.Get("[kind,waiting_for]").Raw)
	refused(t, 403, s.Do(post, request+"/erase", Object{"approve": true}))
	refused(t, 403, s.Decide(decision, "approve"))
	refused(t, 404, auditor.Decide(decision, "approve"))
	assert.NotContains(t, s.Get("/api/tasks").Body+s.Get("/api/chats").Body, "subject request")
	assert.False(t, isErased(s.Client, goes))

	ok(t, second.Decide(decision, "approve", Object{"note": "Checked 012.345.678-90"}))
	done := awaitRequest(s.Client, request, "erased")
	assert.JSONEq(t, `{"erased":1,"held":3,"kept":1,"remains":1}`, done.Get("counts").Raw)
	assert.False(t, done.Get("query").Exists())
	for _, task := range []string{goes, held, namesake, inProject, heldLater, later} {
		assert.Equal(t, task == goes, isErased(s.Client, task), task)
	}
	assert.NotContains(t, second.Get("/api/decisions").Body, "012.345")
	assert.Equal(t, []string{"held=2 kept=1 to_erase=2"}, policyAudit(s, "subject_request.erasing"))
	refused(t, 409, s.Do(get, request+"/export", nil))
}

func TestARequestThatIsNotApprovedErasesNothingAndForgetsThePerson(t *testing.T) {
	t.Parallel()
	s := Start(t)
	second := s.Add("second", "admin")
	task := finishedTask(s.Client, "clerk", Object{"body": markerName})
	rejected, withdrawn, expired := askAbout(s.Client, markerName), askAbout(s.Client, markerName), askAbout(s.Client, markerName)
	idle, _ := onlyFind(s.Client, markerName)
	second.Must(post, rejected+"/erase", Object{"approve": false})
	s.Must(post, withdrawn+"/close", nil)
	s.Advance(8 * day)
	for request, status := range map[string]string{rejected: "rejected", withdrawn: "closed", expired: "closed", idle: "closed"} {
		assert.False(t, awaitRequest(s.Client, request, status).Get("query").Exists())
		refused(t, 409, second.Do(post, request+"/erase", Object{"approve": true}))
	}
	assert.Empty(t, second.Get("/api/decisions?status=open").Get("items").Array())
	assert.False(t, isErased(s.Client, task))
}

func TestPromiseASubjectRequestOpensNothingToTheAdmin(t *testing.T) {
	t.Parallel()
	s := Start(t)
	author, second := s.Add("author", "operator", "finance"), s.Add("second", "admin")
	author.Must(put, "/api/projects/merger", Object{"team": "finance"})
	author.Must(put, "/api/projects/merger/governance", Object{"confidential": true, "members": []string{author.ID}})
	private := author.Must(post, "/api/employees", Object{"name": planted, "instructions": markerName}).Get("slug").Str
	text := planted + " " + markerName
	files := []Object{Attach(planted+".txt", text)}
	hidden := []string{
		finishedTask(author, "clerk", Object{"body": text, "files": files, "chat": true}),
		finishedTask(author, "clerk", Object{"body": text, "files": files, "project": "merger"}),
		finishedTask(author, private, Object{"body": text, "files": files}),
	}
	open := finishedTask(author, "clerk", Object{"body": "Bill " + markerName, "files": []Object{Attach("bill.txt", "100")}})

	request := askAbout(s.Client, markerName)
	view := s.Get(request)
	assert.ElementsMatch(t, []string{"hidden", "hidden", "hidden", "hidden", "task"}, Strings(view.Get("matches.#.kind")))
	assert.Equal(t, []string{number(open)}, Strings(view.Get("matches.#.task")))
	export := unpack(t, s.Get(request+"/export").Body)
	assert.Equal(t, "100", export["task-"+number(open)+"/files/v1/bill.txt"])
	assert.Contains(t, export["task-"+number(open)+"/journal.json"], markerName)
	assert.Contains(t, export["contents.json"], `"withheld_from_the_exporter": 4`)
	assert.NotContains(t, view.Body+fmt.Sprint(export)+approveErasure(second, request).Body, planted)
	for _, task := range hidden {
		assert.True(t, isErased(author, task))
		refused(t, 404, s.Do(get, task, nil))
	}
}

func TestWhatOnlyAPersonCanEraseIsReported(t *testing.T) {
	t.Parallel()
	s := Start(t)
	second, scim := s.Add("second", "admin"), s.SCIM()
	s.Add("zuleica.quixabeira", "member")
	listed := scim.Must(post, "/Users", SCIMUser("z", Object{"displayName": markerName})).Get("id").Str
	s.Must(put, "/api/brand", Object{"footer": "Ask " + markerName})
	finishedTask(s.Client, "clerk", Object{"body": "Keep it.", "files": []Object{Attach("cut.docx", "PK\x03\x04")}})
	done := approveErasure(second, askAbout(s.Client, markerName))
	assert.JSONEq(t, `{"manual":3,"unread":1}`, done.Get("counts").Raw)
	assert.ElementsMatch(t, []string{"deactivate", "source", "edit"}, Strings(done.Get("matches.#.manual")))

	scim.Must(del, "/Users/"+listed, nil)
	approveErasure(second, askAbout(s.Client, markerName))
	assert.Equal(t, "Former member", s.Get("/api/members").Get(`items.#(id=="`+listed+`").name`).Str)
}

func TestPromiseATaskWhoseWriteIsInDoubtIsErasedOnlyOnceThatIsSettled(t *testing.T) {
	s := paying(t, "write_internal")
	second, sending := s.Add("second", "admin"), hold()
	s.System.Answer(func(w http.ResponseWriter, r *http.Request) {
		sending.wait(r)
		dropConnection(w, r)
	})
	task := s.Assign("clerk", Object{"body": "Pay " + markerName})
	ok(t, s.Decide(s.Decision(task), "approve"))
	<-sending.reached
	request := askAbout(s.Client, markerName)
	second.Must(post, request+"/erase", Object{"approve": true})
	Until(t, func() bool { return s.Get(request).Get("counts.waiting").Int() == 1 }, func() string { return s.Get(request).Body })
	close(sending.release)
	var doubt string
	Until(t, func() bool { doubt = s.Get(task).Get("decision").Str; return doubt != "" }, func() string { return s.Get(task).Body })
	assert.Equal(t, `["stopped"]`, s.Get(task).Get("[status,erased]").Raw)

	ok(t, s.Decide(s.Get("/api/decisions/"+doubt), "happened"))
	awaitRequest(s.Client, request, "erased")
	assert.Len(t, s.System.Received(), 1)
	assert.Empty(t, markerTraces(s))
}

func TestARunningTaskIsStoppedAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	s := Start(t)
	second := s.Add("second", "admin")
	task := s.Assign("clerk", Object{"body": Drive(s.Model).Plan(Shell("while true; do echo " + markerName + " > note; sleep 0.1; done"))})
	Until(t, func() bool { return strings.Contains(s.Get(task+"/workspace").Body, "note") }, func() string { return s.Get(task + "/events").Body })
	approveErasure(second, askAbout(s.Client, markerName))
	assert.Equal(t, "stopped", s.Get(task).Get("status").Str)
	s.Stop()
	assert.Empty(t, markerTraces(s))
}

func TestPromiseAnErasureThatIsCutShortEndsAfterARestart(t *testing.T) {
	t.Parallel()
	s := Start(t)
	second := s.Add("second", "admin")
	task := finishedTask(s.Client, "clerk", Object{"body": markerName, "files": []Object{Attach("a.txt", markerName)}})
	request := askAbout(s.Client, markerName)
	for step := range 2 {
		var reached atomic.Bool
		fail := func(context.Context) error { reached.Store(true); return errors.New("the power is cut") }
		cut := content.Kind{Name: "cut", Purge: fail}
		if step == 0 {
			cut = content.Kind{Name: "cut", EraseTasks: func(ctx context.Context, _ []store.ID) error { return fail(ctx) }}
		}
		s.Stop()
		s.Prepare = func() { s.Inner.Content.Add(cut) }
		if s.Start(); step == 0 {
			ok(t, second.Decide(second.Get("/api/decisions/"+s.Get(request).Get("decision").Str), "approve"))
		}
		Until(t, reached.Load, func() string { return s.Get(request).Body })
		require.Equal(t, "erasing", s.Get(request).Get("status").Str)
	}
	s.Prepare = nil
	s.Restart()
	awaitRequest(s.Client, request, "erased")
	assert.Equal(t, []string{"erased"}, Strings(s.Get(task+"/events").Get("items.#.kind")))
	assert.Empty(t, markerTraces(s))
}
