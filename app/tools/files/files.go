// Package files lets an employee list, read and write its task's files, and people preview them.
package files

import (
	"context"
	"errors"
	"fmt"

	"deskhand/app/core/api"
	"deskhand/app/core/authority"
	"deskhand/app/core/file"
	"deskhand/app/core/tool"
)

const group = "files"

type readArguments struct {
	Name   string `json:"name"`
	Offset uint   `json:"offset,omitempty" jsonschema:"only to read on in a long file"`
	OCR    bool   `json:"ocr,omitempty" jsonschema:"only for a scan"`
}

type writeArguments struct {
	Name    string `json:"name"`
	Content string `json:"content"`
}

// Register adds list_files, read_file and write_file, and the routes of previews.
func Register(registry *tool.Registry, texts *Texts, a *api.API, tasks api.Tasks) error {
	previews{texts, tasks}.register(a)
	return errors.Join(
		tool.Add(registry, tool.Definition[struct{}]{
			Name: "list_files", Description: "List this task's files.", Group: group, Action: authority.Read, Schema: tool.NoArguments,
			Run: func(_ context.Context, call tool.Call, _ struct{}) (tool.Result, error) {
				listing, err := texts.list(call)
				return tool.Result{Text: listing}, err
			},
		}),
		tool.Add(registry, tool.Definition[readArguments]{
			Name: "read_file", Description: "Read any file of this task as text.", Group: group, Action: authority.Read,
			Opens: func(string) bool { return true }, Run: texts.read,
		}),
		tool.Add(registry, tool.Definition[writeArguments]{
			Name: "write_file", Description: "Save a text file in this task.", Group: group, Action: authority.Sandbox, Run: write,
		}),
	)
}

func (t *Texts) read(ctx context.Context, call tool.Call, arguments readArguments) (tool.Result, error) {
	f, err := t.Find(call, arguments.Name)
	if err != nil {
		return tool.Result{}, err
	}
	return t.Page(ctx, call, f, arguments.OCR, arguments.Offset)
}

// write leaves the saving to the gate, which commits the file with the result: a crash makes no second version.
func write(_ context.Context, _ tool.Call, arguments writeArguments) (tool.Result, error) {
	content := file.Content{Name: arguments.Name, Data: []byte(arguments.Content)}
	name, err := content.Check()
	return tool.Result{Text: fmt.Sprintf("Saved %s (%d bytes).", name, len(content.Data)), Files: []file.Content{content}}, err
}
