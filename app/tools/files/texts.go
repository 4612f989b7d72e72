package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/tool"
	"deskhand/app/formats/document"
	"deskhand/app/formats/identifier"
	"deskhand/app/formats/text"
)

const (
	// footerBytes is kept free for the line that says where to read on.
	footerBytes = 120
	// keptBytes of text stay in memory, so that reading on in a scan does not repeat its OCR.
	keptBytes = 16 << 20
)

// Texts reads tasks' files as text.
type Texts struct {
	Files  *file.Files
	Reader document.Reader

	mu     sync.Mutex
	recent []reading // the oldest first
}

// reading is known by its task too, so that how long one takes says nothing of another task's files.
type reading struct {
	key  string
	text string
}

// Find returns a task's file. If there is none, the error lists those there are.
func (t *Texts) Find(call tool.Call, name string) (*file.File, error) {
	f, err := t.Files.Find(call.Task.ID, name, 0)
	if errors.Is(err, file.ErrNoSuchFile) {
		listing, err := t.list(call)
		return nil, cmp.Or(err, fault.Invalid("name", "there is no file named %q.\n%s", name, listing))
	}
	return f, err
}

func (t *Texts) list(call tool.Call) (string, error) {
	files, err := t.Files.List(call.Task.ID)
	var lines strings.Builder
	for _, f := range files {
		fmt.Fprintf(&lines, "%s (%d bytes, version %d)\n", f.Name, f.Size, f.Version)
	}
	return cmp.Or(lines.String(), "This task has no files."), err
}

func (t *Texts) document(ctx context.Context, f *file.File, ocr bool) (document.Document, error) {
	data, err := t.Files.Bytes(f)
	if err != nil {
		return document.Document{}, err
	}
	doc, err := t.Reader.Read(ctx, f.Name, data, document.Options{ForceOCR: ocr})
	return doc, refusal(f, err)
}

// refusal makes a reader's error a sentence about the file.
func refusal(f *file.File, err error) error {
	if err == nil {
		return nil
	}
	return fault.Invalid(f.Name, "%v", err)
}

// whole is a file's text, below the notes on how it was read.
func (t *Texts) whole(ctx context.Context, call tool.Call, f *file.File, ocr bool) (string, error) {
	key := fmt.Sprint(call.Task.ID, f.SHA256, path.Ext(f.Name), ocr)
	t.mu.Lock()
	if i := slices.IndexFunc(t.recent, func(r reading) bool { return r.key == key }); i >= 0 {
		defer t.mu.Unlock()
		return t.recent[i].text, nil
	}
	t.mu.Unlock()
	doc, err := t.document(ctx, f, ocr)
	if err != nil {
		return "", err
	}
	if len(doc.Notes) > 0 {
		doc.Text = "[" + strings.Join(doc.Notes, " ") + "]\n" + doc.Text
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.recent = append(t.recent, reading{key, doc.Text})
	for i, kept := len(t.recent)-1, 0; i >= 0; i-- {
		if kept += max(len(t.recent[i].text), keptBytes/64); kept > keptBytes {
			t.recent = slices.Delete(t.recent, 0, i+1)
			break
		}
	}
	return doc.Text, nil
}

// Page is as much of a file's text from an offset as the model has room for.
func (t *Texts) Page(ctx context.Context, call tool.Call, f *file.File, ocr bool, offset uint) (tool.Result, error) {
	whole, err := t.whole(ctx, call, f, ocr)
	if err != nil {
		return tool.Result{}, err
	}
	if offset > uint(len(whole)) {
		return tool.Result{}, fault.Invalid("offset", "the text has only %d bytes", len(whole))
	}
	start := len(text.Head(whole, int(offset)))
	head := identifier.HeadingAbove(whole[:start], whole[start:])
	if len(head) > call.Room/2 {
		head = ""
	}
	page := text.Head(whole[start:], call.Room-footerBytes-len(head))
	if start+len(page) == len(whole) {
		return tool.Result{Text: cmp.Or(head+page, "[The file has no text.]")}, nil
	}
	if lineEnd := strings.LastIndexByte(page, '\n'); lineEnd > len(page)/2 {
		page = page[:lineEnd+1]
	}
	how := ""
	if ocr {
		how = " and ocr true"
	}
	return tool.Result{Text: fmt.Sprintf("%s\n[The text has %d bytes. To read on, call read_file with offset %d%s.]", head+page, len(whole), start+len(page), how)}, nil
}
