// Package report writes deliverables in a company's brand: slides, documents, workbooks and dashboards.
// Markdown with query directives is parsed once into blocks, and each kind has a writer of those.
package report

import (
	"fmt"
	"time"

	"deskhand/app/formats/table"
)

// Kind is a deliverable's format, and its file's extension.
type Kind string

// The kinds.
const (
	PPTX Kind = "pptx"
	DOCX Kind = "docx"
	XLSX Kind = "xlsx"
	HTML Kind = "html"
)

// Brand is how a company's papers look. The zero value is usable.
type Brand struct {
	Company string
	Theme   string // "light" or "dark", for slides and dashboards. Paper stays white.
	Accent  string // #rrggbb
	Footer  string
	Font    string
	Logo    []byte // PNG or JPEG, optional
}

// Locale is how a site writes. The zero value is English, with ISO dates.
type Locale struct {
	Language     string // "en" or "pt-BR"
	DateFormat   string // YYYY-MM-DD, DD/MM/YYYY, MM/DD/YYYY or DD.MM.YYYY
	NumberFormat string // "1,234.56", "1.234,56" or "1 234,56"
}

// Request is a deliverable to write.
type Request struct {
	Title, Markdown string
	// SQL is a shortcut for small models: its answer is added at the end, as a table and a chart if one fits.
	SQL    string
	Brand  Brand
	Locale Locale
	Date   time.Time
	// Query answers the directives. Without it, a directive is an error.
	Query func(sql string, maxRows int) (*table.Result, error)
	// Picture reads a task's file. Without it, a picture is an error.
	Picture func(name string) ([]byte, error)
	// Script is the built ui/dist/dashboard.js, which the HTML kind inlines.
	Script []byte
}

// writer is a kind's way to bytes, with the most rows that it shows of one query.
type writer struct {
	write func(*document) ([]byte, error)
	rows  int
}

var writers = map[Kind]writer{
	PPTX: {writeSlides, 100},
	DOCX: {writePages, 2000},
	HTML: {writeDashboard, 5000},
	XLSX: {writeSheets, sheetRows},
}

// Write makes a deliverable. Its errors tell a model what to correct.
func Write(kind Kind, r Request) ([]byte, error) {
	w, ok := writers[kind]
	if !ok {
		return nil, fmt.Errorf("%q is no kind of deliverable: use pptx, docx, xlsx or html", kind)
	}
	d, err := parse(kind, r, w.rows)
	if err != nil {
		return nil, err
	}
	return w.write(d)
}
