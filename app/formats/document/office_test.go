package document

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/formats"
)

var xmlWord = regexp.MustCompile(`\w+:\w+|"\d+"`)

const strictLinks = "http://purl.oclc.org/ooxml/officeDocument/relationships/"

// docxParts lays out a strict OOXML file from its body, and from the kinds and contents of its other parts.
func docxParts(body string, others ...string) []string {
	root := func(name, inner string) string {
		return fmt.Sprintf(`<w:%s xmlns:w="http://purl.oclc.org/ooxml/wordprocessingml/main">%s</w:%[1]s>`, name, inner)
	}
	parts := []string{"[Content_Types].xml", "<Types/>", "word/document2.xml", root("document", "<w:body>"+body+"</w:body>"),
		"_rels/.rels", `<Relationships><Relationship Type="` + strictLinks + `officeDocument" Target="/word/document2.xml"/></Relationships>`}
	links := `<Relationship Id="site" Target="https://example.com/a%20b" TargetMode="External"/>`
	for other := range slices.Chunk(others, 2) {
		parts = append(parts, "word/"+other[0]+".xml", root(other[0], other[1]))
		links += fmt.Sprintf(`<Relationship Id="%s" Type="%s%[1]s" Target="%[1]s.xml"/>`, other[0], strictLinks)
	}
	return append(parts, "word/_rels/document2.xml.rels", "<Relationships>"+links+"</Relationships>")
}

func docx(body string, others ...string) string { return zipped(docxParts(body, others...)...) }

func run(text string) string       { return "<w:r><w:t>" + text + "</w:t></w:r>" }
func paragraph(text string) string { return "<w:p>" + run(text) + "</w:p>" }
func cell(style, inner string) string {
	return "<w:tc><w:tcPr>" + style + "</w:tcPr>" + inner + "</w:tc>"
}
func row(cells ...string) string { return "<w:tr>" + strings.Join(cells, "") + "</w:tr>" }
func mark(kind string) string    { return `<w:r><w:fldChar w:fldCharType="` + kind + `"/></w:r>` }
func item(list, level int, text string) string {
	return fmt.Sprintf(`<w:p><w:pPr><w:numPr><w:ilvl w:val="%d"/><w:numId w:val="%d"/></w:numPr></w:pPr>%s</w:p>`, level, list, run(text))
}

func level(n int, style, label string) string {
	return fmt.Sprintf(`<w:lvl w:ilvl="%d"><w:start w:val="1"/><w:numFmt w:val="%s"/><w:lvlText w:val="%s"/></w:lvl>`, n, style, label)
}

var (
	textBox  = "<w:txbxContent>" + paragraph("Boxed") + "</w:txbxContent>"
	contract = `<w:p><w:pPr><w:pStyle w:val="Mine"/></w:pPr>` + run("Price") + `</w:p>
<w:p>` + run("Pay ") + `<w:del><w:r><w:delText>100</w:delText><w:tab/></w:r></w:del><w:ins>` + run("900") + `</w:ins><w:moveFrom>` + run(" soon") + `</w:moveFrom>
<w:r><w:footnoteReference w:id="7"/><w:commentReference w:id="0"/></w:r>
<w:r><mc:AlternateContent><mc:Choice>` + textBox + `</mc:Choice><mc:Fallback>` + textBox + `</mc:Fallback></mc:AlternateContent></w:r></w:p>
<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>` + run("INV_") + `</w:p><w:p>` + run("07*") + `<w:moveTo>` + run(" soon") + `</w:moveTo></w:p>
<w:tbl>` + row(cell(`<w:gridSpan w:val="2"/>`, paragraph("Wide")), cell("", paragraph("Total"))) +
		row(cell(`<w:vMerge w:val="restart"/>`, paragraph("Tall")), cell("", paragraph("a")+paragraph("b")), cell("", paragraph("1"))) +
		row("<w:trPr><w:del/></w:trPr>", cell("", paragraph("Gone"))) +
		row(cell("<w:vMerge/>", paragraph("Tall")), cell("", "<w:tbl>"+row(cell("", paragraph("c")), cell("", paragraph("d")))+row(cell("", paragraph("e")))+"</w:tbl>"),
			"<w:sdt><w:sdtContent>"+cell("", paragraph("2"))+"</w:sdtContent></w:sdt>") + `</w:tbl>
<w:sectPr><w:headerReference r:id="header"/><w:headerReference r:id="header"/><w:footerReference r:id="footer"/></w:sectPr>`
	clauses = item(1, 0, "Scope") + item(1, 1, "Goods") + item(1, 2, "new") + item(1, 2, "used") + item(3, 0, "Aside") + item(1, 1, "Work") +
		item(1, 2, "here") + item(1, 0, "Term") + item(1, 1, "Start") + item(2, 0, "Annex") + item(2, 0, "Other") + item(0, 0, "Plain")
	form = `<w:p>` + mark("begin") + `<w:r><w:instrText>IF </w:instrText></w:r>` + mark("begin") + mark("separate") + run("inner") + mark("end") +
		mark("separate") + run("Result ") + mark("end") + `<w:hyperlink r:id="site">` + run("terms") + `</w:hyperlink></w:p>
<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>` + paragraph("Click here") + `</w:sdtContent></w:sdt>
<w:sdt><w:sdtContent>` + paragraph("Filled in") + `</w:sdtContent></w:sdt>
<w:p><w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar></w:r>` + mark("end") +
		`<w:r><w:sym w:font="Symbol" w:char="F0A3"/></w:r>` + run("10") + `<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>3</w:t></w:r>
<w:r><w:rPr><w:vanish/></w:rPr><w:t>unseen</w:t></w:r>` + strings.Repeat(`<w:r><w:rPr><w:strike/></w:rPr><w:t>no</w:t></w:r>`, 2) + `</w:p>`
	contractParts = []string{
		"header", paragraph("Head"), "footer", paragraph("Foot"),
		"footnotes", `<w:footnote w:id="0">` + paragraph("Separator") + `</w:footnote><w:footnote w:id="7">` + paragraph("Net of tax") + `</w:footnote>`,
		"comments", `<w:comment w:id="0" w:author="Legal">` + paragraph("Agreed") + `</w:comment>`,
		"styles", `<w:style w:styleId="Ttulo2"><w:name w:val="heading 2"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>
<w:style w:styleId="Mine"><w:basedOn w:val="Ttulo2"/></w:style>`,
		"numbering", `<w:abstractNum w:abstractNumId="0">` + level(0, "upperRoman", "Clause %1") + level(1, "decimal", "%1.%2") + level(2, "lowerLetter", "(%3)") + `</w:abstractNum>
<w:abstractNum w:abstractNumId="1">` + level(0, "bullet", "o") + `</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="1"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="49"/></w:lvlOverride></w:num>`,
	}
)

func TestDOCXGivesEachValueOnceWithChangesAccepted(t *testing.T) {
	assert.Equal(t, Document{Format: formats.DOCX, Text: `Head

## Price

Pay 900[^1][^c1]

Boxed

INV_07* soon

| Wide |  | Total |
|---|---|---|
| Tall | a b | 1 |
|  | c / d; e | 2 |

[^1]: Net of tax

[^c1]: Comment by Legal: Agreed

Foot`}, read(t, "contract.docx", docx(contract, contractParts...)))
}

func TestDOCXNumbersItsLists(t *testing.T) {
	assert.Equal(t, []string{"Clause I Scope", "  I.1 Goods", "    (a) new", "    (b) used", "- Aside", "  I.2 Work", "    (a) here",
		"Clause II Term", "  II.1 Start", "Clause XLIX Annex", "Clause L Other", "Plain"},
		strings.Split(read(t, "a.docx", docx(clauses, contractParts...)).Text, "\n\n"))
}

func TestDOCXFieldsAndControls(t *testing.T) {
	doc := read(t, "form.docx", docx(form))
	assert.Equal(t, "Result [terms](https://example.com/a%20b)\n\nFilled in\n\n☒≤10^3~~nono~~", doc.Text)
	assert.Equal(t, []string{"Hidden text was left out."}, doc.Notes)
}

func TestDOCXPictures(t *testing.T) {
	const paste = "import docx\nd = docx.Document()\nd.add_paragraph(%q)\nd.add_picture('/input')\nd.save(out)"
	assert.Contains(t, read(t, "scan.docx", python(t, scanned(t), fmt.Sprintf(paste, ""))).Text, notice)
	doc := read(t, "a.docx", python(t, scanned(t), fmt.Sprintf(paste, "See below")))
	assert.Equal(t, Document{Format: formats.DOCX, Text: "See below", Notes: []string{"Text inside pictures was not read (pictures: 1)."}, Partial: true}, doc)
}

func TestDOCXRefusals(t *testing.T) {
	assert.Equal(t, formats.ErrDamaged, refusal(t, "a.docx", docx("<w:p>")))
	assert.Equal(t, formats.ErrDamaged, refusal(t, "a.docx", zipped("[Content_Types].xml", "", "word/other.xml", "")))
	assert.Equal(t, errTooLong, refusal(t, "a.docx", docx(strings.Repeat("<p/>", maxTags))))
}

func presentation(t *testing.T) []byte {
	return python(t, nil, `
import datetime, pptx
from pptx.chart.data import CategoryChartData
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI
deck = pptx.Presentation()
last, first = (deck.slides.add_slide(deck.slide_layouts[n]) for n in (5, 1))
order = deck.slides._sldIdLst
order.insert(0, order[1])
first.shapes.title.text = "Plan"
first.placeholders[1].text = "Hire\nTrain"
first.placeholders[1].text_frame.paragraphs[1].level = 1
first.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
first.notes_slide.notes_text_frame.text = "Speak slowly"
last.shapes.title.text = "Figures"
table = last.shapes.add_table(2, 2, 0, 0, 99, 99).table
table.cell(0, 0).merge(table.cell(0, 1))
table.cell(0, 0).text, table.cell(1, 0).text, table.cell(1, 1).text = "Both", "007", "1,5"
data = CategoryChartData()
data.categories = [datetime.date(2027, 1, 31), datetime.date(2027, 2, 28)]
data.add_series("North", (0.1 + 0.2, 1200000))
data.add_series("South", (None, 4))
last.shapes.add_chart(51, 0, 0, 99, 99, data)
for owner, kind, xml in (deck, "commentAuthors", '<l><cmAuthor id="1" name="Audit"/></l>'), (last, "comments", '<l><cm authorId="1"><text>Check</text></cm></l>'):
    owner.part.relate_to(Part(PackURI(f"/ppt/{kind}.xml"), "application/xml", deck.part.package, xml.encode()), "`+strictLinks+`" + kind)
deck.save(out)`)
}

func TestPPTX(t *testing.T) {
	doc := read(t, "deck.pptx", presentation(t))
	require.Equal(t, []string{"# Plan\n\n- Hire\n  - Train\n\nGrouped\n\nNotes: Speak slowly", `# Figures

| Both |  |
|---|---|
| 007 | 1,5 |

|  | North | South |
|---|---|---|
| 2027-01-31 | 0.3 |  |
| 2027-02-28 | 1200000 | 4 |

Comment by Audit: Check`}, doc.Pages)
	assert.Equal(t, "<!-- slide 1 -->\n\n"+doc.Pages[0]+"\n\n<!-- slide 2 -->\n\n"+doc.Pages[1], doc.Text)
	assert.Empty(t, doc.Notes)
}
