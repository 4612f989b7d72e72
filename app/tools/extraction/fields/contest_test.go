package fields

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestALabelThatFitsIsNotEnough(t *testing.T) {
	const total, date, seller = `"label": "Total", "type": "money"`, `"label": "Issue date", "type": "date"`, `"label": "Seller name"`
	const cnpj, number, buyers = `"label": "Seller CNPJ", "type": "cnpj"`, `"label": "Invoice number"`, "11.444.777/0001-61"
	const plan, status = `"label": "Plan", "type": "enum", "options": ["Basic", "Premium"]`, `"label": "Status", "type": "enum", "options": ["paid", "open"]`
	for _, c := range []struct {
		field, text, pick string
		doubt             Doubt
	}{
		{total, "Total   100.00\nTotal due   120.00", "100.00", Several},
		{total, "Total   100.00\nSales tax   8.00\nTotal after charges   108.00", "100.00", Several},
		{total, "Total   100.00\nShipping   8.00\nPlease pay   108.00", "100.00", Several},
		{total, "Total   100,00\nDesconto   10,00\nTotal a pagar   90,00", "100,00", Several},
		{total, "Total   100.00\nDeposit   60.00\nBalance due   40.00", "100.00", ""},
		{total, "Total   45,90\nDinheiro   50,00\nTroco   4,10", "45,90", ""},
		{total, "Total savings   15.00\nYou pay   85.00", "15.00", Unlabelled},
		{total, "Total to pay   85.00", "85.00", ""},
		{total, "Item    Net    VAT    Gross\nBolts    10.00    2.00    12.00\nTotal    10.00    2.00    12.00", "10.00", Several},
		{total, "Total: 3 items   45.90", "3", Unsupported},
		{total, "Total   1 234", "1", Unsupported},
		{total, "Total   R$ 1,2 mil", "1,2", Unsupported},
		{total, "Total   108.00 incl. VAT", "108.00", ""},
		{total, "Total   - 108.00", "108.00", Ambiguous},
		{total, "Total   108.00   CR", "108.00", Ambiguous},
		{`"label": "Desconto", "type": "money"`, "Desconto   - R$ 10,00", "10,00", ""},
		{date, "March 31, 2027\nService date: 03/25/2027", "03/25/2027", Unlabelled},
		{date, "Billing date: 03/25/2027", "03/25/2027", ""},
		{`"label": "Due date", "type": "date"`, "Vencimento: 25/03/2027 25/04/2027", "25/03/2027", Several},
		{seller, "Alfa Ltda\nRua X, 1\n\nCliente: Beta Ltda\nVendedor: Carlos Souza", "Carlos Souza", Several},
		{seller, "From:\nAccounts Department\nAlfa Ltd\n\nTo:\nBeta Ltd", "Accounts Department", Several},
		{seller, "Beta GmbH\nHauptstr. 1\n\nKunde: 4411\n\n\nAlfa GmbH", "Beta GmbH", Unlabelled},
		{cnpj, "Emitente\nAlfa Ltda\n\nCobrar de\nBeta Ltda\nCNPJ " + buyers, buyers, Unlabelled},
		{number, "Ref: A-17\nNo. 12 High Street", "12", Unsupported},
		{number, "Invoice no: 2027 0045", "2027", Unsupported},
		{number, "Nº 4471 Série 1", "4471", ""},
		{plan, "Plan: ( ) Basic (x) Premium", "Basic", Unsupported},
		{plan, "Plan: ( ) Basic (x) Premium", "Premium", ""},
		{plan, "Plan: Basic ☐ Premium ☒", "Basic", Unsupported},
		{plan, "Plan: Basic ☒ Premium ☐", "Basic", ""},
		{status, "A\nB\nC\nAmount paid   0.00", "paid", Unlabelled},
		{status, "A\nB\nC\nPAID", "paid", ""},
	} {
		form := formOf(t, `{"fields": [{"name": "x", `+c.field+`}]}`)
		v := readWith(t, form, Source{Pages: []string{c.text}}, fmt.Sprintf(`{"fields": {"x": {"snippet": %[1]q, "value": %[1]q, "confidence": 1}}}`, c.pick)).Fields["x"]
		assert.Equal(t, c.doubt, v.Doubt, "%q in %q", c.pick, c.text)
	}
}

func TestACheckChoosesBetweenTotals(t *testing.T) {
	form := formOf(t, `{"fields": [{"name": "subtotal", "type": "money"}, {"name": "tax", "type": "money"}, {"name": "total", "type": "money"}], "checks": [{"formula": "subtotal + tax == total"}]}`)
	r := readWith(t, form, Source{Pages: []string{"Net   100.00\nTotal   100.00\nVAT   20.00\nTotal due   120.00"}}, `{"fields": {
		"subtotal": {"snippet": "Net 100.00", "value": "100.00", "confidence": 1}, "tax": {"snippet": "VAT 20.00", "value": "20.00", "confidence": 1},
		"total": {"snippet": "Total due 120.00", "value": "120.00", "confidence": 1}}}`)
	assert.False(t, r.Doubtful(), "%+v", r.Fields["total"])
}

func TestARowsTextIsHeldToItsColumnAndASumIsNoRow(t *testing.T) {
	form := formOf(t, `{"fields": [{"name": "note"}], "lines": [{"name": "description"}, {"name": "amount", "type": "money"}]}`)
	const coded = "Code    Description    Unit    Amount\nAB-1    Bolts          box      10.00\n"
	for _, c := range []struct {
		text, pick string
		doubtful   bool
	}{
		{coded, "Bolts", false},
		{coded, "AB-1", true},
		{coded, "box", true},
		{coded, "10.00", true},
		{"Bolts    box    10.00", "Bolts", false},
		{"Bolts    box    10.00", "box", true},
		{"Item    Descrição do produto    Valor\n1       Cabo                    10.00", "Cabo", false},
		{"Description    Amount\nVAT 20%    10.00", "VAT 20%", true},
		{"Description    Amount\nCarried forward    10.00", "Carried forward", true},
		{"Description    Taxes    Amount\nBolts    VAT 20%    10.00", "Bolts", false},
		{"Description    Debit    Credit\nRefund                   10.00", "Refund", true},
	} {
		r := readWith(t, form, Source{Pages: []string{c.text}}, fmt.Sprintf(`{"fields": {}, "lines_confidence": 1, "lines": [{"description": %q, "amount": "10.00"}]}`, c.pick))
		assert.Equal(t, c.doubtful, r.Count((*Value).Doubtful) > 0, "%q in %q", c.pick, c.text)
	}
}

func TestInvoicesAreToldApartThoughTheFormTakesNoNumber(t *testing.T) {
	form := formOf(t, `{"fields": [{"name": "total", "type": "money"}]}`)
	assert.Len(t, form.Split(Source{FirstPage: 1, Pages: []string{"Invoice 11\nTotal 5.00", "No. 3 High Street", "Invoice 12\nTotal 7.00"}}), 2)
}

func TestTwoSellersInvoicesOfOneNumberAreNoDuplicates(t *testing.T) {
	form := formOf(t, `{"fields": [{"name": "seller"}, {"name": "seller_cnpj", "type": "cnpj"}, {"name": "number"}]}`)
	identity := func(values string) string {
		r := Reading{Fields: Values{}}
		for i, value := range strings.Split(values, ",") {
			r.Fields[form.Fields[i].Name] = &Value{Found: Found{Value: value}}
		}
		return form.Identity(&r)
	}
	assert.NotEqual(t, identity("Alfa Ltd,,1001"), identity("Gama Inc,,1001"))
	assert.Equal(t, identity("Alfa Ltd,,1001"), identity("ALFA LTD.,,01001"))
	assert.Equal(t, identity("Alfa,11.222.333/0001-81,7"), identity("Alfa Ltda,11.222.333/0001-81,7"))
}
