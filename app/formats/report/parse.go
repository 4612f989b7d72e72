package report

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/formats/table"
)

const (
	maxMarkdownBytes = 256 << 10
	maxCells         = 200_000 // of all the queries' tables, outside workbooks
	maxBlocks        = 3000
	maxTitle         = 200
)

// builder makes a document of a request. It keeps the first error, and then asks for nothing more.
type builder struct {
	*document
	kind       Kind
	rows       int
	source     []byte
	directives []directive
	answers    map[question]*table.Result
	// How much it has taken in so far.
	nodes, lists, cells, pictureBytes int
	err                               error
}

func parse(kind Kind, r Request, rows int) (*document, error) {
	if len(r.Markdown) > maxMarkdownBytes {
		return nil, fmt.Errorf("the Markdown is longer than %d KB: bring data in with [[table: SELECT …]]", maxMarkdownBytes>>10)
	}
	d := newDocument(kind, r)
	markdown, directives, err := lift(mend(r.Markdown))
	if err != nil {
		return nil, err
	}
	if len(r.Brand.Logo) > 0 {
		if d.Logo, err = newPicture(r.Brand.Logo, d.Company); err != nil {
			return nil, fmt.Errorf("the company's logo, which an administrator sets: %w", err)
		}
	}
	b := &builder{document: d, kind: kind, rows: rows, directives: directives, answers: map[question]*table.Result{}}
	b.Sections = []*section{{}}
	if b.read(markdown); b.err != nil {
		return nil, b.err
	}
	b.takeTitle()
	if sql := bareSQL(r.SQL); sql != "" {
		if err := b.shortcut(sql); err != nil {
			return nil, fmt.Errorf("sql: %w", err)
		}
	}
	b.outline()
	switch {
	case d.Title == "" || len([]rune(d.Title)) > maxTitle || opening.MatchString(d.Title):
		return nil, fmt.Errorf("give a title of at most %d characters, with no directive in it", maxTitle)
	case len(d.Sections) == 0:
		return nil, errors.New("there is nothing under the title: give Markdown or a query. In Markdown, " + usage)
	}
	return d, nil
}

func newDocument(kind Kind, r Request) *document {
	d := &document{
		Title: oneLine(r.Title), Company: oneLine(r.Brand.Company), Footer: oneLine(r.Brand.Footer), request: r,
		Style:  newStyle(r.Brand, r.Brand.Theme == "dark" && (kind == PPTX || kind == HTML)),
		Locale: newLocale(r.Locale),
	}
	if !r.Date.IsZero() {
		d.Date = r.Date.Format(d.Locale.date)
	}
	return d
}

func (b *builder) last() *section { return b.Sections[len(b.Sections)-1] }

func (b *builder) add(blocks ...block) { b.last().Blocks = append(b.last().Blocks, blocks...) }

func (b *builder) dropEmpty() {
	b.Sections = slices.DeleteFunc(b.Sections, func(s *section) bool { return s.Heading == nil && s.Blocks == nil })
}

// takeTitle removes a first heading that repeats the title, or that stands in for a missing one.
func (b *builder) takeTitle() {
	if b.dropEmpty(); len(b.Sections) == 0 {
		b.Sections = []*section{{}}
	}
	first := b.Sections[0]
	if heading := oneLine(first.Heading.String()); b.Title == "" {
		b.Title, first.Heading = heading, nil
	} else if strings.EqualFold(heading, b.Title) {
		first.Heading = nil
	}
}

// outline numbers the headings' levels from 1, with none skipped.
func (b *builder) outline() {
	b.dropEmpty()
	var open []int
	for _, s := range b.Sections {
		if s.Heading != nil {
			open = append(slices.DeleteFunc(open, func(level int) bool { return level >= s.Level }), s.Level)
			s.Level = min(len(open), 4)
		}
	}
}
