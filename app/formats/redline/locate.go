package redline

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff/lcs"
	"golang.org/x/text/unicode/norm"
)

// contextBytes is about how much is shown on each side of a passage.
const contextBytes = 80

var errNotFound = errors.New("its passage is not in the document; read the document again, and copy a shorter passage exactly")

type finder struct {
	body
	folded folded
}

func newFinder(b body) finder {
	f := finder{b, fold(b.text())}
	if p, is := b.(*plain); is {
		f.folded.listed = p.listed
	}
	return f
}

func unwritable(r rune) bool {
	return unicode.IsControl(r) && !strings.ContainsRune("\n\r\t", r) || r == 0xFFFE || r == 0xFFFF
}

// locate finds a change, as it was written or else without the marks that a reader of the file added.
func (f finder) locate(c Change) (Passage, []edit, error) {
	if strings.ContainsFunc(c.Before+c.After, unwritable) || !utf8.ValidString(c.Before+c.After) {
		return Passage{}, nil, errors.New("holds a control character")
	}
	c.Before, c.After = norm.NFC.String(c.Before), norm.NFC.String(c.After)
	if _, raw := f.body.(*plain); raw {
		return f.asWritten(c)
	}
	// A model marks its new words as bold.
	if !strings.Contains(c.Before, "**") {
		c.After = boldMark.ReplaceAllString(c.After, "$1")
	}
	passage, edits, err := f.asWritten(c)
	for _, unmark := range []func(Change) (Change, error){withoutMarks, withoutLabels} {
		if !errors.Is(err, errNotFound) {
			break
		}
		if c, err = unmark(c); err == nil {
			passage, edits, err = f.asWritten(c)
		}
	}
	return passage, edits, err
}

func (f finder) asWritten(c Change) (passage Passage, edits []edit, err error) {
	before, after := f.spell(c.Before), f.spell(c.After)
	quoted := fold(strings.TrimSpace(before))
	if strings.TrimSpace(quoted.text) == "" {
		return passage, nil, errors.New("quotes no passage; to add text, quote the words next to it and repeat them in the new text")
	}
	starts := f.folded.places(quoted.text, maxPlaces)
	switch passage.Places = len(starts); {
	case len(starts) == 0:
		return passage, nil, errNotFound
	case len(starts) > 1 && !c.All:
		return passage, nil, fmt.Errorf("its passage stands in %d places; quote more of the words around the one that is meant, or set all to change each", len(starts))
	}
	for i, at := range starts {
		start, end, found := f.editsAt(at, quoted, before, after)
		if len(found) == 0 {
			return passage, nil, errors.New("changes no word")
		}
		if edits = append(edits, found...); i == 0 {
			passage.show(f.text(), start, end, found)
			passage.Part = f.partAt(start)
		}
	}
	return passage, edits, nil
}

// editsAt gives the range that a passage covers at one place, and the fewest words to change there.
// The words that stay are not written again, so they keep their formatting and typography.
func (f finder) editsAt(at int, quoted folded, before, after string) (start, end int, edits []edit) {
	text, core := f.text(), strings.TrimSpace(before)
	lead, trail, _ := strings.Cut(before, core)
	start, end = int(f.folded.from[at]), int(f.folded.from[at+len(quoted.text)])
	// Blank space around a passage counts only where the file has just that.
	if !strings.HasSuffix(text[:start], lead) {
		lead, after = "", strings.TrimPrefix(after, lead)
	}
	if !strings.HasPrefix(text[end:], trail) {
		trail, after = "", strings.TrimSuffix(after, trail)
	}
	// An empty cell is the place between two walls, which only a passage that has every wall of the file can show.
	_, cells := f.body.(*word)
	cells = cells && text[start:end] == core
	place := func(offset int) int {
		switch offset -= len(lead); {
		case offset <= 0 || cells:
			return start + offset
		case offset >= len(core):
			return end + offset - len(core)
		}
		return int(f.folded.from[at+quoted.index(offset)])
	}
	old, next := words(lead+core+trail, cells), words(after, cells)
	offsets := make([]int, len(old)+1)
	for i, word := range old {
		offsets[i+1] = offsets[i] + len(word)
	}
	for _, d := range lcs.DiffLines(old, next) {
		e := edit{start: place(offsets[d.Start]), end: place(offsets[d.End]), insert: strings.Join(next[d.ReplStart:d.ReplEnd], "")}
		if last := len(edits) - 1; last >= 0 && f.joins(edits[last], e) {
			edits[last].end, edits[last].insert = e.end, edits[last].insert+text[edits[last].end:e.start]+e.insert
		} else {
			edits = append(edits, e)
		}
	}
	return start - len(lead), end + len(trail), slices.DeleteFunc(edits, func(e edit) bool { return text[e.start:e.end] == e.insert })
}

// joins makes one phrase of neighbouring words, which reads better than a change for each.
func (f finder) joins(a, b edit) bool {
	between := f.text()[a.end:b.start]
	return between == "" || between == " " && f.alike(a.start, b.end)
}

var shown = strings.NewReplacer(wall, "\n", lineBreak, "\n", "\r\n", "\n", "\r", "\n")

func (p *Passage) show(text string, start, end int, edits []edit) {
	add := func(kind, words string) {
		if words != "" {
			p.Spans = append(p.Spans, Span{kind, shown.Replace(words)})
		}
	}
	at := start
	for _, e := range edits {
		add("kept", text[at:e.start])
		add("removed", text[e.start:e.end])
		add("added", e.insert)
		at = e.end
	}
	add("kept", text[at:end])

	const ends = "\n\r" + wall + partEnd
	lead, trail := text[max(0, start-contextBytes):start], text[end:min(len(text), end+contextBytes)]
	if i := strings.LastIndexAny(lead, ends); i >= 0 {
		lead = lead[i+1:]
	} else if start > contextBytes {
		lead = "…" + lead[max(0, strings.IndexByte(lead, ' ')):]
	}
	if i := strings.IndexAny(trail, ends); i >= 0 {
		trail = trail[:i]
	} else if end+contextBytes < len(text) {
		trail = trail[:strings.LastIndexByte(trail, ' ')+1] + "…"
	}
	if !strings.HasSuffix(text[start:end], "\n") {
		p.Trail = shown.Replace(strings.ToValidUTF8(trail, ""))
	}
	p.Lead = shown.Replace(strings.ToValidUTF8(lead, ""))
}
