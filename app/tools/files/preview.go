package files

import (
	"context"
	"errors"
	"strings"

	"deskhand/app/core/api"
	"deskhand/app/core/file"
	"deskhand/app/core/people"
	"deskhand/app/formats"
	"deskhand/app/formats/document"
	"deskhand/app/formats/text"
)

const (
	previewBytes = 64 << 10
	previewPages = 20
)

// Preview is the start of a file's text.
type Preview struct {
	Text string `json:"text"`
	// Markdown is unset for a file that is text already, and is shown as it is.
	Markdown bool     `json:"markdown"`
	Cut      bool     `json:"cut" doc:"The file goes on"`
	Notes    []string `json:"notes" doc:"What was not read, and what was read by OCR"`
}

// Pages is the first pages of a file.
type Pages struct {
	Pages [][]byte `json:"pages" doc:"JPEG pictures. There are none for a format without pages, or for Office files without LibreOffice"`
	Cut   bool     `json:"cut" doc:"There are more pages"`
}

type previews struct {
	*Texts
	tasks api.Tasks
}

func (p previews) register(a *api.API) {
	route(p, a, api.Route{Pattern: "GET /api/tasks/{id}/files/{name}/preview", Summary: "Get the start of a task's file as text"}, p.text)
	route(p, a, api.Route{Pattern: "GET /api/tasks/{id}/files/{name}/pages", Summary: "Get pictures of the first pages of a task's file"}, p.pages)
}

// route checks access before the work, which is costly. A file that was found then is one that the member may read.
func route[T any](p previews, a *api.API, r api.Route, show func(context.Context, *file.File) (T, error)) {
	api.Handle(a, r, func(ctx context.Context, m *people.Member, in *api.ByFile) (*api.Body[T], error) {
		f, err := api.Reading(p.tasks, m, in.Key.ID, func() (*file.File, error) { return p.Files.Find(in.Key.ID, in.Name, in.Version) })
		if err != nil {
			return nil, err
		}
		return api.Answer(show(ctx, f))
	})
}

func (p previews) text(ctx context.Context, f *file.File) (Preview, error) {
	doc, err := p.document(ctx, f, false)
	preview := Preview{Text: text.Prefix(doc.Text, previewBytes), Cut: len(doc.Text) > previewBytes, Notes: doc.Notes}
	if lineEnd := strings.LastIndexByte(preview.Text, '\n'); preview.Cut && lineEnd > 0 {
		preview.Text = preview.Text[:lineEnd]
	}
	switch doc.Format {
	case formats.Text, formats.CSV, formats.JSON, formats.XML, formats.PDF, formats.Image:
	default:
		preview.Markdown = true
	}
	return preview, err
}

func (p previews) pages(ctx context.Context, f *file.File) (Pages, error) {
	data, err := p.Files.Bytes(f)
	if err != nil {
		return Pages{}, err
	}
	pages, err := p.Reader.Pages(ctx, f.Name, data, previewPages+1)
	if errors.Is(err, document.ErrNoPages) {
		err = nil
	}
	return Pages{Pages: pages[:min(len(pages), previewPages)], Cut: len(pages) > previewPages}, refusal(f, err)
}
