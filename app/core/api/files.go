package api

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"mime"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Upload is a file in a request.
type Upload struct {
	Name        string      `json:"name"`
	Content     string      `json:"content_base64"`
	ContentType string      `json:"content_type,omitempty" doc:"Accepted and not relied on: a file is read by its content"`
	Level       label.Level `json:"classification,omitempty" enum:"public,internal,confidential,restricted" doc:"The task rises to it. By default a file has its task's"`
}

// Download is a file's bytes. It is always an attachment, so nothing that a task holds can run as our origin.
type Download struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Policy      string `header:"Content-Security-Policy"`
	Body        []byte
}

// Attachment is the download of a file.
func Attachment(name string, data []byte, err error) (*Download, error) {
	return &Download{
		Type: "application/octet-stream", Policy: "sandbox; default-src 'none'", Body: data,
		Disposition: mime.FormatMediaType("attachment", map[string]string{"filename": name}),
	}, err
}

// ByFile is the input of a route about one version of a task's file.
type ByFile struct {
	ByID
	Named
	Version int `query:"version" minimum:"0" doc:"The newest by default"`
}

func (s Tasks) registerFiles(a *API) {
	Handle(a, Route{Pattern: "GET /api/tasks/{id}/files", Summary: "List the newest version of each of a task's files"},
		func(_ context.Context, m *people.Member, in *struct {
			ByID
			Names
		}) (*Body[Page[file.File]], error) {
			files, err := Reading(s, m, in.Key.ID, func() ([]file.File, error) { return s.filesOf(in.Key.ID) })
			return Answer(PageByName(files, &in.Names, func(f file.File) string { return f.Name }), err)
		})
	Handle(a, Route{Pattern: "GET /api/tasks/{id}/files/{name}", Summary: "Download a task's file"},
		func(_ context.Context, m *people.Member, in *ByFile) (*Download, error) {
			data, err := Reading(s, m, in.Key.ID, func() ([]byte, error) { return s.Files.Read(in.Key.ID, in.Name, in.Version) })
			return Attachment(in.Name, data, err)
		})
}

// filesOf gives a file with no level of its own the task's.
func (s Tasks) filesOf(id store.ID) ([]file.File, error) {
	t, err := s.Tasks.Get(id)
	if err != nil {
		return nil, err
	}
	files, err := s.Files.List(id)
	for i := range files {
		files[i].Level = cmp.Or(files[i].Level, t.Level)
	}
	return files, err
}

// Stage checks every upload before it stores any.
func (s Tasks) Stage(uploads []Upload) (*file.Staged, error) {
	contents := make([]file.Content, len(uploads))
	for i, upload := range uploads {
		content, err := upload.Decode()
		if err == nil && slices.ContainsFunc(contents[:i], func(other file.Content) bool { return other.Name == content.Name }) {
			err = fault.Invalid("name", "two files are named %s; rename one", content.Name)
		}
		if err != nil {
			return nil, fault.Within(fmt.Sprintf("files[%d]", i), err)
		}
		contents[i] = content
	}
	return s.Files.Stage(contents...)
}

// Decode gives the file under the name that it is stored by.
func (u Upload) Decode() (content file.Content, err error) {
	if content.Data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(u.Content, "=\r\n")); err != nil {
		return content, fault.Invalid("content_base64", "is not base64: %v", err)
	}
	content.Name, content.Level = u.Name, u.Level
	content.Name, err = content.Check()
	return content, err
}
