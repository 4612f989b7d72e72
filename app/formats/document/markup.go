package document

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/unicode/norm"

	"deskhand/app/formats"
	"deskhand/app/formats/text"
)

var xmlEncoding = regexp.MustCompile(`^\s*<\?xml[^>]*encoding\s*=\s*["']([^"']+)`)

// The converter always turns < and > into entities, so they pass through it as two noncharacters.
var (
	hideAngles = strings.NewReplacer("<", "\uFDD0", ">", "\uFDD1")
	showAngles = strings.NewReplacer("\uFDD0", "<", "\uFDD1", ">")
)

func decodeXML(data []byte) (string, error) {
	if declared := xmlEncoding.FindSubmatch(data); declared != nil {
		return decodeAs(string(declared[1]), data)
	}
	return text.Decode(data)
}

// decodeAs heeds a declared character set unless the bytes are UTF-8: editors save as that and leave the declaration.
func decodeAs(label string, data []byte) (string, error) {
	if encoding, name := charset.Lookup(label); encoding != nil && !strings.HasPrefix(name, "utf-") && !utf8.Valid(data) {
		if decoded, err := encoding.NewDecoder().Bytes(data); err == nil {
			data = decoded
		}
	}
	return text.Decode(data)
}

func readHTML(data []byte) (string, error) {
	if bytes.Count(data, []byte("<")) > maxTags {
		return "", errTooLong
	}
	_, label, _ := charset.DetermineEncoding(data, "")
	source, err := decodeAs(label, data)
	if err != nil {
		return "", err
	}
	page, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return "", formats.ErrDamaged
	}
	title := ""
	if found := dom.FindFirstNode(page, func(n *html.Node) bool { return isTag(n, "title") && isTag(n.Parent, "head") }); found != nil {
		title = oneLine(dom.CollectText(found))
	}
	convert := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled),
		converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false))))
	convert.Register.TagType("template", converter.TagTypeRemove, converter.PriorityStandard)
	convert.Register.TextTransformer(func(_ converter.Context, s string) string { return hideAngles.Replace(s) }, converter.PriorityEarly)
	convert.Register.Renderer(renderHTML, converter.PriorityEarly)
	markdown, err := convert.ConvertNode(page)
	if err != nil {
		return "", formats.ErrDamaged
	}
	body := showAngles.Replace(string(markdown))
	if !strings.Contains(body, title) {
		body = join(heading(1, title), body)
	}
	return norm.NFC.String(body), nil
}

func isTag(n *html.Node, name string) bool {
	return n != nil && n.Type == html.ElementNode && n.Data == name
}

// renderHTML writes styles, pictures and tables as the other formats have them.
func renderHTML(ctx converter.Context, w converter.Writer, n *html.Node) converter.RenderStatus {
	var out string
	switch dom.NodeName(n) {
	case "b", "strong", "i", "em":
		out = rendered(ctx, n)
	case "s", "del", "strike":
		out = struck(rendered(ctx, n))
	case "sup":
		out = raised(rendered(ctx, n))
	case "img":
		out = dom.GetAttributeOr(n, "alt", "")
	case "table":
		out = "\n\n" + htmlTable(ctx, n) + "\n\n"
	default:
		return converter.RenderTryNext
	}
	_, _ = w.WriteString(out)
	return converter.RenderSuccess
}

func rendered(ctx converter.Context, n *html.Node) string {
	var out bytes.Buffer
	ctx.RenderChildNodes(ctx, &out, n)
	return out.String()
}

// htmlTable stands in for the converter's own, which runs the cells together when one holds a list or a heading.
// A table around other tables only lays out the page, so each of its rows becomes ordinary text.
func htmlTable(ctx converter.Context, n *html.Node) string {
	var rows [][]string
	var blocks []string
	coveredUntil := map[int]int{}
	for section := range n.ChildNodes() {
		if isTag(section, "caption") {
			blocks = append(blocks, rendered(ctx, section))
			continue
		}
		clear(coveredUntil)
		for _, row := range dom.AllChildElements(section) {
			var cells []string
			for _, cell := range dom.AllChildElements(row) {
				for coveredUntil[len(cells)] > len(rows) {
					cells = append(cells, "")
				}
				first := len(cells)
				for range integer(dom.GetAttributeOr(cell, "colspan", ""), 1, maxSpan) {
					if first < maxSpan {
						coveredUntil[len(cells)] = len(rows) + integer(dom.GetAttributeOr(cell, "rowspan", ""), 1, maxTags)
					}
					cells = append(cells, "")
				}
				cells[first] = strings.TrimSpace(rendered(ctx, cell))
			}
			rows = append(rows, cells)
		}
	}
	if dom.ContainsNode(n, func(inner *html.Node) bool { return isTag(inner, "table") }) {
		for _, row := range rows {
			blocks = append(blocks, row...)
		}
		return join(blocks...)
	}
	for _, row := range rows {
		for i := range row {
			row[i] = oneLine(row[i])
		}
	}
	return join(append(blocks, tableText(rows))...)
}
