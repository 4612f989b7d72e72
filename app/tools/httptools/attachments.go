package httptools

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"deskhand/app/core/task"
	"deskhand/app/core/tool"
)

// fileFormat marks a parameter for which the model names one of the task's files. The body carries that file in base64.
const fileFormat = "task-file"

func fileParameters(schema []byte) []string {
	properties := gjson.GetBytes(schema, "properties").Map()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(properties)), func(name string) bool { return properties[name].Get("format").Str != fileFormat })
}

// attached lists the files that some arguments name, and the path of each in them.
func (c caller) attached(arguments json.RawMessage) (files []task.Attachment, paths []string) {
	for _, parameter := range c.files {
		if name := gjson.GetBytes(arguments, gjson.Escape(parameter)); name.Type == gjson.String {
			files, paths = append(files, task.Attachment{Name: name.Str}), append(paths, gjson.Escape(parameter))
		}
	}
	return files, paths
}

// withFiles puts the versions that the gate judged in place of their names.
func (c caller) withFiles(call tool.Call, body json.RawMessage) (json.RawMessage, error) {
	_, paths := c.attached(body)
	for i, path := range paths {
		data, err := c.Files.Read(call.Task.ID, call.Attachments[i].Name, call.Attachments[i].Version)
		if err == nil {
			body, err = sjson.SetBytes(body, path, base64.StdEncoding.EncodeToString(data))
		}
		if err != nil {
			return nil, err
		}
	}
	return body, nil
}
