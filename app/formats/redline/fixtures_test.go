package redline_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/beevik/etree"
	"github.com/stretchr/testify/require"

	"deskhand/app/formats"
	"deskhand/app/formats/redline"
)

const (
	relations  = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	namespaces = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="` + relations + `"`
	earlier    = ` w:author="Counsel" w:date="2026-01-05T10:00:00Z"`
)

var approver = redline.Signature{Author: `Ana <Conceição> & "Co"`, At: time.Date(2027, 3, 1, 9, 30, 0, 0, time.UTC)}

func run(text string, properties ...string) string {
	return `<w:r><w:rPr>` + strings.Join(properties, "") + `</w:rPr><w:t xml:space="preserve">` + text + `</w:t></w:r>`
}
func bold(text string) string          { return run(text, `<w:b/>`) }
func paragraph(runs ...string) string  { return `<w:p>` + strings.Join(runs, "") + `</w:p>` }
func cell(paragraphs ...string) string { return `<w:tc>` + strings.Join(paragraphs, "") + `</w:tc>` }
func link(text string) string {
	return `<w:hyperlink r:id="link">` + run(text, `<w:i/>`) + `</w:hyperlink>`
}
func styled(style string) string { return `<w:pPr><w:pStyle w:val="` + style + `"/></w:pPr>` }

func field(instruction, result string) string {
	return `<w:r><w:fldChar w:fldCharType="begin"/></w:r><w:r><w:instrText>` + instruction + `</w:instrText></w:r><w:r><w:fldChar w:fldCharType="separate"/></w:r>` +
		run(result) + `<w:r><w:fldChar w:fldCharType="end"/></w:r>`
}

func docx(t testing.TB, body string) []byte {
	kind := func(name, kind string) string {
		return `<Override PartName="/word/` + name + `.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.` + kind + `+xml"/>`
	}
	related := func(id, kind, target string) string {
		return `<Relationship Id="` + id + `" Type="` + relations + "/" + kind + `" Target="` + target + `/>`
	}
	const list = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	var out bytes.Buffer
	packed := zip.NewWriter(&out)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			kind("document", "document.main") + kind("header1", "header") + kind("footnotes", "footnotes") + kind("styles", "styles") + `</Types>`},
		{"_rels/.rels", list + related("main", "officeDocument", `word/document.xml"`) + `</Relationships>`},
		{"word/_rels/document.xml.rels", list + related("head", "header", `header1.xml"`) + related("notes", "footnotes", `footnotes.xml"`) + related("styles", "styles", `styles.xml"`) +
			related("link", "hyperlink", `https://example.com/terms" TargetMode="External"`) + `</Relationships>`},
		{"word/document.xml", `<w:document` + namespaces + `><w:body>` + body + `<w:sectPr><w:headerReference w:type="default" r:id="head"/></w:sectPr></w:body></w:document>`},
		{"word/header1.xml", `<w:hdr` + namespaces + `>` + paragraph(run("Version "), bold("one")) + `</w:hdr>`},
		{"word/footnotes.xml", `<w:footnotes` + namespaces + `><w:footnote w:type="separator" w:id="0"><w:p/></w:footnote><w:footnote w:type="continuationSeparator" w:id="1"><w:p/></w:footnote>` +
			`<w:footnote w:id="2">` + paragraph(run("Before taxes")) + `</w:footnote></w:footnotes>`},
		{"word/styles.xml", `<w:styles` + namespaces + `><w:style w:type="paragraph" w:styleId="Heading1"><w:name w:val="heading 1"/></w:style></w:styles>`},
	} {
		to, err := packed.Create(part[0])
		require.NoError(t, err)
		fmt.Fprint(to, `<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`+"\r\n"+part[1])
	}
	require.NoError(t, packed.Close())
	return out.Bytes()
}

func partOf(t testing.TB, data []byte, name string) string {
	files, err := formats.Unzip(data)
	require.NoError(t, err)
	for _, f := range files {
		if f.Name == "word/"+name+".xml" {
			return string(f.Data)
		}
	}
	return ""
}

var neighbours = regexp.MustCompile(`\*\*|__|\]\[`)

// sketch writes a part without the revisions of a kind: *bold*, _italic_, [link], # heading, |cell, {field}, ^ for a note, and a line for each paragraph.
func sketch(t testing.TB, data []byte, name, without string) string {
	tree := etree.NewDocument()
	require.NoError(t, tree.ReadFromString(partOf(t, data, name)))
	var write func(e *etree.Element) string
	write = func(e *etree.Element) (text string) {
		for _, inner := range e.ChildElements() {
			text += write(inner)
		}
		has := func(path string) bool {
			found := e.FindElement(path)
			return found != nil && found.SelectAttrValue("val", "") != "false"
		}
		switch {
		case e.Tag == without:
			return ""
		case e.Tag == "t" || e.Tag == "delText":
			return e.Text()
		case e.Tag == "fldChar":
			return map[string]string{"begin": "{", "end": "}"}[e.SelectAttrValue("fldCharType", "")]
		case e.Tag == "footnoteReference":
			return "^"
		case e.Tag == "tab" && e.Parent().Tag == "r":
			return "\t"
		case e.Tag == "p" && !has("pPr/rPr/"+without):
			if has("pPr/pStyle[@val='Heading1']") {
				text += " #"
			}
			return text + "\n"
		case text == "":
		case e.Tag == "r" && has("rPr/b"):
			return "*" + text + "*"
		case e.Tag == "r" && has("rPr/i"):
			return "_" + text + "_"
		case e.Tag == "hyperlink":
			return "[" + text + "]"
		case e.Tag == "tc":
			return "|" + text
		}
		return text
	}
	return strings.TrimSpace(neighbours.ReplaceAllString(write(tree.Root()), ""))
}

func changed(t testing.TB, name string, data []byte, changes ...redline.Change) *redline.Result {
	t.Helper()
	result, err := redline.Apply(name, data, changes, approver)
	require.NoError(t, err)
	return result
}

func to(before, after string) redline.Change { return redline.Change{Before: before, After: after} }
