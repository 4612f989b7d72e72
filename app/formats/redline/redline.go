// Package redline changes passages of a file and leaves the rest as it was saved.
// A DOCX gets tracked changes; text and HTML get the new words in place.
package redline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"deskhand/app/formats"
)

const (
	// maxText is the most bytes of text in a file, and maxPlaces the most places that one proposal changes.
	maxText   = 16 << 20
	maxPlaces = 1000
)

// These stand in a body's text for what is no character in the file.
const (
	// wall ends a cell, a section or the like. A passage may reach across one, but no change can take it away.
	wall = "\f"
	// partEnd ends a flow of text, such as a header. No passage reaches across it.
	partEnd = "\x00"
)

var errTooLong = fmt.Errorf("has more than %d MB of text; split it and attach the parts", maxText>>20)

// Change replaces one passage.
type Change struct {
	Before, After string
	// All replaces the passage wherever it stands. Otherwise it must stand in one place only.
	All bool
}

// Signature is who makes tracked changes, and when by their clock.
type Signature struct {
	Author string
	At     time.Time
}

// Span is words that a change keeps, removes or adds.
type Span struct {
	Kind string `json:"kind" enum:"kept,removed,added"`
	Text string `json:"text"`
}

// Passage is a change as it falls on the file, at its first place.
type Passage struct {
	// Lead and Trail are the words around it.
	Lead  string `json:"lead,omitempty"`
	Spans []Span `json:"spans"`
	Trail string `json:"trail,omitempty"`
	// Part is header, footer, footnotes or endnotes. It is empty for the body.
	Part   string `json:"part,omitempty"`
	Places int    `json:"places"`
}

// Result is a changed file.
type Result struct {
	Data     []byte
	Passages []Passage
	Tracked  bool
}

// Refusal is what is wrong with one change. Any other error is a phrase that follows the file's name.
type Refusal struct {
	Index  int
	Reason error
}

func (r *Refusal) Error() string { return r.Reason.Error() }

// edit puts insert in the place of a range of a body's text.
type edit struct {
	start, end int
	insert     string
	change     int
}

// body is the text of one format, and the way to change it.
type body interface {
	text() string
	// spell writes line ends as text does.
	spell(s string) string
	// partAt names the part that a position is in.
	partAt(position int) string
	// alike reports whether a range is all formatted in one way, so that the edits in it can be one.
	alike(start, end int) bool
	// apply makes edits that are in order and do not overlap.
	apply(edits []edit, by Signature) ([]byte, error)
}

func open(name string, data []byte) (body, error) {
	format, err := formats.Detect(name, data)
	switch {
	case err != nil:
		return nil, err
	case format == formats.DOCX:
		return openWord(data)
	case !slices.Contains([]formats.Format{formats.HTML, formats.Text, formats.Markdown, formats.CSV, formats.JSON, formats.XML}, format):
		return nil, fmt.Errorf("is in the %s format, whose passages cannot be changed; only DOCX, HTML and text files can", format)
	case len(data) > maxText:
		return nil, errTooLong
	case format == formats.HTML:
		return openPage(data)
	}
	p, err := openPlain(data)
	head, _, _ := strings.Cut(p.saved, "\n")
	p.listed = format == formats.JSON || format == formats.CSV && strings.Count(head, ",") > strings.Count(head, ";")+strings.Count(head, "\t")
	return p, err
}

// Apply makes all of the changes, or none. Each is found in the file as it was, so their order does not count.
func Apply(name string, data []byte, changes []Change, by Signature) (*Result, error) {
	b, err := open(name, data)
	if err != nil {
		return nil, err
	}
	result, f, places := &Result{}, newFinder(b), 0
	var edits []edit
	for i, change := range changes {
		passage, found, err := f.locate(change)
		if places += passage.Places; err == nil && places > maxPlaces {
			err = fmt.Errorf("the changes fall on more than %d places; make fewer at a time", maxPlaces)
		}
		if err != nil {
			return nil, &Refusal{i, err}
		}
		for _, e := range found {
			e.change = i
			edits = append(edits, e)
		}
		result.Passages = append(result.Passages, passage)
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	for i := 1; i < len(edits); i++ {
		if a, b := edits[i-1], edits[i]; b.start < a.end || b.start == a.start {
			return nil, &Refusal{max(a.change, b.change), errors.New("changes the same words as an earlier change; make one of the two")}
		}
	}
	_, result.Tracked = b.(*word)
	if result.Data, err = b.apply(edits, by); err != nil {
		return nil, err
	}
	return result, nil
}

// keepsWalls refuses an edit that would join what cannot be joined.
func keepsWalls(text string, e edit) error {
	if strings.Contains(text[e.start:e.end]+e.insert, wall) {
		return &Refusal{e.change, errors.New("would join table cells or blocks that must stay apart; give one change for each of them")}
	}
	return nil
}
