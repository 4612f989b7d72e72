package harness

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"sync"
)

// Use is one call of a tool.
type Use struct {
	Tool      string
	Arguments Object
}

// Shell is a call of run_command.
func Shell(command string) Use { return Use{"run_command", Object{"command": command}} }

// Python is a call of analyze_data.
func Python(code string) Use { return Use{"analyze_data", Object{"code": code}} }

// SQL is a call of query_data.
func SQL(query string) Use { return Use{"query_data", Object{"sql": query}} }

// Driver scripts a model so that each message brings its own calls, and tasks that run at once can differ.
type Driver struct {
	mu    sync.Mutex
	plans [][]Use
}

var planNumber = regexp.MustCompile(`^Plan (\d+)`)

// Drive gives a model over to a driver.
func Drive(model *Model) *Driver {
	d := &Driver{}
	model.Script(func(t *Turn) {
		var plan []Use
		for _, m := range t.Messages {
			if found := planNumber.FindStringSubmatch(m.Content); m.Role == "user" && found != nil {
				n, _ := strconv.Atoi(found[1]) // the pattern checked it
				d.mu.Lock()
				plan = d.plans[n]
				d.mu.Unlock()
			} else if m.Role == "assistant" && len(plan) > 0 {
				plan = plan[1:]
			}
		}
		if len(plan) == 0 {
			Say("Done.")(t)
			return
		}
		arguments, _ := json.Marshal(plan[0].Arguments) // tests send only what encodes
		Call(plan[0].Tool, string(arguments))(t)
	})
	return d
}

// Plan returns the message that has the model make these calls, one a turn.
func (d *Driver) Plan(uses ...Use) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.plans = append(d.plans, uses)
	return "Plan " + strconv.Itoa(len(d.plans)-1)
}

// Results waits until a task is done, and returns the text of each of its calls' results.
func (c *Client) Results(task string) []string {
	c.T.Helper()
	c.Await(task, "done")
	return c.Events(task, "result", "text")
}

// Continue writes to a task.
func (c *Client) Continue(task, text string, files ...Object) {
	c.T.Helper()
	c.Must(http.MethodPost, task+"/messages", Object{"text": text, "files": append([]Object{}, files...)})
}
