package fields

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/llm"
)

func formOf(t testing.TB, text string) *Form {
	form := &Form{}
	require.NoError(t, json.Unmarshal([]byte(text), form))
	form.Complete()
	require.NoError(t, form.Vet())
	return form
}

func readWith(t *testing.T, form *Form, source Source, reply string) Reading {
	source.FirstPage = 1
	for i, page := range source.Pages {
		source.Pages[i] = Tidy(page)
	}
	r, err := form.Read(t.Context(), source, 1<<20, func(_ context.Context, _ []llm.Message, shape json.RawMessage) (string, error) {
		assert.True(t, json.Valid(shape))
		return reply, nil
	})
	require.NoError(t, err)
	return r
}

func TestAValueIsHeldToTheDocument(t *testing.T) {
	const sums = "Subtotal   100.00\nTax (8%)   8.00\nTotal   108.00"
	const parties = "Emitente: Alfa Ltda        Tomador: Beta Ltda\nCNPJ 11.222.333/0001-81    CNPJ 11.444.777/0001-61"
	const total, date = `"label": "Total", "type": "money"`, `"label": "Data de emissão", "type": "date"`
	for _, c := range []struct {
		field, text, snippet, value, want string
		doubt                             Doubt
	}{
		{total, sums, "Total 108.00", "108.00", "108.00", ""},
		{total, sums, "Total 108.00", "TOTAL 108.00", "108.00", ""},
		{total, sums, "Subtotal 100.00", "100.00", "100.00", Mislabelled},
		{total, sums, "Amount due 108.00", "108.00", "108.00", NoSnippet},
		{total, sums, "Total 108.00", "180.00", "180.00", Unsupported},
		{total, sums, "Tax (8%) 8.00", "108.00", "108.00", Unsupported},
		{total, sums, "", "", "", Overlooked},
		{total, "Total 1,108.00", "108.00", "108.00", "108.00", Unsupported},
		{total, "Total -108.00", "Total -108.00", "108.00", "108.00", Unsupported},
		{total, "Total (108.00)", "Total (108.00)", "(108.00)", "-108.00", ""},
		{total, "Total weight 12.50", "Total weight 12.50", "12.50", "12.50", Mislabelled},
		{total, "Total 50.00\nTotal 70.00", "Total 70.00", "70.00", "70.00", Several},
		{total, "Total 90.00\nBalance due 40.00", "Balance due 40.00", "40.00", "40.00", Mislabelled},
		{total, "Amount due: $40.00", "Amount due: $40.00", "$40.00", "40.00", ""},
		{total, "Total\u00a0R$\u00a01.234,50", "Total R$ 1.234,50", "1234.5", "1234.50", ""},
		{total, "Total 1 234,50 €", "Total 1 234,50", "1 234,50", "1234.50", ""},
		{total, "Total 1.234", "Total 1.234", "1.234", "", Ambiguous},
		{total, "Frete 10,50\nTotal 1.234", "Total 1.234", "1.234", "1234", ""},
		{total, "| Item | Amount |\n| --- | --- |\n| Bolts | 5.00 |\n| **Total** | 5.50 |", "Total 5.50", "5.50", "5.50", ""},
		{total, "Thank you", "", "", "", ""},
		{total + `, "required": true`, "Thank you", "", "N/A", "", Missing},
		{date, "Emissão: 03/04/2027", "Emissão: 03/04/2027", "2027-04-03", "", Ambiguous},
		{date, "Emissão: 03/04/2027\nVencimento: 25/04/2027", "Emissão: 03/04/2027", "03/04/2027", "2027-04-03", ""},
		{date, "Date: 03/04/2027\nDue date: 04/25/2027", "Date: 03/04/2027", "03/04/2027", "2027-03-04", ""},
		{date, "Date: 03/04/2027\nDue date: 04/25/2027", "Due date: 04/25/2027", "04/25/2027", "2027-04-25", Mislabelled},
		{date, "VENCIMENTO     DATA DA EMISSÃO\n20/05/2027     20/04/2027", "20/05/2027", "20/05/2027", "2027-05-20", Mislabelled},
		{date, "EMITIDA EM 5 DE MARÇO DE 2027", "5 de março de 2027", "2027-03-05", "2027-03-05", ""},
		{date, "Rechnungsdatum   7. Oktober 2027", "", "", "", Overlooked},
		{`"label": "CNPJ do emitente", "type": "cnpj"`, parties, "CNPJ 11.222.333/0001-81", "11222333000181", "11.222.333/0001-81", ""},
		{`"label": "CNPJ do emitente", "type": "cnpj"`, parties, "CNPJ 11.444.777/0001-61", "11.444.777/0001-61", "11.444.777/0001-61", Mislabelled},
		{`"label": "CNPJ", "type": "cnpj"`, parties, "CNPJ 11.444.777/0001-61", "11.444.777/0001-61", "11.444.777/0001-61", Several},
		{`"label": "CNPJ", "type": "cnpj"`, "CNPJ 12.ABC.345/01DE-35", "12.ABC.345/01DE-35", "12.ABC.345/01DE-35", "12.ABC.345/01DE-35", ""},
		{`"label": "Fornecedor"`, parties, "Beta Ltda", "Beta Ltda", "Beta Ltda", Mislabelled},
		{`"label": "Fornecedor"`, parties, "Emitente: Alfa Ltda", "ALFA LTDA", "Alfa Ltda", ""},
		{`"label": "Fornecedor"`, parties, "Emitente: Alfa Ltda", "Alfa", "Alfa", Unsupported},
		{`"label": "CPF", "type": "cpf"`, "CPF: 529.982.247-25", "CPF: 529.982.247-25", "529.982.247-25", "529.982.247-25", ""},
		{`"label": "CPF", "type": "cpf"`, "CPF: 529.982.247-26", "CPF: 529.982.247-26", "529.982.247-26", "529.982.247-26", Invalid},
		{`"label": "E-mail", "type": "email"`, "E-mail: Ana@Example.com.", "Ana@Example.com", "Ana@Example.com", "ana@example.com", ""},
		{`"label": "Weight", "type": "number"`, "Weight: 12.5 kg", "Weight: 12.5 kg", "12.5", "12.5", ""},
		{`"label": "Urgente", "type": "bool"`, "Urgente: Não\nPago: Sim", "Urgente: Não", "false", "false", ""},
		{`"label": "Urgente", "type": "bool"`, "Urgente: Não\nPago: Sim", "Pago: Sim", "true", "true", Mislabelled},
		{`"label": "Status", "type": "enum", "options": ["paid", "not paid"]`, "Status: NOT PAID", "Status: NOT PAID", "paid", "paid", Unsupported},
		{`"label": "Currency", "type": "enum", "options": ["USD", "BRL"]`, "Total R$ 5,00", "R$ 5,00", "BRL", "BRL", ""},
		{`"label": "Invoice number"`, "Invoice INV/2027/0008\nPO Number: 4411", "Invoice INV/2027/0008", "INV/2027/0008", "INV/2027/0008", ""},
		{`"label": "Invoice number"`, "Invoice INV/2027/0008\nPO Number: 4411", "PO Number: 4411", "4411", "4411", Mislabelled},
		{`"label": "Invoice number"`, "Invoice INV/2027/0008", "Invoice INV/2027/0008", "0008", "0008", Unsupported},
		{`"label": "Policy", "rule": "[A-Z]{2}-\\d+"`, "Policy: 7-AB", "Policy: 7-AB", "7-AB", "7-AB", BreaksRule},
		{`"label": "Holder", "printed_as": ["Segurado"]`, "Segurado: Zoë Müller", "Segurado: Zoe Muller", "Zoe Muller", "Zoë Müller", ""},
		{`"label": "Holder"`, "Holder:\u00a0Ana\u00a0Lima", "Holder: Ana Lima", "Ana Lima", "Ana Lima", ""},
		{`"label": "Holder"`, "Zoë Müller", "Zoë Müller", "Zoë Müller", "Zoë Müller", Unlabelled},
	} {
		form := formOf(t, `{"fields": [{"name": "x", `+c.field+`}]}`)
		v := readWith(t, form, Source{Pages: []string{c.text}}, fmt.Sprintf(`{"fields": {"x": {"snippet": %q, "value": %q, "confidence": 0.9}}}`, c.snippet, c.value)).Fields["x"]
		assert.Equal(t, [2]string{c.want, string(c.doubt)}, [2]string{v.Value, string(v.Doubt)}, "%q in %q", c.snippet, c.text)
	}
}

func TestTheModelIsOfferedOnlyWhatIsPrinted(t *testing.T) {
	d := formOf(t, fmt.Sprintf(billing, "")).open(Source{Pages: []string{"Item   Qty   Price   Amount\nBolts    2    5.00    10.00\n\n\n\nSubtotal   10.00\nLevy   1.00\nTotal   11.00"}})
	shape := string(d.shape(d.lines))
	assert.Contains(t, shape, `"snippet":{"enum":["Levy 1.00","Total 11.00"]}`, "a required field whose label is printed cannot be left out")
	assert.Contains(t, shape, `"amount":{"enum":["","1.00","10.00","11.00"]}`)

	d = formOf(t, fmt.Sprintf(billing, "")).open(Source{Pages: []string{"Levy   1.00"}})
	assert.Contains(t, string(d.shape(d.lines)), `"snippet":{"enum":["","Levy 1.00"]}`)
}

func TestTextsOfATableWithMissedRowsAreDoubtful(t *testing.T) {
	source := Source{Pages: []string{"Glacier   2.22\nCharges   2.22\nStorage   0.01\n\n\n\nTotal   2.23"}}
	r, err := formOf(t, fmt.Sprintf(billing, "")).Read(t.Context(), source, 1<<20, func(context.Context, []llm.Message, json.RawMessage) (string, error) {
		return `{"fields": {}, "lines": [{"item": "Charges", "amount": "2.22"}], "lines_confidence": 1}`, nil
	})
	require.NoError(t, err)
	assert.Contains(t, r.Flags, RowsMissed)
	assert.Equal(t, Unlabelled, r.Lines[0]["item"].Doubt)
}

func TestWhatElseMakesAValueDoubtful(t *testing.T) {
	const reply = `{"fields": {"date": {"snippet": "03/04/2027", "value": "03/04/2027", "confidence": %v}}}`
	form := formOf(t, `{"date_order": "month_first", "fields": [{"name": "date", "type": "date"}]}`)
	read := func(source Source, confidence float64) *Value {
		return readWith(t, form, source, fmt.Sprintf(reply, confidence)).Fields["date"]
	}
	page := []string{"\nÉ   Date: 03/04/2027"}
	assert.Equal(t, &Value{Found: Found{"2027-03-04", "Date: 03/04/2027", &Place{1, 1, 10, 10}}, Confidence: 1}, read(Source{Pages: page}, 1))
	assert.Equal(t, Unsure, read(Source{Pages: page}, 0.7).Doubt)
	assert.Equal(t, Blurred, read(Source{Pages: page, Blurred: []string{"03/04/2027"}}, 1).Doubt)
	assert.Equal(t, Ambiguous, read(Source{Pages: []string{page[0] + "\nDue 25/04/2027"}}, 1).Doubt, "the document contradicts the schema")
}

const billing = `{"fields": [{"name": "total", "type": "money", "required": true}], "lines": [{"name": "item"}, {"name": "quantity", "type": "number"}, {"name": "amount", "type": "money"}]%s}`

func TestLineItemsAreHeldToTheirRowsAndColumns(t *testing.T) {
	page := Source{Pages: []string{"Item      Qty    Price    Amount\nBolts       2     5.00     10.00\nNuts        3     1.00      3.00\nTotal                      13.00"}}
	const bolts, nuts = `{"item": "Bolts", "quantity": 2, "amount": "10.00"}`, `{"item": "Nuts", "quantity": "3", "amount": "3.00"}`
	const adding = `, "checks": [{"label": "It adds up", "formula": "sum(amount) == total"}]`
	read := func(checks string, rows ...string) (*Form, Reading) {
		form := formOf(t, fmt.Sprintf(billing, checks))
		return form, readWith(t, form, page, `{"fields": {"total": {"snippet": "Total 13.00", "value": "13.00", "confidence": 1}}, "lines_confidence": 1, "lines": [`+strings.Join(rows, ",")+`]}`)
	}
	_, r := read("", bolts, nuts)
	assert.False(t, r.Doubtful(), "%+v", r)
	_, r = read("", bolts)
	assert.Equal(t, []string{RowsMissed}, r.Flags)
	_, r = read("", strings.Replace(bolts, "10.00", "5.00", 1), nuts)
	assert.Equal(t, Mislabelled, r.Lines[0]["amount"].Doubt, "the unit price")
	assert.Equal(t, "10.00", r.Lines[0]["amount"].Others[0].Value)
	_, r = read("", bolts, nuts, nuts, `{"item": "Total", "amount": "13.00"}`)
	assert.True(t, r.Lines[2]["amount"].Doubtful() && r.Lines[3]["amount"].Doubtful(), "a repeated row, and the total as a row")

	form, r := read(adding, bolts)
	assert.Equal(t, []string{"It adds up"}, r.Failed)
	assert.Equal(t, FailsCheck, r.Fields["total"].Doubt)
	rows := []Row{{From: new(0)}, {Values: map[string]string{"item": "Nuts", "amount": "4"}}}
	_, err := form.Correct(r, Correction{Lines: rows})
	require.ErrorContains(t, err, "despite_checks: It adds up")
	rows[1].Values["amount"] = "3"
	mended, err := form.Correct(r, Correction{Lines: rows})
	require.NoError(t, err)
	assert.Empty(t, mended.Failed)
	assert.Equal(t, 2, mended.Count((*Value).Corrected))
}

// readParts reads a list of parts with a model that has room for a hundred at a time.
func readParts(t testing.TB, form *Form, n int) Reading {
	text, sum := bytes.NewBufferString("Item      Qty    Amount\n"), fmt.Sprint(2*n, ".00")
	for i := range n {
		fmt.Fprintf(text, "Part-%d      1      2.00\n", i)
	}
	r, err := form.Read(t.Context(), Source{Pages: []string{text.String(), "Total   " + sum}, FirstPage: 1}, 3000, func(_ context.Context, messages []llm.Message, _ json.RawMessage) (string, error) {
		var rows []string
		for line := range strings.Lines(messages[1].Content) {
			if name, _, _ := strings.Cut(line, " "); strings.HasPrefix(name, "Part-") {
				rows = append(rows, fmt.Sprintf(`{"item": %q, "quantity": "1", "amount": "2.00"}`, name))
			}
		}
		if len(rows) > 100 {
			return "", llm.ErrOverflow
		}
		total := map[bool]string{true: sum, false: "2.00"}[strings.Contains(messages[1].Content, sum)]
		return fmt.Sprintf("```json\n"+`{"fields": {"total": {"snippet": %[1]q, "value": %[1]q, "confidence": 1}}, "lines_confidence": 1, "lines": [%s]}`+"\n```", total, strings.Join(rows, ",")), nil
	})
	require.NoError(t, err)
	return r
}

func TestALongDocumentIsReadWhole(t *testing.T) {
	form := formOf(t, fmt.Sprintf(billing, `, "checks": [{"formula": "sum(amount) == total"}, {"formula": "quantity > 0", "each_line": true}]`))
	r := readParts(t, form, 400)
	assert.Len(t, r.Lines, 400)
	assert.Equal(t, 2, r.Fields["total"].Place.Page)
	assert.False(t, r.Doubtful())
}

func TestAScanIsSplitIntoItsDocuments(t *testing.T) {
	form := formOf(t, `{"fields": [{"name": "invoice_number"}]}`)
	var firsts []int
	for _, part := range form.Split(Source{FirstPage: 1, Pages: []string{"Invoice 11", "Terms", "Invoice 11   Page 3 of 3", "Fatura nº 12", "", "A letter   Page 1 of 10"}}) {
		firsts = append(firsts, part.FirstPage)
	}
	assert.Equal(t, []int{1, 4, 6}, firsts)
}

func TestAFormThatCannotWorkIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{}`: "fields: add at least one",
		`{"fields": [{"name": "a"}], "lines": [{"name": "a"}]}`:                          "lines[0].name: is taken",
		`{"fields": [{"name": "a", "rule": "("}]}`:                                       "fields[0].rule",
		`{"fields": [{"name": "a", "type": "enum", "options": [" "]}]}`:                  "fields[0].options",
		`{"fields": [{"name": "a"}], "checks": [{"formula": "b > 1"}]}`:                  "b is neither",
		`{"fields": [{"name": "a", "type": "money"}], "checks": [{"formula": "a + 1"}]}`: "expected true or false",
		fmt.Sprintf(billing, `, "checks": [{"formula": "amount * quantity < total"}]`):   "found a list",
	} {
		var form Form
		require.NoError(t, json.Unmarshal([]byte(text), &form))
		form.Complete()
		assert.ErrorContains(t, form.Vet(), want)
	}
}

func BenchmarkChecks(b *testing.B) {
	for _, rows := range []int{10, 1000, 10_000} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			form := formOf(b, fmt.Sprintf(billing, `, "checks": [{"formula": "sum(amount) == total"}]`))
			for b.Loop() {
				assert.Len(b, readParts(b, form, rows).Lines, rows)
			}
		})
	}
}

func TestAnyTextCanBeJudged(t *testing.T) {
	form := formOf(t, `{"fields": [{"name": "seller"}, {"name": "number"}, {"name": "note"}, {"name": "total", "type": "money"}, {"name": "date", "type": "date"},
		{"name": "paid", "type": "bool"}, {"name": "kind", "type": "enum", "options": ["BRL", "-"]}], "lines": [{"name": "item"}, {"name": "amount", "type": "money"}]}`)
	pieces := strings.Split("Total,:, ,  ,\t,|,\n,\n\n,#,*,**,(,),-, - ,1,12.50,R$,Nº,é,\u00a0,03/04/2027,Seller,Item,Qty,sim,[x],....,%,\xff,a@b.co,合同,\r", ",")
	random := rand.New(rand.NewPCG(1, 2))
	some := func(n int) (text string) {
		for range random.IntN(n) {
			text += pieces[random.IntN(len(pieces))]
		}
		return strings.ToValidUTF8(text, "\uFFFD")
	}
	for range 600 {
		claims := map[string]any{}
		for _, f := range form.Fields {
			value := some(3)
			claims[f.Name] = map[string]any{"snippet": value, "value": value, "confidence": 1}
		}
		reply, _ := json.Marshal(map[string]any{"fields": claims, "lines": []any{map[string]string{"item": some(3), "amount": some(2)}}})
		source := Source{Pages: []string{some(40), some(40)}, FirstPage: 1}
		for _, v := range readWith(t, form, source, string(reply)).Fields {
			assert.True(t, v.Doubtful() || v.Value == "" || v.Place != nil, "%q passed with no place in %q", v.Value, source.Pages)
		}
		assert.NotEmpty(t, form.Split(source))
	}
}
