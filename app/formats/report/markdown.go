package report

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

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

var (
	escapedLine = regexp.MustCompile(`\\n(?:\\n|#|- |\[\[)`)
	wholeFence  = regexp.MustCompile("(?s)^\\s*```(?:markdown|md)\n(.*)```\\s*$")
	spacedName  = regexp.MustCompile(`(!\[[^\]\n]*\]\()([^()<>"\n]+ [^()<>"\n]+)\)`)
	strayStop   = regexp.MustCompile(`^\s*[.,;](?:\s|$)`) // of the sentence that a figure ended
)

// mend undoes small models' habits: line breaks escaped twice, a fence around it all, a bare file name with spaces.
func mend(markdown string) string {
	markdown = clean(strings.TrimPrefix(markdown, "\uFEFF"))
	if !strings.Contains(strings.TrimSpace(markdown), "\n") && escapedLine.MatchString(markdown) {
		markdown = strings.ReplaceAll(markdown, `\n`, "\n")
	}
	return spacedName.ReplaceAllString(wholeFence.ReplaceAllString(markdown, "$1"), "$1<$2>)")
}

func (b *builder) read(markdown string) {
	b.source = []byte(markdown)
	b.blocks(markdownParser.Parse(source.NewReader(b.source)), &paragraph{})
}

// blocks adds a node's children. Their paragraphs take after form.
func (b *builder) blocks(parent ast.Node, form *paragraph) {
	for node := parent.FirstChild(); node != nil && b.err == nil; node = node.NextSibling() {
		if b.nodes++; b.nodes > maxBlocks {
			b.err = fmt.Errorf("there are more than %d headings, paragraphs and items: bring data in with [[table: SELECT …]]", maxBlocks)
			return
		}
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
	var interrupted bool
	flush := func() {
		if stop := strayStop.FindString(pending.String()); interrupted {
			pending = pending.slice(len(stop), math.MaxInt)
		}
		p := *form
		if p.Text = pending.trim(" \t\n"); p.Code {
			p.Text = pending.trim("\n")
		}
		if pending = nil; strings.TrimSpace(p.Text.String()) != "" {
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
		interrupted = true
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
