package document

import (
	"cmp"
	"maps"

	"github.com/beevik/etree"
)

func readPPTX(presentation part) {
	authors := byAttribute(presentation.linked("commentAuthors").Element, "cmAuthor", "id")
	maps.Copy(authors, byAttribute(presentation.linked("authors").Element, "author", "id"))
	var slides []string
	for _, entry := range content(child(presentation.Element, "sldIdLst")) {
		slide := presentation.office.open(presentation.target(entry, "id"))
		title, blocks := slide.shapes(child(slide.Element, "cSld", "spTree"))
		if shown := attribute(slide.Element, "show"); shown != "" && !isTrue(shown) {
			blocks = append(blocks, "(This slide is hidden.)")
		}
		notes := slide.linked("notesSlide")
		for _, shape := range descendants(notes.Element, "sp") {
			if said := notes.paragraphs(shape, false); said != "" && placeholder(shape) == "body" {
				blocks = append(blocks, "Notes: "+said)
			}
		}
		for _, link := range slide.links {
			if link.kind == "comments" {
				comments := presentation.office.open(link.target)
				blocks = append(blocks, comments.slideComments(content(comments.Element), authors)...)
			}
		}
		slides = append(slides, join(heading(1, title), join(blocks...)))
	}
	presentation.office.doc.addPages("slide", slides)
}

// shapes reads a slide in the order that a screen reader does, but for the title.
func (p part) shapes(group *etree.Element) (title string, blocks []string) {
	for _, e := range content(group) {
		if graphic, is := p.graphic(e); is {
			blocks = append(blocks, graphic)
			continue
		}
		switch role := placeholder(e); {
		case role == "sldNum":
		case role == "title" || role == "ctrTitle":
			title += " " + p.paragraphs(e, false)
		case e.Tag == "sp":
			blocks = append(blocks, p.paragraphs(e, role == "obj"))
		case e.Tag == "tbl":
			blocks = append(blocks, p.slideTable(e))
		default:
			innerTitle, inner := p.shapes(e)
			title, blocks = title+innerTitle, append(blocks, inner...)
		}
	}
	return title, blocks
}

// placeholder returns the role that the layout gives a shape, if any.
func placeholder(shape *etree.Element) string {
	if role := child(shape, "nvSpPr", "nvPr", "ph"); role != nil {
		return cmp.Or(attribute(role, "type"), "obj")
	}
	return ""
}

func (p part) slideTable(e *etree.Element) string {
	var rows [][]string
	for _, row := range descendants(e, "tr") {
		var cells []string
		for _, cell := range descendants(row, "tc") {
			if isTrue(attribute(cell, "hMerge")) || isTrue(attribute(cell, "vMerge")) {
				cell = nil
			}
			cells = append(cells, p.paragraphs(cell, false))
		}
		rows = append(rows, cells)
	}
	return tableText(rows)
}

// slideComments reads plain comments, and threaded ones with their replies.
func (p part) slideComments(comments []*etree.Element, authors map[string]*etree.Element) (blocks []string) {
	for _, e := range comments {
		said := p.paragraphs(child(e, "txBody"), false)
		if plain := child(e, "text"); plain != nil {
			said = plain.Text()
		}
		blocks = append(blocks, comment(attribute(authors[attribute(e, "authorId")], "name"), said))
		blocks = append(blocks, p.slideComments(content(child(e, "replyLst")), authors)...)
	}
	return blocks
}
