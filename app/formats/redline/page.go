package redline

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// page is an HTML file. Only its words change, and new ones are never markup.
type page struct {
	source  *plain
	visible string
	// stretches are in order. One is either the same in both, or a single character reference.
	stretches []stretch
	// escapeAll is set unless the file shows that it is UTF-8.
	escapeAll bool
}

type stretch struct{ start, end, sourceStart, sourceEnd int }

var (
	reference  = regexp.MustCompile(`&#?\w+;|[^&]+|&`)
	inlineTags = strings.Fields("a abbr b cite code del em font i ins mark q s small span strong sub sup time u wbr")
	unseenTags = []string{"script", "style", "title"}
)

func openPage(data []byte) (*page, error) {
	source, err := openPlain(data)
	if err != nil {
		return nil, err
	}
	p := &page{source: source, escapeAll: !utf8.Valid(data) || utf8.RuneCount(data) == len(data)}
	var visible strings.Builder
	tokens, at, unseen := html.NewTokenizer(strings.NewReader(source.saved)), 0, false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := source.saved[at : at+len(tokens.Raw())]
		if kind == html.TextToken && !unseen {
			for _, found := range reference.FindAllStringIndex(raw, -1) {
				start := visible.Len()
				visible.WriteString(html.UnescapeString(raw[found[0]:found[1]]))
				p.stretches = append(p.stretches, stretch{start, visible.Len(), at + found[0], at + found[1]})
			}
		} else if name, _ := tokens.TagName(); name != nil && !slices.Contains(inlineTags, string(name)) {
			unseen = kind == html.StartTagToken && slices.Contains(unseenTags, string(name))
			visible.WriteString(wall)
		}
		at += len(raw)
	}
	p.visible = visible.String()
	return p, nil
}

func (p *page) text() string        { return p.visible }
func (*page) spell(s string) string { return lineEnds.ReplaceAllString(s, "\n") }
func (*page) partAt(int) string     { return "" }

// reaching is the first stretch that ends after a position.
func (p *page) reaching(position int) int {
	return sort.Search(len(p.stretches), func(i int) bool { return p.stretches[i].end > position })
}

func (p *page) alike(start, end int) bool {
	i := p.reaching(start)
	return i < len(p.stretches) && end <= p.stretches[i].end
}

func (s stretch) inSource(position int) int {
	if position >= s.end {
		return s.sourceEnd
	}
	return s.sourceStart + max(0, position-s.start)
}

func (p *page) apply(edits []edit, by Signature) ([]byte, error) {
	var inSource []edit
	for _, e := range edits {
		if err := keepsWalls(p.visible, e); err != nil {
			return nil, err
		}
		i, insert := p.reaching(e.start), p.escape(e.insert)
		if e.start == e.end && i > 0 && p.stretches[i-1].end == e.start {
			i--
		}
		for ; i < len(p.stretches) && (p.stretches[i].start < e.end || insert != ""); i++ {
			inSource = append(inSource, edit{start: p.stretches[i].inSource(e.start), end: p.stretches[i].inSource(e.end), insert: insert})
			insert = ""
		}
	}
	return p.source.apply(inSource, by)
}

func (p *page) escape(words string) string {
	var out strings.Builder
	for _, r := range words {
		switch {
		case r == '\n':
			out.WriteString("<br/>")
		case r == '<' || r == '>' || r == '&':
			out.WriteString(html.EscapeString(string(r)))
		case r >= utf8.RuneSelf && p.escapeAll:
			fmt.Fprintf(&out, "&#%d;", r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
