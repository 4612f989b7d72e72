package document

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"deskhand/app/formats"
	"deskhand/sandboxes/container"
)

var reader = Reader{container.New(container.FromEnvironment())}

func read[Data string | []byte](t *testing.T, name string, data Data) Document {
	t.Helper()
	doc, err := reader.Read(t.Context(), name, []byte(data), Options{})
	require.NoError(t, err, name)
	return doc
}

func refusal[Data string | []byte](t *testing.T, name string, data Data) error {
	_, err := reader.Read(t.Context(), name, []byte(data), Options{})
	return err
}

// python returns what a script writes to out.
func python(t *testing.T, input []byte, script string) []byte {
	t.Helper()
	output, err := reader.Programs.Output(t.Context(), input, "python", "-c", "import io, sys\nout = io.BytesIO()\n"+script+"\nsys.stdout.buffer.write(out.getvalue())")
	require.NoError(t, err)
	return output
}

// zipped takes names and contents in turn.
func zipped(members ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for member := range slices.Chunk(members, 2) {
		content, _ := w.Create(member[0])
		content.Write([]byte(member[1]))
	}
	w.Close()
	return out.String()
}

func TestTextFormatsComeBackUnchanged(t *testing.T) {
	for name, want := range map[string]string{
		"a.txt": "  R$ 1.000,00 *net*\n", "a.md": "# A_b\n\n\n<b>c</b>", "a.csv": "a;b\n007;1,5\n", "a.json": `{"id": 9223372036854775807}`, "a.xml": "<a> &lt;1 </a>",
	} {
		assert.Equal(t, want, read(t, name, want).Text)
	}
}

func TestADeclaredCharacterSetIsHeeded(t *testing.T) {
	assert.Contains(t, read(t, "a.xml", "<?xml version='1.0' encoding='ISO-8859-2'?><a>\xa3\xf3d\xbc</a>").Text, "Łódź")
	assert.Contains(t, read(t, "saved-again.xml", "<?xml version='1.0' encoding='ISO-8859-1'?><a>ação</a>").Text, "ação")
	assert.Equal(t, "Да", read(t, "a.html", "<meta charset=windows-1251><p>\xc4\xe0").Text)
	assert.Equal(t, "5 €", read(t, "undeclared.html", "<p>5 \x80").Text)
	assert.Equal(t, "ação", read(t, "late-accent.html", strings.Repeat(" ", 2000)+"<p>ação").Text)
}

const page = `<title>Order 7</title><style>p{}</style><script>alert(1)</script>
<p>1. INV_<b>2027</b>*3 &lt; 10<sup>3</sup> <del>old</del> <a href="https://example.com/a">terms</a> <img alt=Logo src="data:image/png;base64,AAAA">
<table><tr><td>Layout<td><table><caption>Items</caption>
<tr><th colspan=2>Item<th>Total<tr><td rowspan=2>A|B<td><ul><li>x<li>y</ul><td>1<br>2<tr><td>z<td>3</table></table>`

func TestHTML(t *testing.T) {
	assert.Equal(t, `# Order 7

1. INV_2027*3 < 10^3 ~~old~~ [terms](https://example.com/a) Logo

Layout

Items

| Item |  | Total |
|---|---|---|
| A\|B | - x - y | 1 2 |
|  | z | 3 |`, read(t, "order.html", page).Text)
}

var message = strings.ReplaceAll(`From: =?utf-8?q?Cobran=C3=A7a?= <billing@example.com>
To: clerk@example.com
Subject: =?iso-8859-1?q?Rescis=E3o?=
Content-Type: multipart/mixed; boundary=a

--a
Content-Type: multipart/alternative; boundary=b

--b
Content-Type: text/plain

Pay 5
--b
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

<meta charset=3Dwindows-1252><p>Pay 5 =80
--b--
--a
Content-Type: text/csv; name=due.csv
Content-Transfer-Encoding: base64

`+base64.StdEncoding.EncodeToString([]byte("S\xe3o Paulo;5 \x80"))+`
--a
Content-Type: application/octet-stream; name=cut.docx
Content-Transfer-Encoding: base64

UEsDBAAA
--a
Content-Type: message/rfc822

Subject: Earlier

First notice
--a--
`, "\n", "\r\n")

func TestMail(t *testing.T) {
	doc := read(t, "notice.eml", message)
	assert.Equal(t, `From: Cobrança <billing@example.com>
To: clerk@example.com
Subject: Rescisão

Pay 5 €

# File: due.csv

São Paulo;5 €

# File: attachment.eml

Subject: Earlier

First notice`, doc.Text)
	assert.Equal(t, []string{"cut.docx was not read: it " + formats.ErrDamaged.Error() + "."}, doc.Notes)
	assert.Contains(t, read(t, "cut.eml", strings.Split(message, "UEsD")[0]).Notes, "The message is damaged or cut short, so some of it may be missing.")
	assert.Equal(t, "Subject: Ação\n\nOlá", read(t, "raw.eml", "Subject: A\xe7\xe3o\n\nOl\xe1").Text)
}

func TestArchive(t *testing.T) {
	deepest := zipped("3.txt", "three", "c.zip", zipped("4.txt", "four"))
	doc := read(t, "a.zip", zipped("in/1.txt", "one\n", "program", "\x7fELF\x00", "a.zip", zipped("b.zip", deepest)))
	assert.Equal(t, "# File: in/1.txt\n\none\n\n# File: a.zip\n\n## File: b.zip\n\n### File: 3.txt\n\nthree\n\n### File: c.zip", doc.Text)
	require.Len(t, doc.Notes, 2)
	assert.Contains(t, doc.Notes[0], "program was not read: it is not in a format")
	assert.Contains(t, doc.Notes[1], "a.zip: b.zip: c.zip: 4.txt was not read: it lies inside too many other files")
}

func TestNestedArchivesShareOneLimit(t *testing.T) {
	inner := zipped(slices.Repeat([]string{"a.txt", "a"}, 600)...)
	doc := read(t, "a.zip", zipped("1.zip", inner, "2.zip", inner))
	require.Len(t, doc.Notes, 1)
	assert.Contains(t, doc.Notes[0], "2.zip was not read: it unpacks to more than 1000 files")
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	book.SetSheetName("Sheet1", "Due")
	book.SetSheetRow("Due", "A1", &[]any{"Code", "Total"})
	book.SetSheetRow("Due", "A2", &[]any{"007", 12.5})
	book.AddComment("Due", excelize.Comment{Cell: "B2", Author: "Audit", Text: "Disputed"})
	book.AddShape("Due", &excelize.Shape{Cell: "D1", Type: "rect", Paragraph: []excelize.RichTextRun{{Text: "In thousands"}}})
	data, err := book.WriteToBuffer()
	require.NoError(t, err)
	assert.Equal(t, "## Due\n\n| Code | Total |\n|---|---|\n| 007 | 12.5 |\n\nIn thousands\n\nB2: Comment by Audit: Disputed",
		read(t, "due.xlsx", data.Bytes()).Text)
}

func TestAFaultOfTheSandboxIsNeverBlamedOnTheFile(t *testing.T) {
	config := container.FromEnvironment()
	config.Root = t.TempDir()
	_, err := Reader{container.New(config)}.Read(t.Context(), "a.zip", []byte(zipped("a.pdf", string(pdf(written("Hello"))))), Options{})
	assert.ErrorIs(t, err, container.ErrUnavailable)

	_, err = sandbox{reader.Programs}.parse(t.Context(), nil, "no-such-parser")
	assert.ErrorContains(t, err, "no-such-parser: command not found")

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, data := range []string{string(pdf(written("Hello"))), docx(paragraph("Hello")), zipped("a.txt", "a")} {
		_, err = reader.Read(cancelled, "file", []byte(data), Options{})
		assert.ErrorIs(t, err, context.Canceled)
	}
}

func TestAMutatedFileIsReadOrRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	mutate := func(whole string) string {
		data := []byte(whole[:len(whole)-random.IntN(4)/3*random.IntN(len(whole))])
		for range 3 {
			data[random.IntN(len(data))] = byte(random.Uint32())
		}
		return string(data)
	}
	// Office parts keep their shape and trade names and values, or nearly every one would stop at the XML parser.
	shuffle := func(parts []string) string {
		parts = slices.Clone(parts)
		for i := 1; i < len(parts); i += 2 {
			if names := xmlWord.FindAllString(parts[i], -1); len(names) > 0 && random.IntN(3) == 0 {
				parts[i] = strings.ReplaceAll(parts[i], names[random.IntN(len(names))], names[random.IntN(len(names))])
			}
		}
		return zipped(parts...)
	}
	var deck []string
	files, err := formats.Unzip(presentation(t))
	require.NoError(t, err)
	for _, file := range files {
		if !strings.Contains(file.Name, "Layout") && !strings.Contains(file.Name, "Master") && !strings.Contains(file.Name, "theme") {
			deck = append(deck, file.Name, string(file.Data))
		}
	}
	for range 150 {
		for name, data := range map[string]string{
			"a.html": mutate(page), "a.eml": mutate(message), "a.docx": mutate(docx(contract, contractParts...)),
			"b.docx": shuffle(docxParts(contract+clauses+form, contractParts...)), "a.pptx": shuffle(deck), "a.zip": mutate(zipped("a.html", page)),
		} {
			require.False(t, isSandboxError(refusal(t, name, data)), name)
		}
	}
	for range 10 {
		err := refusal(t, "a.pdf", mutate(string(pdf(written("The whole of this page is text.")))))
		require.True(t, err == nil || errors.Is(err, formats.ErrDamaged), err)
	}
}
