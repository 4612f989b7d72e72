package redline_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"deskhand/app/formats/document"
	"deskhand/app/formats/redline"
)

func TestAChangeKeepsWhatIsAroundIt(t *testing.T) {
	box := func(text string) string { return `<w:txbxContent>` + paragraph(run(text)) + `</w:txbxContent>` }
	row := func(texts ...string) (cells string) {
		for _, text := range texts {
			cells += cell(paragraph(run(text)))
		}
		return paragraph(run("Parts")) + `<w:tbl><w:tr>` + cells + `</w:tr></w:tbl>`
	}
	for name, c := range map[string]struct {
		body   string
		change redline.Change
		want   string
	}{
		"words keep their own looks": {paragraph(bold("30"), run(" days")), to("30 days", "6 weeks"), "*6* weeks"},
		"typography":                 {paragraph(run("the “Fee”\u00a0is du\u00ade – cafe\u0301")), to(`"Fee" is due - café`, `"Fee" is due - later`), "the “Fee”\u00a0is du\u00ade – later"},
		"a part of a number":         {paragraph(run("130 days, 1,30 days, 30 days")), to("30 days", "45 days"), "130 days, 1,30 days, 45 days"},
		"every place":                {paragraph(run("Acme and "), bold("Acme")), redline.Change{Before: "Acme", After: "Apex", All: true}, "Apex and *Apex*"},
		"after a link":               {paragraph(link("terms")), to("terms", "terms apply"), "[_terms_] apply"},
		"before a link":              {paragraph(link("terms")), to("terms", "The terms"), "The [_terms_]"},
		"a field's result":           {paragraph(run("clause "), field("REF a", "3"), run(" holds")), to("clause 3", "clause 4"), "clause 4 holds"},
		"a link that is a field":     {paragraph(field(`HYPERLINK "x"`, "old")), to("old", "new"), "{new}"},
		"a numbered item":            {paragraph(run("Pay.")) + paragraph(run("Ship.")), to("2. Pay.", "2. Pay.\n\n3. Check."), "Pay.\nCheck.\nShip."},
		"an amount is no label":      {paragraph(run("Pay.")), to("2. Pay.", "2. Pay.\n\n1.50 each."), "Pay.\n1.50 each."},
		"above a heading":            {paragraph(run("A.")) + paragraph(styled("Heading1"), run("B")), to("A.\n\n# B", "A.\n\nC.\n\n# B"), "A.\nC.\nB #"},
		"tabs in a run":              {paragraph(`<w:r><w:t>a</w:t><w:tab/><w:t>b</w:t><w:tab/><w:t>c</w:t></w:r>`), to("a b", "a x"), "a\tx\tc"},
		"with no spaces":             {paragraph(run("合同审批流程")), to("审批", "签署"), "合同签署流程"},
		"bold marks are no words":    {paragraph(run("by day 5")), to("day 5", "day **10**"), "by day 10"},
		"an empty last cell":         {row("Paint", "30 days", ""), to("| Paint | 30 days |  |", "| Paint | 45 days | urgent |"), "Parts\n|Paint\n|45 days\n|urgent"},
		"an empty cell between two":  {row("Paint", "", "", "soon"), to("| Paint | | | soon |", "| Paint | | 2 | soon |"), "Parts\n|Paint\n|\n|2\n|soon"},
		"a text box and its copy": {
			paragraph(`<w:r><AlternateContent><Choice>` + box("Draft") + `</Choice><Fallback>` + box("Draft") + `</Fallback></AlternateContent></w:r>`),
			to("Draft", "Final"), "Final\nFinal",
		},
	} {
		before := docx(t, c.body)
		result, err := redline.Apply("a.docx", before, []redline.Change{c.change}, approver)
		require.NoError(t, err, name)
		assert.Equal(t, c.want, sketch(t, result.Data, "document", "del"), name)
		assert.Equal(t, sketch(t, before, "document", "ins"), sketch(t, result.Data, "document", "ins"), name)
		assert.Equal(t, partOf(t, before, "header1"), partOf(t, result.Data, "header1"), name)
	}
}

func TestAPassageIsShownWithItsWordsAndTheirNeighbours(t *testing.T) {
	result := changed(t, "a.docx", docx(t, contract), to("thirty days of the", "sixty days of the"), to("Version one", "Version two"))
	assert.Equal(t, redline.Passage{
		Lead: "The buyer pays within ", Trail: " invoice, by transfer.", Places: 1,
		Spans: []redline.Span{{Kind: "removed", Text: "thirty"}, {Kind: "added", Text: "sixty"}, {Kind: "kept", Text: " days of the"}},
	}, result.Passages[0])
	assert.Equal(t, "header", result.Passages[1].Part)
	read, err := document.Reader{}.Read(t.Context(), "a.docx", result.Data, document.Options{})
	require.NoError(t, err)
	assert.Contains(t, read.Text, "within sixty days")
}

func TestWhatCannotBeDoneAsShownIsRefused(t *testing.T) {
	for why, changes := range map[string][]redline.Change{
		"is not in the document":    {to("ninety days", "x")},
		"copy a shorter passage":    {to("30 days of the invoice", "45 days of the invoice")},
		"stands in 2 places":        {to("half", "part")},
		"quotes no passage":         {to(" \n", "x")},
		"changes no word":           {to("The end.", "The end.")},
		"same words as an earlier":  {to("thirty days", "ten days"), to("within thirty", "within two")},
		"must stay apart":           {to("fee R$", "fee")},
		"a table's cells":           {to("| Monthly fee | R$ 1.000,00 |", "| Monthly fee | R$ 1.000,00 |\n| Extra | 1 |")},
		"a link's address":          {to("[general terms](https://example.com/terms)", "[general terms](https://example.org)")},
		"a paragraph inside a link": {to("general terms", "general\nterms")},
		"holds a control character": {to("The end.", "The\x00end.")},
	} {
		_, err := redline.Apply("a.docx", docx(t, contract), changes, approver)
		require.ErrorContains(t, err, why)
		refusal, is := errors.AsType[*redline.Refusal](err)
		require.True(t, is, why)
		assert.Equal(t, len(changes)-1, refusal.Index, why)
	}
	for why, file := range map[string][2]string{
		"only DOCX, HTML and text": {"a.pdf", "%PDF-1.4\n%%EOF"},
		"is damaged":               {"a.docx", string(docx(t, "<w:p>"))},
		"which has no '≥'":         {"a.txt", "old caf\xe9"},
	} {
		_, err := redline.Apply(file[0], []byte(file[1]), []redline.Change{to("old", "≥")}, approver)
		assert.ErrorContains(t, err, why)
	}
}

func TestTextKeepsItsEncodingAndLineEnds(t *testing.T) {
	const before, after = "Prazo: trinta dias\n  ação €1\n\nfim\n", "Prazo: três dias\núteis\n  ação €1\n\nfim\n"
	wide := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s)
			return encoded
		}
	}
	for name, save := range map[string]func(string) string{
		"UTF-8": func(s string) string { return s }, "a mark": func(s string) string { return "\uFEFF" + s },
		"UTF-16": wide(unicode.LittleEndian), "UTF-16, big end first": wide(unicode.BigEndian),
		"Windows-1252": strings.NewReplacer("ç", "\xe7", "ã", "\xe3", "€", "\x80", "ê", "\xea", "ú", "\xfa", "\n", "\r\n").Replace,
		"old Mac":      strings.NewReplacer("\n", "\r").Replace, "decomposed": strings.NewReplacer("ç", "c\u0327", "ã", "a\u0303").Replace,
	} {
		result := changed(t, "a.txt", []byte(save(before)), to("trinta dias\n  ação", "três dias\núteis\n  ação"))
		assert.Equal(t, save(after), string(result.Data), name)
	}
	assert.Equal(t, "a: 1\r\n  c: 3\nd\r\n", string(changed(t, "a.yaml", []byte("a: 1\r\n  b: 2\r\n  c: 3\nd\r\n"), to("  b: 2\n", "")).Data))
}

func TestANumberBetweenCommasIsFoundInAList(t *testing.T) {
	assert.Equal(t, "id,qty,price\n7,35,5\n8,130,6\n", string(changed(t, "a.csv", []byte("id,qty,price\n7,30,5\n8,130,6\n"), to("30", "35")).Data))
	assert.Equal(t, "id;price\n7;1,30\n8;35\n", string(changed(t, "a.csv", []byte("id;price\n7;1,30\n8;30\n"), to("30", "35")).Data))
	assert.JSONEq(t, "[1,5,3]", string(changed(t, "a.json", []byte("[1,2,3]"), to("2", "5")).Data))
}

func TestAPageGetsWordsAndNoMarkup(t *testing.T) {
	const page = `<title>Fee</title><h1>Terms</h1><p class="Fee">The Fee is <b>thirty</b>&nbsp;days &amp; caf&eacute;.</p><script>"Fee"</script>`
	result := changed(t, "a.html", []byte(page), to("Fee is **thirty** days & café", "Price is **ten** days & <i>chá</i>"), to("# Terms", "# Terms of sale"))
	assert.Equal(t, `<title>Fee</title><h1>Terms of sale</h1><p class="Fee">The Price is <b>ten</b>&nbsp;days &amp; &lt;i&gt;ch&#225;&lt;/i&gt;.</p><script>"Fee"</script>`, string(result.Data))
}

// Each round redlines the last one's result, so later ones fall among tracked changes.
func TestRandomChangesAcceptAndRejectExactly(t *testing.T) {
	random, serial := rand.New(rand.NewPCG(9, 1)), 0
	fresh := func(n int, breaks bool) (s string) {
		for range n {
			serial++
			s += fmt.Sprint("w", serial, []string{" ", " ", ", ", "\n"}[random.IntN(3+map[bool]int{true: 1}[breaks])])
		}
		return s
	}
	bare, ids, tokens := strings.NewReplacer("*", "", "_", ""), regexp.MustCompile(`w:id="\d+"`), regexp.MustCompile(`w\d+`)
	for range 150 {
		body := ""
		for range 4 {
			text, runs := fresh(5, false)+"w0"+fmt.Sprint(serial), ""
			for text != "" {
				n := min(len(text), 1+random.IntN(9))
				runs, text = runs+run(text[:n], []string{"", "<w:b/>", "<w:i/>"}[random.IntN(3)]), text[n:]
			}
			body += paragraph(runs)
		}
		first := docx(t, body)
		data := first
		for range 3 {
			text := bare.Replace(sketch(t, data, "document", "del"))
			at := tokens.FindAllStringIndex(text, -1)
			from := random.IntN(len(at))
			start, end := at[from][0], at[min(from+random.IntN(7), len(at)-1)][1]
			after := fresh(random.IntN(3), true) + text[start:at[from][1]] + " " + fresh(random.IntN(4), true) + fmt.Sprint("w00", serial)
			serial++
			data = changed(t, "a.docx", data, to(text[start:end], after)).Data
			require.Equal(t, text[:start]+after+text[end:], bare.Replace(sketch(t, data, "document", "del")))
			require.Equal(t, sketch(t, first, "document", "ins"), sketch(t, data, "document", "ins"))
			seen := map[string]bool{}
			for _, id := range ids.FindAllString(partOf(t, data, "document"), -1) {
				require.False(t, seen[id], id)
				seen[id] = true
			}
		}
	}
}

func BenchmarkApply(b *testing.B) {
	for _, paragraphs := range []int{30, 3000} {
		var body strings.Builder
		var changes []redline.Change
		for i := range paragraphs {
			body.WriteString(paragraph(bold(fmt.Sprint("Cláusula ", i)), run(strings.Repeat(" O contratante pagará o preço em trinta dias.", 8))))
			if i%(paragraphs/10) == 0 {
				changes = append(changes, to(fmt.Sprint("Cláusula ", i, " O contratante pagará"), fmt.Sprint("Cláusula ", i, " A compradora pagará")))
			}
		}
		data := docx(b, body.String())
		b.Run(fmt.Sprint(paragraphs, "paragraphs"), func(b *testing.B) {
			for b.Loop() {
				changed(b, "a.docx", data, changes...)
			}
		})
	}
}
