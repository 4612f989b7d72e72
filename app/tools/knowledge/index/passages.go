package index

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/formats"
	documents "deskhand/app/formats/document"
	"deskhand/app/formats/identifier"
	texts "deskhand/app/formats/text"
)

// Passage is a piece of a document that can be found and cited by itself.
type Passage struct {
	// Heading is the headings that it stands under, from the outermost, joined by " › ".
	Heading string
	// Page counts from 1. It is 0 in a document with no pages.
	Page int
	Text string
}

const (
	// MaxPassage is the most bytes of a passage's text, so that several fit a small model's context.
	MaxPassage = 2000
	// A longer line is text, whatever it starts with.
	maxHeading = 300
)

var (
	headingLine = regexp.MustCompile(`^(#{1,6})[ \t\x{A0}]+(\S.*?)(?: +#+)?\s*$`)
	tableHead   = regexp.MustCompile(`(?m)^\|.*\n\|[ :|-]*-[ :|-]*\r?\n`)
)

// Split cuts a document into passages, in order. None crosses a heading or a page, and the rest of a table repeats its head.
func Split(doc documents.Document) []Passage {
	if doc.Format == formats.CSV {
		header, _, _ := strings.Cut(trim(doc.Text), "\n")
		return appendPieces(nil, Passage{}, doc.Text, header+"\n")
	}
	if len(doc.Pages) == 0 {
		return sections(doc.Text, 0)
	}
	var passages []Passage
	for i, page := range doc.Pages {
		if doc.Format == formats.PDF || doc.Format == formats.Image {
			// Their text is not Markdown: "# of days" is no heading.
			passages = appendPieces(passages, Passage{Page: i + 1}, page, "")
		} else {
			passages = append(passages, sections(page, i+1)...)
		}
	}
	return passages
}

func sections(text string, page int) []Passage {
	var (
		passages          []Passage
		path              [6]string
		level, start, end int
		fence             string
	)
	// finish ends a section before a heading of the next level.
	finish := func(next int) {
		body := text[start:end]
		if strings.TrimSpace(body) == "" && level >= next {
			// No passage will stand under this heading.
			body = path[level-1]
		}
		heading := strings.Join(strings.FieldsFunc(strings.Join(path[:level], "\n"), func(r rune) bool { return r == '\n' }), " › ")
		passages = appendPieces(passages, Passage{Heading: heading, Page: page}, body, "")
	}
	for line := range strings.Lines(text) {
		switch {
		case fence != "":
			if strings.HasPrefix(line, fence) {
				fence = ""
			}
		case strings.HasPrefix(line, "~~~"), strings.HasPrefix(line, "```") && strings.Count(line, "```") == 1:
			fence = line[:3]
		case line[0] == '#' && len(line) <= maxHeading:
			if found := headingLine.FindStringSubmatch(line); found != nil {
				finish(len(found[1]))
				level, start = len(found[1]), end+len(line)
				clear(path[level-1:])
				path[level-1] = found[2]
			}
		}
		end += len(line)
	}
	finish(1)
	return passages
}

// appendPieces cuts a section into pieces of about one size, so that none is a stub. header is that of a text which is all rows.
func appendPieces(passages []Passage, place Passage, text, header string) []Passage {
	head := ""
	for text = trim(text); text != ""; {
		room, end := MaxPassage-len(head), len(text)
		if end > room {
			limit := min(room, len(text)/(len(text)/room+1)+room/8)
			if end = strings.LastIndexByte(text[:limit], '\n') + 1; header == "" || end < limit/2 {
				end = cut(text, limit)
			}
		}
		piece := head + trim(text[:end])
		passages = append(passages, Passage{Heading: place.Heading, Page: place.Page, Text: piece})
		text, head = trim(text[end:]), ""
		if strings.HasPrefix(text, "|") && !strings.HasPrefix(text, tableAtStart(text)) {
			if heads := tableHead.FindAllString(piece+"\n", -1); len(heads) > 0 && len(heads[len(heads)-1]) < MaxPassage/2 {
				head = heads[len(heads)-1]
			}
		} else if above := cmp.Or(identifier.HeadingAbove(piece+"\n", text), header); len(above) < MaxPassage/2 {
			head = above
		}
	}
	return passages
}

// tableAtStart returns the first head of a table within a passage's reach, or else what no text starts with.
func tableAtStart(text string) string {
	if head := tableHead.FindString(text[:min(len(text), MaxPassage)]); head != "" {
		return head
	}
	return "\n"
}

// trim keeps the first line's indent, which aligns it with the next ones.
func trim(text string) string {
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	blank := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	if line := strings.LastIndexByte(text[:blank], '\n') + 1; blank-line > 1 && blank-line < MaxPassage/8 {
		return text[line:]
	}
	return text[blank:]
}

// breaks are the places to cut at, best first.
var breaks = [][]string{{"\n\n", "\r\n\r\n"}, {"|\n", ".\n", ".\r\n"}, {". ", "? ", "! ", "。", "？", "！"}, {"\n"}, {"; ", "，", "、"}, {" ", "\t"}}

// cut returns the best place in the second half of the first limit bytes.
func cut(text string, limit int) int {
	for _, marks := range breaks {
		end := 0
		for _, mark := range marks {
			if at := strings.LastIndex(text[limit/2:limit], mark); at >= 0 {
				end = max(end, limit/2+at+len(mark))
			}
		}
		if end > 0 && marks[0] == " " {
			return len(texts.Head(text, end)) // not inside a card's number, whose halves would go unmasked
		} else if end > 0 {
			return end
		}
	}
	for end := limit; end > limit/2; end-- {
		if utf8.RuneStart(text[end]) && norm.NFC.PropertiesString(text[end:]).BoundaryBefore() {
			return end
		}
	}
	for end := limit; end > limit-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return end
		}
	}
	return limit
}
