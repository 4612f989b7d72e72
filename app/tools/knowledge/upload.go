package knowledge

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
	"time"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/formats/document"
	"deskhand/app/formats/text"
	"deskhand/app/tools/knowledge/index"
)

// Upload is a text or a file for a source.
type Upload struct {
	Title    string         `json:"title,omitempty" maxLength:"1000" doc:"By default the file's name, or the text's first line"`
	Text     string         `json:"text,omitempty" doc:"Plain text or Markdown"`
	FileName string         `json:"file_name,omitempty" doc:"A file replaces the one of the same name"`
	Content  string         `json:"content_base64,omitempty"`
	Key      string         `json:"key,omitempty" maxLength:"1000" doc:"Your own name for the document, in place of the file's. It replaces the one with the same key"`
	Date     string         `json:"date,omitempty" format:"date" doc:"The day that it last changed. Today by default"`
	Readers  *label.Readers `json:"readers,omitempty" doc:"For a source whose permissions are inherited. By default those of what it replaces, or else the caller"`
}

// Uploaded names a document.
type Uploaded struct {
	ID       store.ID `json:"id"`
	Replaced bool     `json:"replaced"`
	Notes    string   `json:"notes,omitempty" doc:"What was not read, and what was read by OCR"`
}

func (l *Library) upload(ctx context.Context, m *people.Member, in *struct {
	api.Named
	Body Upload
}) (*api.Body[Uploaded], error) {
	u := in.Body
	s, err := l.managed(m, in.Name)
	if err != nil {
		return nil, err
	}
	if s.Kind != uploads {
		return nil, fault.Conflict("This source copies its documents from elsewhere. Add the document there.")
	}
	r := &record{source: s.ID, date: l.Now()}
	if u.Readers != nil {
		if r.readers, err = l.checkedReaders(s, *u.Readers); err != nil {
			return nil, err
		}
	}
	if u.Date != "" {
		if r.date, err = time.ParseInLocation(time.DateOnly, u.Date, l.Site.Only().Location()); err != nil || r.date.After(l.Now()) {
			return nil, fault.Invalid("date", "expected today or an earlier day, as YYYY-MM-DD")
		}
	}
	var passages []index.Passage
	var original []byte
	switch {
	case u.Text != "" && u.FileName+u.Content != "":
		err = fault.Invalid("text", "send either text or a file, not both")
	case u.FileName+u.Content != "":
		passages, original, err = l.readFile(ctx, u, r)
	default:
		passages, err = readText(u, r)
	}
	if err := cmp.Or(err, l.DB.Reserve.Room(len(u.Text)+2*len(original))); err != nil {
		return nil, err
	}
	if r.title = oneLine(cmp.Or(strings.TrimSpace(u.Title), r.title)); u.Key != "" {
		r.key = "key/" + u.Key
	}
	var old *record
	err = l.DB.Write(func(tx *store.Tx) (err error) {
		if old, err = recordByKey(tx, s.ID, r.key); err != nil {
			return err
		}
		if u.Readers == nil && old != nil {
			r.readers = old.readers
		} else if u.Readers == nil && s.Mode == inherited {
			r.readers.Members = []string{m.ID}
		}
		if err := l.put(tx, m.ID, old, r, passages); err != nil || original == nil {
			return err
		}
		return tx.Exec(`INSERT INTO knowledge_files VALUES (?, ?)`, r.id, original)
	})
	return api.Answer(Uploaded{ID: r.id, Replaced: old != nil, Notes: r.notes}, err)
}

func (l *Library) checkedReaders(s *Source, named label.Readers) (label.Readers, error) {
	readers, unknown := l.resolve(named)
	if s.Mode != inherited {
		return readers, fault.Invalid("readers", "would not limit who reads it; that takes a source whose acl_mode is inherited")
	}
	if len(unknown) > 0 {
		return readers, fault.Invalid("readers", "%.100q is not a member or a team", unknown[0])
	}
	return readers, nil
}

func (l *Library) readFile(ctx context.Context, u Upload, r *record) ([]index.Passage, []byte, error) {
	if len(u.Content) > maxBytes/3*4+maxBytes/20 { // with room for line breaks
		return nil, nil, fault.TooLarge("content_base64", "%s", tooLarge)
	}
	file, err := api.Upload{Name: u.FileName, Content: u.Content}.Decode()
	if refusal := fault.Public(err); refusal != nil && refusal.Field == "name" {
		return nil, nil, fault.Invalid("file_name", "%s", refusal.Message)
	} else if err != nil {
		return nil, nil, err
	}
	if len(file.Data) > maxBytes {
		return nil, nil, fault.TooLarge("content_base64", "%s", tooLarge)
	}
	passages, notes, err := l.split(ctx, file.Name, file.Data)
	if err != nil {
		return nil, nil, fault.Invalid("content_base64", "%s %v", file.Name, err)
	}
	r.key, r.title, r.location, r.notes, r.digest = "file/"+file.Name, titleOf(file.Name), file.Name, notes, digestOf(r.source, file.Data)
	return passages, file.Data, nil
}

// readText keys a text by all that it is, so that sending it twice stores it once, and another of the same title replaces nothing.
func readText(u Upload, r *record) ([]index.Passage, error) {
	if len(u.Text) > maxBytes {
		return nil, fault.TooLarge("text", "%s", tooLarge)
	}
	written, err := text.Decode([]byte(u.Text))
	if err != nil {
		return nil, fault.Invalid("text", "%v", err)
	}
	passages := index.Split(document.Document{Text: written})
	if len(passages) == 0 {
		return nil, fault.Invalid("text", "send title and text, or file_name and content_base64")
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(written), "\n")
	r.title, r.digest = strings.TrimSpace(text.Head(strings.TrimLeft(firstLine, "# "), longestTitle/3)), digestOf(r.source, []byte(written))
	identity, err := json.Marshal([]any{u.Title, r.digest, r.readers})
	r.key = "text/" + digestOf(r.source, identity)
	return passages, err
}
