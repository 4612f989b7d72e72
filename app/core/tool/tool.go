// Package tool defines what an employee can do. A tool describes its effect and causes it;
// whether it may is the gate's business, and only the gate holds the [Executor] that runs one.
package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"deskhand/app/core/authority"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/llm"
	"deskhand/app/core/task"
)

// Call is the setting of one use of a tool.
type Call struct {
	Task *task.Task
	// Instructors is everyone who has told the task what to do. A tool reads only what all of them may.
	Instructors []string
	// Key is the same each time that this call, with this effect, is tried.
	Key string
	// Room is how many bytes of result the model's window can take.
	Room int
	// Attachments are the versions of the task's files that were judged and shown. No other may be sent.
	Attachments []task.Attachment
	// Effect is what was judged and shown.
	Effect *task.Effect
	// Ref is the call's place in the journal, which a decision about it names.
	Ref task.Ref
	// Decided is the verdict that ended the call's wait, if one did.
	Decided *task.Entry
	Consult Consult
	// ConsultOn is Consult on the named model connection. While that is down, the error is [ErrNotSent].
	ConsultOn func(connection string) Consult
}

// Consult puts a question of the tool's own to the employee's model, on the terms of any turn: classification, masking,
// cost, budget and a place in the model's queue. With a schema, the answer is JSON of that shape.
// It is for a call that changes nothing, which returns any error but [llm.ErrOverflow] as it is. The task may then wait,
// and the tool runs again: a question that the call has already asked gets its answer from the journal.
type Consult func(ctx context.Context, messages []llm.Message, schema json.RawMessage) (string, error)

// Result is what a call produced.
type Result struct {
	Text string
	// Failed marks an answer that says that nothing was done.
	Failed bool
	Label  label.Label
	// Files are saved in the task together with the result.
	Files []file.Content
	// Citations are the numbered passages that Text shows.
	Citations []task.Citation
	// Question makes the task wait for a person, whose answer becomes the result.
	Question string
	// Keep runs in the transaction that records the result, after its entry, even if the task was stopped meanwhile.
	Keep func(*task.Edit) error
	// Wait takes the place of a result, for a call that changes nothing. It opens a decision or sets a waiting status.
	// When the task is queued again the tool runs again, with the same key and without being judged twice.
	Wait func(*task.Edit) error
}

// NoArguments is the schema of a tool that takes none. Some servers need the empty list of properties.
var NoArguments = json.RawMessage(`{"type":"object","properties":{}}`)

// ErrNotSent wraps an error after which the call is known not to have left. It is tried again later.
var ErrNotSent = errors.New("could not connect")

// Definition declares a tool whose arguments are an A.
//
// A refusal from package fault is the model's mistake: it is told, and nothing has happened.
// After any other error from a write's Run, the outcome is unknown.
type Definition[A any] struct {
	Name, Description, Group string
	Action                   authority.Action
	// Teams, when set, are the only teams whose employees and members may use the tool.
	Teams []string
	// Source is the id by which the system behind the tool is selected for an employee.
	Source string
	// Looks marks a sandbox tool that only shows what files hold. Any other makes a task of a chat.
	Looks bool
	// Local marks a changing tool whose whole change is made by [Result.Keep], which may also refuse it.
	// Its outcome is never unknown: a call that a crash cut short is made again.
	Local bool
	// KeepsMode marks a tool that only starts work in the task's own mode. It runs in pair and shadow mode too, unless it needs a person.
	KeepsMode bool
	// Ready says why the tool cannot work just now. It is then off for everyone.
	Ready func() error
	// Serves, when set, tells the employees that the tool has anything for. It is off for the others.
	Serves func(*employee.Employee) bool
	// For, when set, tells the tasks that the tool is for. No other is shown it or can call it.
	For func(*task.Task) bool
	// Opens is set on a tool that takes a file's name, and tells the files that it is a good first look at.
	Opens func(name string) bool
	// Answers is set on a tool that takes a query, and tells whether it has a good answer to a question.
	Answers func(ctx context.Context, call Call, question string) bool
	// Cue matches the requests, file names and roles that call for the tool. A model with no tool training strays
	// into whatever it is shown, so it is shown a tool that has a cue only when that matches.
	Cue *regexp.Regexp
	// Starts is as in [llm.Spec].
	Starts map[string]string
	// Schema is derived from A when it is nil.
	Schema json.RawMessage
	// Describe gives the effect without causing it. By default the effect is the arguments.
	Describe func(A) (task.Effect, error)
	// DescribeIn takes its place where the effect depends on the task. It is not called in a transaction.
	DescribeIn func(*task.Task, A) (task.Effect, error)
	Run        func(context.Context, Call, A) (Result, error)
	// Reconcile reports whether the call with this key is known to have happened.
	Reconcile func(context.Context, Call, A) (bool, error)
	// Confirmed takes the place of [Result.Keep] when a person says that a call whose answer was lost went through.
	Confirmed func(*task.Edit, Call) error
}

// Tool is a definition that is ready for the gate.
type Tool struct {
	llm.Spec
	Group     string
	Action    authority.Action
	Teams     []string
	Source    string
	Looks     bool
	Local     bool
	KeepsMode bool
	For       func(*task.Task) bool
	Opens     func(name string) bool
	Cue       *regexp.Regexp
	Answers   func(ctx context.Context, call Call, question string) bool
	Confirmed func(*task.Edit, Call) error

	ready     func() error
	serves    func(*employee.Employee) bool
	schema    *jsonschema.Resolved
	describe  func(*task.Task, []byte) (task.Effect, error)
	run       func(context.Context, Call, []byte) (Result, error)
	reconcile func(context.Context, Call, []byte) (bool, error)
}

// New checks a definition's schema and makes the tool.
func New[A any](d Definition[A]) (t *Tool, err error) {
	if d.Schema == nil {
		if d.Schema, err = derive[A](); err != nil {
			return nil, err
		}
	}
	t = &Tool{
		Spec: llm.Spec{Name: d.Name, Description: d.Description, Parameters: d.Schema, Starts: d.Starts}, For: d.For, Local: d.Local, KeepsMode: d.KeepsMode, Confirmed: d.Confirmed,
		Group: d.Group, Action: d.Action, Teams: d.Teams, Source: d.Source, Looks: d.Looks, Opens: d.Opens, Cue: d.Cue, Answers: d.Answers, ready: d.Ready, serves: d.Serves,
	}
	if t.schema, err = resolve(d.Schema); err != nil {
		return nil, fault.Invalid("parameters", "is not a usable JSON schema: %v", err)
	}
	t.describe = func(in *task.Task, raw []byte) (task.Effect, error) {
		arguments, err := decode[A](raw)
		if err == nil && d.DescribeIn != nil {
			return d.DescribeIn(in, arguments)
		}
		if err != nil || d.Describe == nil {
			return task.Effect{Content: raw}, err
		}
		return d.Describe(arguments)
	}
	t.run = withArguments(d.Run)
	if d.Reconcile != nil {
		t.reconcile = withArguments(d.Reconcile)
	}
	return t, nil
}

func withArguments[A, R any](fn func(context.Context, Call, A) (R, error)) func(context.Context, Call, []byte) (R, error) {
	return func(ctx context.Context, call Call, raw []byte) (result R, err error) {
		arguments, err := decode[A](raw)
		if err != nil {
			return result, err
		}
		return fn(ctx, call, arguments)
	}
}

func decode[A any](raw []byte) (arguments A, err error) {
	if err := json.Unmarshal(raw, &arguments); err != nil {
		return arguments, fault.Invalid("arguments", "%v", err)
	}
	return arguments, nil
}

func derive[A any]() (json.RawMessage, error) {
	schema, err := jsonschema.For[A](nil)
	if err != nil {
		return nil, err
	}
	return json.Marshal(schema)
}

// resolve has no loader, so a schema cannot refer to a file or a URL.
func resolve(raw []byte) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(raw, &schema); err != nil {
		return nil, err
	}
	if schema.Type != "object" {
		return nil, errors.New(`its type must be "object"`)
	}
	refuseUndeclared(&schema)
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = checkUsable(&schema)
	}
	return resolved, err
}

// OpenTo reports whether a team's employees may use the tool. A private employee has no team.
func (t *Tool) OpenTo(team string) bool { return len(t.Teams) == 0 || slices.Contains(t.Teams, team) }

// Problem says why the tool is off for everyone, or is nil.
func (t *Tool) Problem() error {
	if t.ready == nil {
		return nil
	}
	return t.ready()
}

// Describe checks arguments against the schema and gives their effect.
func (t *Tool) Describe(in *task.Task, arguments []byte) (task.Effect, error) {
	if err := t.validate(arguments); err != nil {
		return task.Effect{}, err
	}
	effect, err := t.describe(in, arguments)
	if effect.Action == "" {
		effect.Action = t.Action
	}
	return effect, err
}

// Executor is the power to run tools. There is one, and the gate has it.
type Executor interface {
	Run(ctx context.Context, t *Tool, call Call, arguments []byte) (Result, error)
	Reconcile(ctx context.Context, t *Tool, call Call, arguments []byte) (bool, error)
}

type executor struct{}

func (executor) Run(ctx context.Context, t *Tool, call Call, arguments []byte) (result Result, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the tool %s panicked: %v", t.Name, cause)
		}
	}()
	return t.run(ctx, call, arguments)
}

func (executor) Reconcile(ctx context.Context, t *Tool, call Call, arguments []byte) (bool, error) {
	if t.reconcile == nil {
		return false, nil
	}
	return t.reconcile(ctx, call, arguments)
}
