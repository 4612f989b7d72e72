// Package files lets an employee list, read and write its task's files.
package files

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"deskhand/app/core/authority"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/tool"
	"deskhand/app/formats/text"
)

const (
	group = "files"
	// footerBytes is kept free for the line that says where to read on.
	footerBytes = 120
)

type readArguments struct {
	Name   string `json:"name"`
	Offset uint   `json:"offset,omitempty" jsonschema:"only to read on in a long file"`
}

type writeArguments struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

type tools struct{ files *file.Files }

// Register adds list_files, read_file and write_file.
func Register(registry *tool.Registry, files *file.Files) error {
	t := tools{files}
	return errors.Join(
		tool.Add(registry, tool.Definition[struct{}]{
			Name: "list_files", Description: "List this task's files.", Group: group, Action: authority.Read, Run: t.list,
			Schema: []byte(`{"type":"object","properties":{}}`),
		}),
		tool.Add(registry, tool.Definition[readArguments]{
			Name: "read_file", Description: "Read a text file of this task.", Group: group, Action: authority.Read, Run: t.read,
		}),
		tool.Add(registry, tool.Definition[writeArguments]{
			Name: "write_file", Description: "Save a text file in this task.", Group: group, Action: authority.Sandbox, Run: write,
		}),
	)
}

func (t tools) list(_ context.Context, call tool.Call, _ struct{}) (tool.Result, error) {
	files, err := t.files.List(call.Task.ID)
	if len(files) == 0 {
		return tool.Result{Text: "This task has no files."}, err
	}
	var lines strings.Builder
	for _, f := range files {
		fmt.Fprintf(&lines, "%s (%d bytes, version %d)\n", f.Name, f.Size, f.Version)
	}
	return tool.Result{Text: lines.String()}, nil
}

func (t tools) read(ctx context.Context, call tool.Call, arguments readArguments) (tool.Result, error) {
	data, err := t.files.Read(call.Task.ID, arguments.Name, 0)
	if errors.Is(err, file.ErrNoSuchFile) {
		listing, err := t.list(ctx, call, struct{}{})
		return tool.Result{Text: fmt.Sprintf("There is no file named %q.\n%s", arguments.Name, listing.Text), Failed: true}, err
	}
	if err != nil {
		return tool.Result{}, err
	}
	whole, err := text.Decode(data)
	if err != nil {
		return tool.Result{}, fault.Invalid(arguments.Name, "%v", err)
	}
	if arguments.Offset > uint(len(whole)) {
		return tool.Result{}, fault.Invalid("offset", "the file has only %d bytes", len(whole))
	}
	start := len(text.Prefix(whole, int(arguments.Offset)))
	page := text.Prefix(whole[start:], call.Room-footerBytes)
	if start+len(page) < len(whole) {
		if lineEnd := strings.LastIndexByte(page, '\n'); lineEnd > len(page)/2 {
			page = page[:lineEnd+1]
		}
		page += fmt.Sprintf("\n[The file has %d bytes. To read on, call read_file with offset %d.]", len(whole), start+len(page))
	}
	if whole == "" {
		page = "[The file is empty.]"
	}
	return tool.Result{Text: page}, nil
}

// write leaves the saving to the gate, which commits the file with the result: a crash makes no second version.
func write(_ context.Context, _ tool.Call, arguments writeArguments) (tool.Result, error) {
	content := file.Content{Name: arguments.Name, Data: []byte(arguments.Content)}
	name, err := content.Check()
	return tool.Result{Text: fmt.Sprintf("Saved %s (%d bytes).", name, len(content.Data)), Files: []file.Content{content}}, err
}
