package e2e

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

func TestAStartingRoleFillsInWhatIsLeftOut(t *testing.T) {
	t.Parallel()
	s := Start(t)
	groups := func(slug, on string) []string {
		return Strings(s.Get("/api/employees/" + slug + "/platform-tools").Get("groups.#(on==" + on + ")#.name"))
	}
	assert.Empty(t, groups("clerk", "false"), "with no role, every group is on")
	for _, language := range []string{"en", "pt-BR"} {
		s.Must(patch, "/api/members/"+s.ID, Object{"language": language})
		roles := s.Get("/api/hiring").Get("roles")
		require.Equal(t, []string{"analyst", "accounts_payable", "support", "researcher", "coder", "blank"}, Strings(roles.Get("#.role")))
		for _, role := range roles.Array()[:5] {
			hired := s.Must(post, "/api/employees", Object{"role": role.Get("role").Str, "team": "finance"})
			assert.Equal(t, role.Get("[name,description,instructions,starters]").Raw, hired.Get("[name,description,instructions,starters]").Raw)
			assert.Len(t, hired.Get("starters").Array(), 3)
			assert.ElementsMatch(t, Strings(role.Get("groups")), groups(hired.Get("slug").Str, "true"))
		}
	}
	assert.Equal(t, "Contas a pagar", s.Get("/api/employees/contas-a-pagar").Get("name").Str)

	own := s.Must(post, "/api/employees", Object{"role": "coder", "name": "Ops", "instructions": "Mine.", "team": "finance"})
	assert.Equal(t, `["ops","Mine.","coder"]`, own.Get("[slug,instructions,role]").Raw)
	assert.Equal(t, "ops", s.Must(patch, "/api/employees/ops", Object{"name": "Renamed"}).Get("slug").Str)
	for _, fixed := range []Object{{"role": "analyst"}, {"access": "private", "team": ""}} {
		refused(t, 400, s.Do(patch, "/api/employees/ops", fixed))
	}
	refused(t, 400, s.Do(post, "/api/employees", Object{"role": "blank"}))
	refused(t, 400, s.Do(post, "/api/employees", Object{"role": "wizard", "name": "Wizard"}))
}

func TestAnEmployeesStatusSaysWhy(t *testing.T) {
	t.Parallel()
	s := Start(t)
	awaitStatus(s.Client, clerk, "ready", "")
	s.Must(patch, clerk, Object{"paused": true})
	awaitStatus(s.Client, clerk, "paused", "paused")
	s.Must(patch, clerk, Object{"paused": false})
	s.Must(put, "/api/site", Object{"stopped": true})
	awaitStatus(s.Client, clerk, "suspended", "stop_all")
	s.Must(put, "/api/site", Object{"stopped": false})

	loading := hold()
	slow := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		loading.wait(r)
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	s.Must(put, "/api/models/default", Object{"urls": []string{slow.URL}})
	awaitStatus(s.Client, clerk, "starting", "model_starting")
	close(loading.release)
	awaitStatus(s.Client, clerk, "needs_attention", "model_down")
	s.Must(put, "/api/models/default", Object{"urls": []string{s.Model.URL}})
	awaitStatus(s.Client, clerk, "ready", "")
	s.Must(del, "/api/models/default", nil)
	awaitStatus(s.Client, clerk, "needs_attention", "no_model")
}

func TestAnEmployeeUsesOnlyItsSelectedSources(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("stock", `{}`, "prices", `{}`), Say("Done."))
	s.Must(post, "/api/teams", Object{"slug": "people"})
	s.Tool("stock", "read")
	s.Tool("prices", "read")
	s.Tool("salaries", "read", Object{"teams": []string{"people"}})
	assert.Equal(t, []string{"prices", "stock"}, Strings(s.Get(clerk).Get("connected")))
	assert.Equal(t, "other_teams", s.Get("/api/sources?team=finance").Get(`items.#(name=="salaries").unavailable`).Str)
	assert.NotContains(t, s.Add("member", "member", "finance").Get("/api/sources?team=people").Body, "salaries")
	refused(t, 400, s.Do(patch, clerk, Object{"sources": []string{"http:salaries"}}))

	assert.Equal(t, []string{"prices"}, Strings(s.Must(patch, clerk, Object{"sources": []string{"http:prices"}}).Get("connected")))
	task := s.Assign("clerk", work)
	s.Await(task, "done")
	assert.Equal(t, []string{"invalid", "ok"}, s.Events(task, "result", "outcome"))
	assert.Empty(t, s.Must(patch, clerk, Object{"sources": []string{}}).Get("connected").Array(), "taking the last one away does not open them all")
}
