package redline

import (
	"errors"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// tracker writes edits into a DOCX as tracked changes.
type tracker struct {
	*word
	by Signature
	// touched holds the text boxes that changed.
	touched []*etree.Element
}

var (
	headingStyle = regexp.MustCompile(`(?i)^(heading|title|t.?tulo)`)
	insertedText = regexp.MustCompile(`[\n\t]|[^\n\t]+`)
	revisionTags = strings.Fields("ins del moveFrom moveTo rPrChange pPrChange")

	errNoBreak = errors.New("would begin a paragraph inside a link, a field or a form's control; keep the new text on one line")
)

func (w *word) apply(edits []edit, by Signature) ([]byte, error) {
	t, limit := &tracker{word: w, by: by}, w.visible.Len()
	for i, e := range slices.Backward(edits) {
		if err := keepsWalls(w.text(), e); err != nil {
			return nil, err
		}
		floor := 0
		if i > 0 {
			floor = edits[i-1].end + 1
		}
		if tidy := w.byParagraphs(e); tidy.end <= limit && (tidy.start == e.start || tidy.start >= floor && tidy.start < limit) {
			e = tidy
		}
		if err := t.track(e); err != nil {
			return nil, &Refusal{e.change, err}
		}
		w.partOf(e.start).changed, limit = true, e.start
	}
	for _, box := range t.touched {
		if twin := w.twins[box]; twin != nil {
			twin.Child = nil
			for _, block := range box.ChildElements() {
				twin.AddChild(t.copyOf(block))
			}
		}
	}
	return w.save()
}

// reaching is the first piece that ends after a position.
func (w *word) reaching(position int) int {
	return sort.Search(len(w.pieces), func(i int) bool { return w.pieces[i].end > position })
}

func (w *word) alike(start, end int) bool {
	look := func(p *piece) string {
		var written strings.Builder
		if style := find(p.node.Parent(), "rPr"); style != nil {
			style.WriteTo(&written, &etree.WriteSettings{})
		}
		return written.String()
	}
	pieces := w.pieces[w.reaching(start) : w.reaching(end-1)+1]
	return !slices.ContainsFunc(pieces, func(p *piece) bool { return p.isMark() || p.link != pieces[0].link || look(p) != look(pieces[0]) })
}

// byParagraphs restates an edit as a person would make it: a paragraph goes with its mark, and a new one beside a heading is no heading.
func (w *word) byParagraphs(e edit) edit {
	text := w.text()
	isHeading := func(position int) bool {
		properties := find(enclosing(w.pieces[w.reaching(position)].node, "p"), "pPr")
		style := find(properties, "pStyle")
		return find(properties, "outlineLvl") != nil || style != nil && headingStyle.MatchString(style.SelectAttrValue("val", ""))
	}
	begins := e.start == 0 || strings.ContainsAny(text[e.start-1:e.start], "\n"+wall+partEnd)
	switch ends := text[e.end] == '\n'; {
	case e.insert == "" && begins && ends && text[e.end-1] != '\n':
		e.end++
	case e.start < e.end:
	case ends && strings.HasPrefix(e.insert, "\n") && isHeading(e.start) && !isHeading(e.start+1):
		e.start, e.end, e.insert = e.start+1, e.end+1, e.insert[1:]+"\n"
	case e.start > 0 && text[e.start-1] == '\n' && strings.HasSuffix(e.insert, "\n") && isHeading(e.start) && !isHeading(e.start-1):
		e.start, e.end, e.insert = e.start-1, e.end-1, "\n"+strings.TrimSuffix(e.insert, "\n")
	}
	return e
}

// enclosing is the nearest element of a name, from e outwards.
func enclosing(e *etree.Element, name string) *etree.Element {
	for e != nil && e.Tag != name {
		e = e.Parent()
	}
	return e
}

func (t *tracker) track(e edit) error {
	first, last := t.cut(e.start), t.cut(e.end)
	if box := enclosing(t.pieces[first].node, "txbxContent"); box != nil && !slices.Contains(t.touched, box) {
		t.touched = append(t.touched, box)
	}
	if e.insert != "" {
		if err := t.insert(t.placeOf(e, first, last), e.insert); err != nil {
			return err
		}
	}
	for _, p := range t.pieces[first:last] {
		t.remove(p.node)
	}
	for _, f := range t.fields {
		for i := 0; f.goesWith(e) && i < len(f.nodes); i++ {
			t.remove(f.nodes[i])
		}
	}
	return nil
}

// goesWith reports whether an edit takes a field away. Left in place, it would bring its old result back.
// A link or a form's field whose words are replaced stays.
func (f *field) goesWith(e edit) bool {
	if f.start == f.end || f.start < e.start || f.end > e.end {
		return false
	}
	kept := func(node *etree.Element) bool {
		return strings.Contains(node.Text(), "HYPERLINK") || find(node, "ffData") != nil
	}
	return e.insert == "" || f.end-f.start < e.end-e.start || !slices.ContainsFunc(f.nodes, kept)
}

// cut has a piece begin at a position, and returns its index.
func (t *tracker) cut(position int) int {
	i := t.reaching(position)
	if p := t.pieces[i]; p.start < position {
		whole, rest := p.node.Text(), etree.NewElement("w:t")
		write(p.node, whole[:position-p.start])
		write(rest, whole[position-p.start:])
		p.node.Parent().InsertChildAt(p.node.Index()+1, rest)
		t.pieces = slices.Insert(t.pieces, i+1, &piece{position, p.end, rest, p.link})
		p.end, i = position, i+1
	}
	return i
}

func write(node *etree.Element, text string) {
	node.SetText(text)
	node.CreateAttr("xml:space", "preserve")
}

// place is where new text goes, and the run properties that it takes.
type place struct {
	parent *etree.Element
	index  int
	style  *etree.Element
	// inField is set within a field's result.
	inField bool
}

// placeOf has new words look like those that they replace, or else follow. They join a link only inside it.
func (t *tracker) placeOf(e edit, first, last int) place {
	beside := func(node *etree.Element, after int) place {
		run := t.alone(node)
		return place{parent: run.Parent(), index: run.Index() + after, style: find(run, "rPr")}
	}
	if model := t.pieces[first]; first < last && !model.isMark() {
		replaced := t.pieces[first:last]
		if i := slices.IndexFunc(replaced, func(p *piece) bool { return p.link == nil }); i >= 0 && !replaced[i].isMark() {
			model, replaced = replaced[i], replaced[i:]
		}
		end := 0
		for end+1 < len(replaced) && !replaced[end+1].isMark() && replaced[end+1].link == model.link {
			end++
		}
		style, node, inField := find(t.alone(model.node), "rPr"), replaced[end].node, model.link != nil && model.link.Tag == "fldChar"
		if i := slices.IndexFunc(t.fields, func(f *field) bool { return f.nodes[0] == model.link && f.goesWith(e) }); i >= 0 {
			node, inField = t.fields[i].nodes[len(t.fields[i].nodes)-1], false
		}
		at := beside(node, 1)
		at.style, at.inField = style, inField
		return at
	}
	next := t.pieces[first]
	p := enclosing(next.node, "p")
	switch follows := first > 0 && t.pieces[first-1].end == e.start && !t.pieces[first-1].isMark(); {
	case follows && (t.pieces[first-1].link == nil || t.pieces[first-1].link == next.link):
		at := beside(t.pieces[first-1].node, 1)
		at.inField = t.pieces[first-1].link != nil
		return at
	case next.isMark():
		return place{parent: p, index: len(p.Child), style: find(p, "pPr", "rPr")}
	case next.link == nil:
		return beside(next.node, 0)
	}
	link := next.link
	if link.Tag == "fldChar" {
		link = t.alone(link)
	}
	return place{parent: link.Parent(), index: link.Index(), style: find(p, "pPr", "rPr")}
}

func (t *tracker) insert(at place, text string) error {
	// Somebody else's insertion is parted around ours.
	for at.parent.Tag == "ins" || at.parent.Tag == "moveTo" {
		at.parent, at.index = at.parent.Parent(), t.part(at.parent, at.index)
	}
	if strings.Contains(text, "\n") && (at.parent.Tag != "p" || at.inField) {
		return errNoBreak
	}
	var run *etree.Element
	for _, chunk := range insertedText.FindAllString(text, -1) {
		if chunk == "\n" {
			at.index, run = t.endParagraph(at.parent, at.index), nil
			continue
		}
		if run == nil {
			inserted := t.revision("ins")
			at.parent.InsertChildAt(at.index, inserted)
			if run, at.index = inserted.CreateElement("w:r"), at.index+1; at.style != nil {
				run.AddChild(unrevised(at.style))
			}
		}
		if chunk == "\t" {
			run.CreateElement("w:tab")
		} else {
			write(run.CreateElement("w:t"), chunk)
		}
	}
	return nil
}

// endParagraph moves what a paragraph has before an index to a new one, and returns where the rest now begins.
// The old mark stays at the end, so that rejecting the new one gives the paragraph back as it was.
func (t *tracker) endParagraph(p *etree.Element, index int) int {
	head, start := etree.NewElement(p.FullTag()), 0
	if properties := find(p, "pPr"); properties != nil {
		start = properties.Index() + 1
		head.AddChild(unrevised(properties))
	}
	for range index - start {
		head.AddChild(p.RemoveChildAt(start))
	}
	markOf(head).InsertChildAt(0, t.revision("ins"))
	p.Parent().InsertChildAt(p.Index(), head)
	return start
}

// markOf returns the properties of a paragraph's mark, which it makes if there are none.
func markOf(p *etree.Element) *etree.Element {
	if find(p, "pPr") == nil {
		p.InsertChildAt(0, etree.NewElement("w:pPr"))
	}
	properties := find(p, "pPr")
	if find(properties, "rPr") == nil {
		index := len(properties.Child)
		if later := find(properties, "pPrChange"); later != nil {
			index = later.Index()
		}
		properties.InsertChildAt(index, etree.NewElement("w:rPr"))
	}
	return find(properties, "rPr")
}

func (t *tracker) remove(node *etree.Element) {
	deleted := t.revision("del")
	if node.Tag == "p" {
		mark, index := markOf(node), 0
		if inserted := find(mark, "ins"); inserted != nil {
			index = inserted.Index() + 1
		}
		mark.InsertChildAt(index, deleted)
		return
	}
	run := t.alone(node)
	if renamed := map[string]string{"t": "delText", "instrText": "delInstrText"}[node.Tag]; renamed != "" {
		node.Tag = renamed
		node.CreateAttr("xml:space", "preserve")
	}
	run.Parent().InsertChildAt(run.Index(), deleted)
	deleted.AddChild(run)
}

// alone parts a run so that a child has one to itself, and returns that.
func (t *tracker) alone(node *etree.Element) *etree.Element {
	t.part(node.Parent(), node.Index()+1)
	t.part(node.Parent(), node.Index())
	return node.Parent()
}

// part makes two elements of one at a child's index, unless one would be empty. It returns the index between them in their parent.
func (t *tracker) part(e *etree.Element, index int) int {
	isContent := func(token etree.Token) bool {
		inner, is := token.(*etree.Element)
		return is && !isProperties(inner)
	}
	if !slices.ContainsFunc(e.Child[:index], isContent) {
		return e.Index()
	}
	if slices.ContainsFunc(e.Child[index:], isContent) {
		rest := etree.NewElement(e.FullTag())
		for _, a := range e.Attr {
			rest.CreateAttr(a.FullKey(), a.Value)
		}
		if t.renumber(rest); find(e, "rPr") != nil {
			rest.AddChild(t.copyOf(find(e, "rPr")))
		}
		for len(e.Child) > index {
			rest.AddChild(e.RemoveChildAt(index))
		}
		e.Parent().InsertChildAt(e.Index()+1, rest)
	}
	return e.Index() + 1
}

func (t *tracker) revision(kind string) *etree.Element {
	e := etree.NewElement("w:" + kind)
	e.CreateAttr("w:id", "")
	e.CreateAttr("w:author", t.by.Author)
	e.CreateAttr("w:date", t.by.At.Format("2006-01-02T15:04:05")+"Z") // Word writes the local time this way
	t.renumber(e)
	return e
}

// renumber gives every revision in an element an id of its own.
func (t *tracker) renumber(e *etree.Element) {
	if id := e.SelectAttr("id"); id != nil && slices.Contains(revisionTags, e.Tag) {
		t.lastID++
		id.Value = strconv.Itoa(t.lastID)
	}
	for inner := range e.ChildElementsSeq() {
		t.renumber(inner)
	}
}

func (t *tracker) copyOf(e *etree.Element) *etree.Element {
	copied := e.Copy()
	t.renumber(copied)
	return copied
}

// unrevised copies properties for something new, which has no history and ends no section.
func unrevised(properties *etree.Element) *etree.Element {
	copied := properties.Copy()
	for _, holder := range []*etree.Element{copied, find(copied, "rPr")} {
		for i := 0; holder != nil && i < len(holder.Child); i++ {
			if inner, is := holder.Child[i].(*etree.Element); is && (inner.Tag == "sectPr" || slices.Contains(revisionTags, inner.Tag)) {
				holder.RemoveChildAt(i)
				i--
			}
		}
	}
	return copied
}
