package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const maxListDepth = 6

// The parser knows no HTML and no link definitions, which would swallow text. A rule under a line is
// a rule, as models mean it, and not that line's underline.
var markdownParser = parser.NewParser(
	parser.WithBlockParsers(inOrder(parser.NewThematicBreakParser(), parser.NewSetextHeadingParser(), parser.NewListParser(),
		parser.NewListItemParser(), parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
		parser.NewBlockquoteParser(), parser.NewParagraphParser())...),
	parser.WithInlineParsers(inOrder(parser.NewCodeSpanParser(), parser.NewLinkParser(), parser.NewAutoLinkParser(),
		timesSign{}, parser.NewEmphasisParser())...),
	parser.WithParagraphTransformers(inOrder(extension.NewTableParagraphTransformer())...),
	parser.WithASTTransformers(inOrder(extension.NewTableASTTransformer())...),
)

func inOrder(parsers ...any) (list []util.PrioritizedValue) {
	for i, p := range parsers {
		list = append(list, util.Prioritized(p, i))
	}
	return list
}

// timesSign keeps the asterisks of 2*3*4, price*(1+tax) and 2**8 from being read as emphasis.
type timesSign struct{}

var (
	product   = regexp.MustCompile(`^(?:[\p{Latin}\d)%\x{FDD1}](\*)[\p{Latin}\d(\x{FDD0}]|\d(\*\*)\d)`)
	lineBreak = regexp.MustCompile(`(?i)<br ?/?>`)
)

func (timesSign) Trigger() []byte { return []byte{'*'} }

func (timesSign) Parse(_ ast.Node, reader source.Reader, _ parser.Context) ast.Node {
	line, at := reader.PeekLine()
	found := product.FindStringSubmatch(string(reader.PrecendingCharacter()) + string(line[:min(len(line), 6)]))
	if found == nil {
		return nil
	}
	n := len(found[1] + found[2])
	reader.Advance(n)
	return ast.NewTextSegment(at.WithStop(at.Start + n))
}

func (b *builder) read(markdown string) {
	b.source = []byte(markdown)
	b.blocks(markdownParser.Parse(source.NewReader(b.source)), &paragraph{})
}

// blocks adds a node's children. Their paragraphs take after form.
func (b *builder) blocks(parent ast.Node, form *paragraph) {
	for node := parent.FirstChild(); node != nil && b.err == nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			b.Sections = append(b.Sections, &section{Level: node.Level})
			heading, figures := b.phrase(node)
			b.last().Heading = heading
			b.add(figures...)
		case *ast.ThematicBreak:
			b.Sections = append(b.Sections, &section{})
		case *ast.Blockquote:
			quoted := *form
			quoted.Quote = true
			b.blocks(node, &quoted)
		case *ast.List:
			b.list(node, *form)
		case *gfm.Table:
			b.table(node)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			code := node.Lines().Value(b.source)
			if fence, ok := node.(*ast.FencedCodeBlock); ok && fence.Info != nil && mark.Match(fence.Info.Value(b.source)) {
				code = slices.Concat(fence.Info.Value(b.source), []byte("\n"), code)
			}
			b.paragraphs(b.resolve(string(code), span{Code: true}), &paragraph{Code: true})
		default:
			b.paragraphs(b.inline(node, span{}), form)
		}
	}
}

func (b *builder) list(list *ast.List, form paragraph) {
	form.Depth, form.List, form.Number = min(form.Depth+1, maxListDepth), 0, list.Start
	if list.IsOrdered() {
		b.lists++
		form.List = b.lists
	}
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		form.Item = true
		if !item.HasChildren() && list.IsOrdered() { // "2027." alone on a line
			b.add(block{Paragraph: &paragraph{Text: plain(fmt.Sprintf("%d%c", form.Number, list.Marker))}})
		}
		b.blocks(item, &form)
		form.Number++
	}
}

// piece is a span, or a figure that interrupts the text.
type piece struct {
	span
	figure *block
}

func (b *builder) paragraphs(pieces []piece, form *paragraph) {
	var pending text
	flush := func() {
		p := *form
		if p.Text = pending.trim(" \t\n"); p.Code {
			p.Text = pending.trim("\n")
		}
		// The full stop after a directive is no paragraph.
		if pending = nil; strings.Trim(p.Text.String(), ".,; \t\n") != "" {
			b.add(block{Paragraph: &p})
			form.Item = false
		}
	}
	for _, p := range pieces {
		if p.figure == nil {
			pending = append(pending, p.span)
			continue
		}
		flush()
		b.add(*p.figure)
	}
	flush()
}

// phrase reads a heading or a cell, which can hold no figures, and gives those apart.
func (b *builder) phrase(node ast.Node) (t text, figures []block) {
	for _, p := range b.inline(node, span{}) {
		if p.figure != nil {
			figures = append(figures, *p.figure)
		} else {
			t = append(t, p.span)
		}
	}
	return t.trim(" \t\n"), figures
}

func (b *builder) table(node *gfm.Table) {
	var rows [][]text
	var after []block
	for row := node.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []text
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			t, figures := b.phrase(cell)
			cells, after = append(cells, t), append(after, figures...)
		}
		if lines := row.LastChild().Lines(); lines.Len() > 0 {
			if rest, _, _ := bytes.Cut(b.source[lines.At(0).Stop:], []byte("\n")); len(bytes.Trim(rest, "| \t")) > 0 {
				b.err = cmp.Or(b.err, fmt.Errorf(`the table row %q has more cells than the header: write \| for a bar inside a cell`, cells[0]))
			}
		}
		rows = append(rows, cells)
	}
	g := typedGrid(rows[0], rows[1:], b.Locale)
	for i, alignment := range node.Alignments {
		g.Right[i] = g.Right[i] || alignment == gfm.AlignRight
	}
	b.add(block{Grid: g})
	b.add(after...)
}

func (b *builder) inline(parent ast.Node, form span) (pieces []piece) {
	var run []byte // neighbouring text nodes, which may share an entity or a <br>
	flush := func() { pieces, run = append(pieces, b.resolve(string(run), form)...), nil }
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if t, ok := node.(*ast.Text); ok {
			if run = append(run, t.Value(b.source)...); t.SoftLineBreak() || t.HardLineBreak() {
				run = append(run, '\n')
			}
			continue
		}
		flush()
		inner, after := form, ""
		switch node := node.(type) {
		case *ast.Emphasis:
			inner.Italic, inner.Bold = form.Italic || node.Level == 1, form.Bold || node.Level == 2
		case *ast.CodeSpan:
			inner.Code = true
		case *ast.Link:
			if inner.Link = safeLink(unescape(string(node.Destination))); inner.Link == "" {
				after = " (" + string(node.Destination) + ")"
			}
		case *ast.AutoLink:
			if after = string(node.Label(b.source)); node.AutoLinkType == ast.AutoLinkEmail {
				inner.Link = safeLink("mailto:" + after)
			} else if inner.Link = safeLink(after); inner.Link == "" {
				after = "<" + after + ">"
			}
		case *ast.Image:
			pieces = append(pieces, piece{figure: &block{Picture: b.picture(node)}})
			continue
		}
		pieces = append(append(pieces, b.inline(node, inner)...), b.resolve(after, inner)...)
	}
	flush()
	return pieces
}

// resolve answers the directives in a run of text. Their answers are never parsed.
func (b *builder) resolve(s string, form span) (pieces []piece) {
	marks := mark.FindAllStringSubmatch(s, -1)
	for i, between := range mark.Split(s, -1) {
		if form.Text = between; !form.Code {
			form.Text = unescape(lineBreak.ReplaceAllString(between, "\n"))
		}
		if pieces = append(pieces, piece{span: form}); i == len(marks) || b.err != nil {
			break
		}
		n, _ := strconv.Atoi(marks[i][1])
		answer, d := piece{span: form}, b.directives[n]
		if d.name == "value" {
			answer.Value, answer.Code = true, false
			answer.Text, b.err = b.value(d.sql)
		} else {
			answer.figure = new(block)
			*answer.figure, b.err = b.figure(d)
		}
		if pieces = append(pieces, answer); b.err != nil {
			b.err = d.failed(b.err)
		}
	}
	return pieces
}

func unescape(s string) string {
	return clean(string(util.UnescapePunctuations(util.ResolveEntityNames(util.ResolveNumericReferences([]byte(s))))))
}

// safeLink is the address, if it is one that a reader may follow.
func safeLink(address string) string {
	u, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"http", "https", "mailto"}, u.Scheme) || u.Host+u.Opaque == "" ||
		strings.ContainsFunc(address, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return ""
	}
	return string(util.URLEscape([]byte(u.String()), false))
}

func (b *builder) picture(node *ast.Image) (p *picture) {
	name := unescape(string(node.Destination))
	if decoded, err := url.PathUnescape(name); err == nil {
		name = decoded
	}
	caption, _ := b.phrase(node)
	var content []byte
	err := errors.New("only the task's own files can be shown: remove it, or use [[chart: SELECT …]]")
	if b.err == nil && b.request.Picture != nil && !strings.Contains(name, "://") {
		content, err = b.request.Picture(name)
	}
	if err == nil {
		p, err = newPicture(content, oneLine(caption.String()))
	}
	if err != nil {
		b.err = cmp.Or(b.err, fmt.Errorf("the picture %q: %w", shorten(name, 80), err))
	}
	return p
}
