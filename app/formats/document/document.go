// Package document reads a file of any known format as Markdown, for models and for search.
// Text is never escaped or restyled, so figures and identifiers stay as they were written.
package document

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/formats"
	"deskhand/app/formats/text"
)

// Reader reads documents. Its refusals are phrases that follow the file's name.
type Reader struct{ Programs formats.Programs }

// Options change how a file is read.
type Options struct {
	// ForceOCR sets aside a PDF's own text, and reads the pictures in a DOCX or PPTX too.
	ForceOCR bool
}

// Document is what a file says.
type Document struct {
	Format formats.Format
	// Text is Markdown.
	Text string
	// Pages holds the text of each page of a PDF or image, or of each slide. Other formats have none.
	Pages []string
	// Notes say what was not read, and what was read by OCR.
	Notes []string
	// Partial is set when a note tells of something that the file may say and Text does not.
	Partial bool
	// Blurred lists the words that OCR was not sure of.
	Blurred []string
}

// Read returns a file's text.
func (r Reader) Read(ctx context.Context, name string, data []byte, options Options) (Document, error) {
	return (&reading{sandbox: sandbox{r.Programs}, Options: options}).read(ctx, name, data)
}

// reading is one call of Read. A file and all the files inside it share its limits.
type reading struct {
	sandbox
	Options
	unpacker                            formats.Unpacker
	depth, members, textBytes, ocrPages int
}

func (r *reading) read(ctx context.Context, name string, data []byte) (Document, error) {
	format, err := formats.Detect(name, data)
	if err != nil {
		return Document{}, err
	}
	doc := Document{Format: format}
	switch format {
	case formats.DOCX, formats.PPTX:
		err = r.office(ctx, &doc, data)
	case formats.PDF:
		err = r.pdf(ctx, &doc, data)
	case formats.Image:
		err = r.image(ctx, &doc, data)
	case formats.XLSX, formats.XLS, formats.ODS, formats.Parquet:
		err = r.workbook(ctx, &doc, data)
	case formats.ZIP:
		err = r.archive(ctx, &doc, data)
	case formats.EML:
		err = r.mail(ctx, &doc, data)
	case formats.HTML:
		doc.Text, err = readHTML(data)
	case formats.XML:
		doc.Text, err = decodeXML(data)
	default:
		doc.Text, err = text.Decode(data)
	}
	if err != nil {
		return Document{}, err
	}
	return doc, nil
}

// add appends blocks to the text, with accents composed as they are in decoded text.
func (d *Document) add(blocks ...string) {
	d.Text = join(d.Text, norm.NFC.String(join(blocks...)))
}

// addPages keeps the pages, and marks in the text where each of several begins.
func (d *Document) addPages(unit string, pages []string) {
	var blocks []string
	for i, page := range pages {
		d.Pages = append(d.Pages, norm.NFC.String(page))
		if len(pages) > 1 && page != "" {
			blocks = append(blocks, fmt.Sprintf("<!-- %s %d -->", unit, i+1))
		}
		blocks = append(blocks, page)
	}
	d.add(blocks...)
}

// note tells of something that was not read, or not read well.
func (d *Document) note(format string, arguments ...any) {
	d.Partial = true
	d.remark(format, arguments...)
}

func (d *Document) remark(format string, arguments ...any) {
	if note := fmt.Sprintf(format, arguments...); !slices.Contains(d.Notes, note) {
		d.Notes = append(d.Notes, note)
	}
}
