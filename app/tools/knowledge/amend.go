package knowledge

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/tool"
)

// What a change to a document goes through, under the knowledge base's rules.

const keptPrefix = "knowledge/"

// ErrChanged refuses to replace a document that is no longer the one that was read.
var ErrChanged = fault.Conflict("The document changed after the proposal, so nothing was applied.")

// Held is a document that a task may read, whole.
type Held struct {
	Title, Link string
	Source      *Source
	// Key is the document's at its source's origin.
	Key string
	// Name and Data are its file, if it was uploaded. A text that came with no file is given as Markdown.
	Name string
	Data []byte
	// Version changes with its content.
	Version string
	// Label is what a task takes on by reading it, and Kept what names those who may change it.
	Label label.Label
	Kept  string

	record *record
}

// Uploaded reports whether the document is kept here, and not copied from elsewhere.
func (h *Held) Uploaded() bool { return h.Source.Kind == uploads }

// Hold gives a document to a task that could find it by searching.
func (l *Library) Hold(call tool.Call, id store.ID) (*Held, error) {
	r, err := recordByID(l.DB, id)
	if r == nil {
		return nil, cmp.Or(err, fault.NotFound("document"))
	}
	search, sources, _ := l.scopeOf(call, "")
	s, whole := l.sources.ByID(r.source), &passage{}
	whole.readers, whole.date = r.readers, r.date
	if !slices.ContainsFunc(sources, func(open *Source) bool { return open.ID == r.source }) || !l.admits(search, s, whole) {
		return nil, fault.NotFound("document")
	}
	h := &Held{
		Title: r.title, Link: linkTo(r.id, r.link), Source: s, Key: r.key, Name: r.location, Version: r.digest,
		Label: hit{passage: whole, from: s}.label(), Kept: keptPrefix + s.ID, record: r,
	}
	switch {
	case !h.Uploaded():
	case r.location != "":
		h.Data, err = l.original(id)
	default:
		var parts []Part
		parts, err = l.parts(id, 0, math.MaxInt32)
		h.Name, h.Data = "text.md", asMarkdown(parts)
	}
	return h, err
}

// asMarkdown writes passages under their headings.
func asMarkdown(parts []Part) []byte {
	var blocks, above []string
	for _, part := range parts {
		headings := strings.FieldsFunc(strings.ReplaceAll(part.Heading, " › ", "\n"), func(r rune) bool { return r == '\n' })
		same := 0
		for same < min(len(headings), len(above)) && headings[same] == above[same] {
			same++
		}
		for i := same; i < len(headings); i++ {
			blocks = append(blocks, strings.Repeat("#", min(i+1, 6))+" "+headings[i])
		}
		if above = headings; same == len(headings) || part.Text != headings[len(headings)-1] { // else it only stands for its heading
			blocks = append(blocks, part.Text)
		}
	}
	return []byte(strings.Join(blocks, "\n\n") + "\n")
}

// Reads reports whether a member may read the document.
func (l *Library) Reads(m *people.Member, h *Held) bool {
	return l.reads(m, h.Source, &h.record.readers)
}

// Keepers lists the members who look after the source that a [Held] document's Kept names.
func (l *Library) Keepers(kept string) (ids []string) {
	s := l.sources.ByID(strings.TrimPrefix(kept, keptPrefix))
	for _, m := range l.Access.Directory.Members.All() {
		if l.manages(m, s) {
			ids = append(ids, m.ID)
		}
	}
	return ids
}

// Amend reads an uploaded document's new content, and returns the write that stores it unless the document has changed.
func (l *Library) Amend(ctx context.Context, h *Held, actor string, data []byte) (func(*store.Tx) error, error) {
	if len(data) > maxBytes {
		return nil, fault.Conflict("The changed document %s.", tooLarge)
	}
	passages, notes, err := l.split(ctx, h.Name, data)
	if err != nil {
		return nil, fault.Conflict("The changed document %v", err)
	}
	return func(tx *store.Tx) error {
		old, err := recordByID(tx, h.record.id)
		if old == nil || old.digest != h.Version {
			return cmp.Or(err, ErrChanged)
		}
		r := *old
		if r.digest, r.notes, r.date = digestOf(r.source, data), notes, l.Now(); strings.HasPrefix(r.key, "text/") {
			r.key = "text/" + digestOf(r.salt, data) // or else sending the old text again would undo this
		}
		if err := l.put(tx, actor, old, &r, passages); err != nil || r.location == "" {
			return err
		}
		return tx.Exec(`INSERT INTO knowledge_files VALUES (?, ?)`, r.id, data)
	}, l.DB.Reserve.Room(2 * len(data))
}
