package report

import (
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
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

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
	if b.pictureBytes += len(content); b.pictureBytes > 4*maxPictureBytes {
		err = fmt.Errorf("the pictures come to more than %d MB", 4*maxPictureBytes>>20)
	}
	if err == nil {
		p, err = newPicture(content, oneLine(caption.String()))
	}
	if err != nil {
		b.err = cmp.Or(b.err, fmt.Errorf("the picture %q: %w", shorten(name, 80), err))
	}
	return p
}
