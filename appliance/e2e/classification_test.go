package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

func classifiedAs(level string) Object { return Object{"classification": level} }

func (c *company) classificationRows() []row {
	fileOf := func(task string) string {
		return c.author.Do(get, "/api/tasks/"+task+"/files", nil).Get("items.0.id").Str
	}
	for _, task := range c.hidden["/api/tasks/{id}"] {
		if file := fileOf(task); file != "" {
			c.hidden["/api/files/{id}"] = append(c.hidden["/api/files/{id}"], file)
		}
	}
	return []row{
		{route: "PUT /api/tasks/{id}/classification", may: workers, at: number(c.task), body: classifiedAs("internal")},
		{route: "PUT /api/files/{id}/classification", may: workers, at: fileOf(number(c.task)), body: classifiedAs("internal")},
		{route: "GET /api/governance/llm", may: auditors},
		{route: "PUT /api/governance/llm/{name}", may: admins, at: "default", body: Object{"max_classification": "restricted"}},
	}
}

func TestPromiseLevelsAreRaisedByWhoSteersLoweredByAdminsAndAudited(t *testing.T) {
	t.Parallel()
	s := Start(t)
	ana := s.Add("ana", "member", "finance")
	salaries := Attach("salaries.csv", "a")
	salaries["classification"] = "confidential"
	task := ana.Assign("clerk", Object{"body": "Look.", "files": []Object{Attach("note.txt", "b"), salaries}})
	ana.Await(task, "done")
	levels := func() []string {
		return append(Strings(s.Get(task+"/files").Get("items.#.classification")), s.Get(task).Get("classification").Str)
	}
	assert.Equal(t, []string{"confidential", "confidential", "confidential"}, levels())
	file := "/api/files/" + ana.Get(task+"/files").Get("items.1.id").Str + "/classification"

	ok(t, ana.Do(put, file, classifiedAs("restricted")))
	assert.Equal(t, []string{"restricted", "restricted", "restricted"}, levels())
	refused(t, 403, ana.Do(put, file, classifiedAs("confidential")))
	refused(t, 403, ana.Do(put, task+"/classification", classifiedAs("internal")))
	refused(t, 403, ana.Do(post, "/api/employees/clerk/tasks", Object{"body": "x", "classification": "public"}))
	refused(t, 400, s.Do(put, task+"/classification", classifiedAs("secret")))
	refused(t, 404, s.Do(put, "/api/files/999/classification", classifiedAs("public")))
	assert.Contains(t, s.Do(put, task+"/classification", classifiedAs("internal")).Body, "salaries.csv is restricted")

	ok(t, s.Do(put, file, classifiedAs("public")))
	assert.Equal(t, []string{"restricted", "public", "restricted"}, levels())
	ok(t, s.Do(put, task+"/classification", classifiedAs("internal")))
	s.Restart()
	assert.Equal(t, []string{"internal", "public", "internal"}, levels())
	ana.Continue(task, "One more.", salaries)
	assert.Equal(t, "confidential", ana.Await(task, "done").Get("classification").Str)

	log := s.Get("/api/audit?limit=200").Get(`items.#(action=="task.classified")#`)
	assert.Equal(t, []string{"internal", "public", "restricted", "restricted"}, Strings(log.Get("#.detail")))
	assert.Equal(t, []string{s.ID, s.ID, ana.ID, ana.ID}, Strings(log.Get("#.actor")))
}

func TestATaskStaysAtItsProjectsLevel(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Must(put, "/api/projects/merger", Object{"name": "Merger", "team": "finance", "classification": "confidential"})
	task := s.Assign("clerk", Object{"body": "Look.", "project": "merger"})
	assert.Contains(t, s.Do(put, task+"/classification", classifiedAs("internal")).Body, "project is confidential")
}

func TestPromiseAModelGetsNothingOnceATaskRisesAboveIt(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("salaries", `{}`), Say("Done."))
	s.Tool("salaries", "read", classifiedAs("confidential"))
	assert.Equal(t, "internal", s.Must(put, "/api/governance/llm/default", Object{"max_classification": "internal"}).Get("max_classification").Str)
	refused(t, 404, s.Do(put, "/api/governance/llm/none", Object{"max_classification": "internal"}))
	task := s.Assign("clerk", work)
	assert.Contains(t, s.Await(task, "failed").Get("error").Str, "confidential, which the model connection default may not receive")
	assert.Equal(t, []string{"confidential"}, s.Events(task, "result", "classification"))
	assert.Len(t, s.Model.Turns(), 1)

	hanging := hold()
	first := NewModel(t, hanging.then(Say("Never.")))
	s.Must(put, "/api/models/default", Object{"urls": []string{first.URL, s.Model.URL}})
	task = s.Assign("clerk", work)
	<-hanging.reached
	s.Must(put, task+"/classification", classifiedAs("restricted"))
	first.Down()
	assert.Contains(t, s.Await(task, "failed").Get("error").Str, "may not receive")
	assert.Len(t, s.Model.Turns(), 1, "the other server is not tried")
}

func TestPromiseWhatARaisedTaskLeftInTheHomeGoesBackToIt(t *testing.T) {
	d := atDesk(t)
	task := d.give([]Object{Attach("pay.csv", planted)}, Shell("touch -d 2020-01-01 pay.csv; mkdir ~/kept; cp -p pay.csv ~/kept/"))
	d.Await(task, "done")
	d.do(Shell("echo mine > ~/notes.txt"))
	assert.Contains(t, d.Results(d.Assign("clerk", Object{"classification": "public", "body": d.Plan(Shell("cat /home/employee/notes.txt"))}))[0], "No such file")

	d.Must(put, "/api/files/"+d.Get(task+"/files").Get("items.0.id").Str+"/classification", classifiedAs("restricted"))
	moved := task + "/workspace/file?path=home-1-pay.csv"
	Until(t, func() bool { return d.Do(get, moved, nil).Body == planted }, func() string { return d.Get(task + "/workspace").Body })
	assert.Equal(t, "mine", d.do(Shell("find ~ -type f -exec cat {} +"))[0])
}
