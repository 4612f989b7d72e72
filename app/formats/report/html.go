package report

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	dashboardTemplate = sync.OnceValue(func() *template.Template {
		return template.Must(template.ParseFS(templates, "templates/dashboard.html", "templates/dashboard.css"))
	})
	// These would end the script's element, or hide its end. They can only be in its strings.
	scriptBreakers = regexp.MustCompile(`(?i)<(/script|!--)`)
)

// dashboard is what the page's template sees.
type dashboard struct {
	*document
	Script template.JS
	Hash   string
}

// settings is what the script reads first.
type settings struct {
	Words   words    `json:"words"`
	Numbers string   `json:"numbers"`
	Colours []string `json:"colours"`
}

// card is one of a section's parts: key figures, prose, or a figure.
type card struct {
	block
	Figures []keyFigure
	Prose   []*outline
}

type keyFigure struct{ Label, Value string }

// outline is a paragraph or a list. The children of a list are its items, and theirs are what they hold.
type outline struct {
	Paragraph *paragraph
	First     *paragraph // of a list
	Children  []*outline
}

func writeDashboard(d *document) ([]byte, error) {
	if len(d.request.Script) == 0 {
		return nil, errors.New("this build has no dashboard script: use another kind")
	}
	script := scriptBreakers.ReplaceAll(d.request.Script, []byte(`\x3C$1`))
	hash := sha256.Sum256(script)
	var out bytes.Buffer
	err := dashboardTemplate().Execute(&out, dashboard{d, template.JS(script), base64.StdEncoding.EncodeToString(hash[:])}) //nolint:gosec // our own build
	return out.Bytes(), err
}

// Settings are for the script.
func (d dashboard) Settings() settings {
	s := settings{Words: d.Locale.Words, Numbers: d.Locale.numbersAs}
	for _, c := range d.Style.Series {
		s.Colours = append(s.Colours, "#"+c.String())
	}
	return s
}

// Grid has a chart's numbers, for readers who cannot see it.
func (d dashboard) Grid(c *chart) *grid { return newGrid(c.Data, d.Locale) }

// Address holds the picture itself.
func (p *picture) Address() template.URL {
	return template.URL(fmt.Sprintf("data:image/%s;base64,%s", p.Format, base64.StdEncoding.EncodeToString(p.Bytes))) //nolint:gosec // a checked PNG or JPEG
}

// Cards groups a section's paragraphs.
func (s *section) Cards() (cards []*card) {
	last := &card{}
	for _, b := range s.Blocks {
		figures := keyFigures(b.Paragraph)
		if b.Paragraph == nil || figures != nil && last.Figures == nil || figures == nil && last.Prose == nil {
			last = &card{block: b}
			cards = append(cards, last)
		}
		if last.Figures = append(last.Figures, figures...); figures == nil && b.Paragraph != nil {
			last.Prose = nest(last.Prose, b.Paragraph, b.Paragraph.Depth)
		}
	}
	return cards
}

// nest adds a paragraph that lies depth lists down.
func nest(siblings []*outline, p *paragraph, depth int) []*outline {
	if depth == 0 {
		return append(siblings, &outline{Paragraph: p})
	}
	opens := depth == 1 && p.Item
	if n := len(siblings); n == 0 || siblings[n-1].First == nil || opens && siblings[n-1].First.List != p.List {
		siblings = append(siblings, &outline{First: p})
	}
	list := siblings[len(siblings)-1]
	if opens || list.Children == nil {
		list.Children = append(list.Children, &outline{})
	}
	item := list.Children[len(list.Children)-1]
	item.Children = nest(item.Children, p, depth-1)
	return siblings
}

var labelled = regexp.MustCompile(`^([^:]{1,48}):\s+(.{1,24}?)\.?$`)

// keyFigures reads a paragraph whose every line is like "Revenue: $[[value: …]]".
func keyFigures(p *paragraph) (figures []keyFigure) {
	if p == nil || p.Code || p.Quote || p.Depth > 1 || p.List > 0 {
		return nil
	}
	at := 0
	for line := range strings.SplitSeq(p.Text.String(), "\n") {
		found, spans := labelled.FindStringSubmatch(line), p.Text.slice(at, at+len(line))
		if found == nil || !slices.ContainsFunc(spans, func(s span) bool { return s.Value && strings.Contains(found[2], s.Text) }) ||
			slices.ContainsFunc(spans, func(s span) bool { return s.Link != "" }) {
			return nil
		}
		figures, at = append(figures, keyFigure{found[1], found[2]}), at+len(line)+1
	}
	return figures
}
