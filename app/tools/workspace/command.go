package workspace

import (
	"context"
	"regexp"
	"time"

	"deskhand/app/core/authority"
	"deskhand/app/core/tool"
)

type commandArguments struct {
	Command string `json:"command"`
}

const script = "/opt/command"

var cue = regexp.MustCompile(`(?i)\.(py|sh|zip|tar|gz)\b|\b(run|execut|command|shell|bash|script|program|code|test|folder|home|workspace|rod[ae]|comando|código|pasta)`)

func (d *Desks) registerCommand() error {
	return tool.Add(d.Registry, tool.Definition[commandArguments]{
		Name: "run_command", Group: "shell", Action: authority.Sandbox, Ready: d.Sandbox.Check, Cue: cue,
		Description: "Run a bash command in this task's folder, with no network. Files that it makes there are saved. ~ is kept between tasks.",
		Run: func(ctx context.Context, call tool.Call, arguments commandArguments) (tool.Result, error) {
			return d.Use(ctx, call, func(k *Desk) (tool.Result, error) { return k.run(ctx, arguments.Command) })
		},
	})
}

// run gives a command a sandbox of its own, so that nothing it starts outlives the call.
// The command is a file there, since the host's list of processes shows arguments to every user.
func (k *Desk) run(ctx context.Context, command string) (tool.Result, error) {
	if err := k.Once(); err != nil {
		return tool.Result{}, err
	}
	spec := k.spec
	spec.Files, spec.Command = map[string][]byte{script: []byte(command)}, []string{"sh", "-c", "exec bash --norc " + script + " 2>&1"}
	k.entered = time.Now()
	box, err := k.desks.Sandbox.Start(spec)
	if err != nil {
		return tool.Result{}, err
	}
	output, err := box.Collect(ctx, k.desks.Sandbox.Limits.Output)
	return k.Printed(string(output), err), nil
}
