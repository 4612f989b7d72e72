package document

import (
	"context"

	"deskhand/app/formats"
	"deskhand/app/formats/table"
)

func (r *reading) workbook(ctx context.Context, doc *Document, data []byte) error {
	sheets, err := table.Sheets(ctx, r.sandbox, doc.Format, data)
	if err != nil {
		return err
	}
	var remarks map[string]string
	if doc.Format == formats.XLSX {
		o := openOffice(ctx, doc, data)
		remarks = sheetRemarks(o.linksOf("").linked("officeDocument"))
		if o.err != nil {
			doc.note("Any comments and text boxes were not read.")
		}
	}
	var blocks []string
	for _, sheet := range sheets {
		blocks = append(blocks, heading(2, sheet.Name), tableText(sheet.Rows), remarks[sheet.Name])
	}
	doc.add(blocks...)
	return nil
}

// sheetRemarks returns what each sheet says outside its cells: text boxes and comments.
func sheetRemarks(book part) map[string]string {
	remarks, people := map[string]string{}, byAttribute(book.linked("person").Element, "person", "id")
	for _, entry := range descendants(book.Element, "sheet") {
		sheet := book.office.linksOf(book.target(entry, "id"))
		drawing := sheet.linked("drawing")
		blocks, threaded := []string{drawing.paragraphs(drawing.Element, false)}, map[string]bool{}
		for _, e := range content(sheet.linked("threadedComment").Element) {
			if cell, said := attribute(e, "ref"), child(e, "text"); said != nil {
				threaded[cell] = true
				blocks = append(blocks, cell+": "+comment(attribute(people[attribute(e, "personId")], "displayName"), said.Text()))
			}
		}
		// A thread is repeated among the plain comments, for older programs.
		plain := sheet.linked("comments")
		authors := descendants(plain.Element, "author")
		for _, e := range descendants(plain.Element, "comment") {
			if cell := attribute(e, "ref"); !threaded[cell] && len(authors) > 0 {
				author := authors[integer(attribute(e, "authorId"), 0, len(authors)-1)]
				blocks = append(blocks, cell+": "+comment(author.Text(), plain.runs(e)))
			}
		}
		remarks[attribute(entry, "name")] = join(blocks...)
	}
	return remarks
}
