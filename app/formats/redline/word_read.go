package redline

import (
	"slices"
	"strings"

	"github.com/beevik/etree"
)

// lineBreak stands for a new line within a paragraph.
const lineBreak = "\v"

// piece is a range of the text, and the element that it comes from: a run's child or, for the mark that ends it, a paragraph.
type piece struct {
	start, end int
	node       *etree.Element
	// link is the hyperlink or the field that it is in.
	link *etree.Element
}

func (p *piece) isMark() bool { return p.node.Tag == "p" }

// field is a value that Word works out, such as a clause's number. Its result is text like any.
type field struct {
	start, end int
	// nodes are its marks and its instruction.
	nodes    []*etree.Element
	inResult bool
}

// flow reads one story, such as the body or a text box.
type flow struct {
	*word
	open  []*field
	boxes []*etree.Element
}

var (
	characters = map[string]string{"tab": "\t", "ptab": "\t", "br": lineBreak, "cr": lineBreak, "noBreakHyphen": "-"}
	// Word shows a line end inside a run as a space.
	runSpaces = strings.NewReplacer("\n", " ", "\r", " ")
	// between are the tags that may stand between two paragraphs that can be joined.
	between = strings.Fields("bookmarkStart bookmarkEnd commentRangeStart commentRangeEnd proofErr permStart permEnd")
)

func find(e *etree.Element, names ...string) *etree.Element {
	for i := 0; e != nil && i < len(names); i++ {
		e = e.SelectElement(names[i])
	}
	return e
}

func isOn(e *etree.Element) bool {
	return e != nil && !slices.Contains([]string{"0", "false", "off"}, e.SelectAttrValue("val", ""))
}

// unseen reports what holds no text that can be changed.
func unseen(e *etree.Element) bool {
	switch e.Tag {
	case "del", "moveFrom", "oMath", "oMathPara":
		return true
	case "r":
		return isOn(find(e, "rPr", "vanish"))
	case "tr":
		return find(e, "trPr", "del") != nil
	case "sdt":
		return isOn(find(e, "sdtPr", "showingPlcHdr"))
	}
	return isProperties(e)
}

func isProperties(e *etree.Element) bool { return strings.HasSuffix(e.Tag, "Pr") }

func (w *word) readFlow(root *etree.Element) {
	f := &flow{word: w}
	f.blocks(root)
	w.visible.WriteString(partEnd)
	for _, box := range f.boxes {
		w.readFlow(box)
	}
}

func (f *flow) blocks(parent *etree.Element) {
	for e := range parent.ChildElementsSeq() {
		switch {
		case unseen(e):
		case e.Tag == "p":
			f.inline(e, nil)
			f.endParagraph(e)
		default:
			f.blocks(e)
		}
	}
}

func (f *flow) endParagraph(p *etree.Element) {
	next := p.NextSibling()
	for next != nil && slices.Contains(between, next.Tag) {
		next = next.NextSibling()
	}
	switch {
	case next == nil || next.Tag != "p" || find(p, "pPr", "sectPr") != nil:
		f.add(wall, p, nil)
	case find(p, "pPr", "rPr", "del") == nil && find(p, "pPr", "rPr", "moveFrom") == nil:
		f.add("\n", p, nil)
	}
}

func (f *flow) add(text string, node, link *etree.Element) {
	if text == "" {
		return
	}
	start := f.visible.Len()
	f.visible.WriteString(text)
	f.pieces = append(f.pieces, &piece{start, f.visible.Len(), node, link})
}

func (f *flow) inline(parent, link *etree.Element) {
	for e := range parent.ChildElementsSeq() {
		switch {
		case unseen(e):
		case e.Tag == "r":
			f.run(e, link)
		case e.Tag == "hyperlink" || e.Tag == "fldSimple":
			f.inline(e, e)
		default:
			f.inline(e, link)
		}
	}
}

func (f *flow) run(run, link *etree.Element) {
	for e := range run.ChildElementsSeq() {
		within := link
		if len(f.open) > 0 {
			within = f.open[len(f.open)-1].nodes[0]
		}
		switch {
		case e.Tag == "fldChar" || e.Tag == "instrText":
			f.field(e)
		case slices.ContainsFunc(f.open, func(open *field) bool { return !open.inResult }):
		case e.Tag == "t":
			f.add(runSpaces.Replace(e.Text()), e, within)
		case e.Tag == "br" && e.SelectAttrValue("type", "textWrapping") != "textWrapping": // a page break stays
		case characters[e.Tag] != "":
			f.add(characters[e.Tag], e, within)
		case e.Tag != "rPr":
			f.findBoxes(e)
		}
	}
}

func (f *flow) field(e *etree.Element) {
	mark := e.SelectAttrValue("fldCharType", "")
	if mark == "begin" {
		f.open = append(f.open, &field{start: f.visible.Len()})
	}
	if len(f.open) == 0 {
		return
	}
	open := f.open[len(f.open)-1]
	open.nodes, open.inResult = append(open.nodes, e), open.inResult || mark == "separate"
	if mark == "end" {
		open.end = f.visible.Len()
		f.open, f.fields = f.open[:len(f.open)-1], append(f.fields, open)
	}
}

func boxesIn(e *etree.Element) (boxes []*etree.Element) {
	if e == nil {
		return nil
	} else if e.Tag == "txbxContent" {
		return []*etree.Element{e}
	}
	for inner := range e.ChildElementsSeq() {
		boxes = append(boxes, boxesIn(inner)...)
	}
	return boxes
}

func (f *flow) findBoxes(e *etree.Element) {
	if e.Tag != "AlternateContent" {
		f.boxes = append(f.boxes, boxesIn(e)...)
		return
	}
	boxes, copies := boxesIn(find(e, "Choice")), boxesIn(find(e, "Fallback"))
	for i := 0; i < len(boxes) && len(boxes) == len(copies); i++ {
		f.twins[boxes[i]] = copies[i]
	}
	f.boxes = append(f.boxes, boxes...)
}
