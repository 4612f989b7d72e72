package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// maxSpan is the most columns that a table has in Word.
const maxSpan = 63

// story reads one flow of a DOCX, such as the body or a header, with tracked changes accepted.
type story struct {
	part
	*wordFile
	// joined is the text of paragraphs whose end was deleted, which runs on into the next.
	joined string
	// floating holds the text boxes and charts of the paragraph being read, which follow it.
	floating []string
	fields   []field
	inCell   bool
}

// wordFile is what the stories of a file share.
type wordFile struct {
	styles map[string]*etree.Element
	lists  lists
	// cited holds the ids of the footnotes, endnotes and comments that the text refers to, in order.
	cited map[string][]string
}

var citations = []struct{ kind, prefix string }{{"footnote", ""}, {"endnote", "e"}, {"comment", "c"}}

func readDOCX(main part) {
	file := &wordFile{styles: byAttribute(main.linked("styles").Element, "style", "styleId"), cited: map[string][]string{}}
	file.lists = newLists(main.linked("numbering").Element, file.styles)
	read := func(p part, e *etree.Element) string { return (&story{part: p, wordFile: file}).text(e) }
	margins := func(kind string) (texts []string) {
		for _, reference := range descendants(main.Element, kind) {
			margin := main.office.open(main.target(reference, "id"))
			if text := read(margin, margin.Element); !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
		return texts
	}
	blocks := append(margins("headerReference"), read(main, main.Element))
	for _, citation := range citations {
		notes := main.linked(citation.kind + "s")
		byID := byAttribute(notes.Element, citation.kind, "id")
		for i, id := range file.cited[citation.kind] {
			text := read(notes, byID[id])
			if citation.kind == "comment" {
				text = comment(attribute(byID[id], "author"), text)
			}
			blocks = append(blocks, citationMark(citation.prefix, i+1)+": "+text)
			delete(byID, id)
		}
	}
	main.office.doc.add(append(blocks, margins("footerReference")...)...)
}

// value returns the w:val at a path.
func value(e *etree.Element, names ...string) string { return attribute(child(e, names...), "val") }

// isOn reads a property that is on unless it says otherwise.
func isOn(e *etree.Element) bool { return e != nil && isTrue(cmp.Or(value(e), "on")) }

// isGone reports text that is deleted, moved away, or the prompt of a control that nobody filled in.
func isGone(e *etree.Element) bool {
	return e.Tag == "del" || e.Tag == "moveFrom" || e.Tag == "sdt" && isOn(child(e, "sdtPr", "showingPlcHdr"))
}

func (s *story) text(e *etree.Element) string {
	text := join(join(s.blocks(e)...), s.joined)
	s.joined = ""
	return text
}

func (s *story) blocks(parent *etree.Element) (blocks []string) {
	for _, e := range content(parent) {
		switch {
		case isGone(e) || !s.office.spend(0):
		case e.Tag == "p":
			blocks = append(blocks, s.paragraph(e))
			blocks, s.floating = append(blocks, s.floating...), nil
		case e.Tag == "tbl":
			blocks = append(blocks, s.table(e))
		case e.Tag == "altChunk":
			s.office.embedded = append(s.office.embedded, s.target(e, "id"))
		default:
			blocks = append(blocks, s.blocks(e)...)
		}
	}
	return blocks
}

func (s *story) paragraph(e *etree.Element) string {
	s.joined += s.inline(e)
	if slices.ContainsFunc(content(child(e, "pPr", "rPr")), isGone) {
		return ""
	}
	text := strings.TrimSpace(strings.ReplaceAll(s.joined, "~~~~", ""))
	s.joined = ""
	styles := s.inherited(e)
	level := integer(property(styles, "pPr", "numPr", "ilvl"), 0, listLevels-1)
	label := s.lists.next(property(styles, "pPr", "numPr", "numId"), level)
	switch rank := headingLevel(styles); {
	case text == "" && label == "-":
		return ""
	case rank > 0 && !s.inCell:
		return heading(rank, label+" "+text)
	case label != "":
		return listItem(level, label, text)
	}
	return text
}

// inherited returns a paragraph and then the styles that it takes its properties from.
func (s *story) inherited(paragraph *etree.Element) []*etree.Element {
	const longestChain = 20
	chain := []*etree.Element{paragraph}
	for style := s.styles[value(paragraph, "pPr", "pStyle")]; style != nil && len(chain) < longestChain; style = s.styles[value(style, "basedOn")] {
		chain = append(chain, style)
	}
	return chain
}

func property(chain []*etree.Element, names ...string) string {
	for _, e := range chain {
		if found := value(e, names...); found != "" {
			return found
		}
	}
	return ""
}

// headingLevel goes by outline level, or by the names of the built-in styles, which are English in every language.
func headingLevel(chain []*etree.Element) int {
	const bodyText = 9
	if outline := property(chain, "pPr", "outlineLvl"); outline != "" {
		return (integer(outline, 0, bodyText) + 1) % (bodyText + 1)
	}
	name := strings.ToLower(property(chain, "name"))
	if name == "title" {
		return 1
	}
	return integer(strings.TrimPrefix(name, "heading "), 0, bodyText)
}

// table gives a merged cell's text once, and leaves empty the other places that it covers.
func (s *story) table(e *etree.Element) string {
	nested := s.inCell
	var rows [][]string
	s.inCell = nested || len(descendants(e, "tc")) > 1
	for _, row := range descendants(e, "tr") {
		if child(row, "trPr", "del") != nil {
			continue
		}
		cells := make([]string, integer(value(row, "trPr", "gridBefore"), 0, maxSpan))
		for _, cell := range descendants(row, "tc") {
			style, text := child(cell, "tcPr"), ""
			merge := cmp.Or(child(style, "vMerge"), child(style, "hMerge"))
			if (merge == nil || value(merge) == "restart") && child(style, "cellDel") == nil && !isGone(cell.Parent().Parent()) {
				text = s.text(cell)
			}
			if s.inCell {
				text = strings.ReplaceAll(text, "\n\n", "\n")
			}
			cells = append(append(cells, text), make([]string, integer(value(style, "gridSpan"), 1, maxSpan)-1)...)
		}
		rows = append(rows, cells)
	}
	if s.inCell = nested; nested {
		return flatTable(rows, "; ")
	}
	return tableText(rows)
}
