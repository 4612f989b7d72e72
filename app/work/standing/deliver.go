package standing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"deskhand/app/core/authority"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/folder"
	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

const deliveryGroup = "folders"

type saving struct {
	File   string `json:"file"`
	SaveAs string `json:"save_as,omitempty"`
}

var savingSchema = []byte(`{"type":"object","required":["file"],"properties":{` +
	`"file":{"type":"string","description":"One of the task's files"},"save_as":{"type":"string","description":"Another name for it"}}}`)

func (s saving) name() (string, error) {
	name, err := file.CleanName(cmp.Or(s.SaveAs, s.File))
	if err == nil && strings.HasPrefix(name, ".") {
		return "", fault.Invalid("save_as", "cannot begin with a dot")
	}
	return name, err
}

type builtTool struct {
	version string
	tool    *tool.Tool
}

// deliveryTools gives each folder a tool of its own, which rules can name and teams be kept to.
func (f *feature) deliveryTools() (tools []*tool.Tool) {
	for _, d := range f.folders.All() {
		if d.Use != forWriting {
			continue
		}
		known, _ := f.built.Load(d.ID)
		b, _ := known.(builtTool)
		if b.version != d.Version {
			t, err := tool.New(f.deliveryTo(d))
			if err != nil {
				slog.Error("a folder's tool is unusable", "folder", d.Name, "cause", err)
				continue
			}
			b = builtTool{d.Version, t}
			f.built.Store(d.ID, b)
		}
		tools = append(tools, b.tool)
	}
	return tools
}

func (f *feature) deliveryTo(d *Folder) tool.Definition[saving] {
	return tool.Definition[saving]{
		Name: "save_to_" + d.Name, Description: strings.TrimSpace("Put one of the task's files into the folder " + d.Name + ". " + d.Description),
		Group: deliveryGroup, Action: authority.WriteInternal, Teams: d.Teams, Schema: savingSchema,
		Describe: func(s saving) (task.Effect, error) {
			name, err := s.name()
			return task.Effect{Connection: d.host(), Target: filepath.Join(d.Path, name), Attachments: []task.Attachment{{Name: s.File}}}, err
		},
		Run: func(_ context.Context, call tool.Call, s saving) (tool.Result, error) {
			data, err := f.Files.Read(call.Task.ID, call.Attachments[0].Name, call.Attachments[0].Version)
			if err != nil {
				return tool.Result{}, err
			}
			err = f.inFolder(d, s, func(root *os.Root, name string) error { return folder.Put(root, name, call.Key, data) })
			if errors.Is(err, fs.ErrExist) {
				err = fault.Conflict("The folder already has a file of that name, which was left as it is. Choose another with save_as.")
			} else if errors.Is(err, folder.ErrNotPut) {
				err = fmt.Errorf("%w: %w", tool.ErrNotSent, err)
			}
			return tool.Result{Text: "Saved in the folder " + d.Name + "."}, err
		},
		// A file that is not there may have been imported and removed already, so then a person is asked.
		Reconcile: func(_ context.Context, call tool.Call, s saving) (happened bool, err error) {
			err = f.inFolder(d, s, func(root *os.Root, name string) error {
				data, err := folder.Recover(root, name, call.Key, file.MaxBytes)
				happened = err == nil && file.Sum(data) == call.Attachments[0].SHA256
				return err
			})
			return happened, err
		},
	}
}

func (f *feature) inFolder(d *Folder, s saving, use func(root *os.Root, name string) error) error {
	name, err := s.name()
	if err != nil {
		return err
	}
	root, err := f.Allowed.Open(d.Path)
	if err != nil {
		return fmt.Errorf("%w: it %w", folder.ErrNotPut, err)
	}
	defer root.Close() //nolint:errcheck // what was written has been synced
	return use(root, name)
}
