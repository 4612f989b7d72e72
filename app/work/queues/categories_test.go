package queues

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKeywordsChooseTheCategory(t *testing.T) {
	t.Parallel()
	q := &Queue{Default: "Other", Categories: []Category{
		{Name: "Invoices", Keywords: []string{"Nota Fiscal", "invoice", "NF-e"}},
		{Name: "Leaving", Keywords: []string{"rescisão", "aviso prévio"}},
		{Name: "Computers", Keywords: []string{"IT", "合同"}},
		{Name: "Other"},
	}}
	for _, c := range []struct{ title, body, want string }{
		{"RESCISAO de contrato", "", "Leaving"},
		{"Rescisa\u0303o", "", "Leaving"},
		{"Dúvida", "Segue a nota\n  fiscal.", "Invoices"},
		{"Two invoices", "", "Invoices"},
		{"In\u00advoice", "", "Invoices"},
		{"nf e 123", "", "Invoices"},
		{"An item with nothing", "", "Other"},
		{"For IT, please", "", "Computers"},
		{"请审批合同吧", "", "Computers"},
		{"Reinvoice", "", "Other"},
		{"Rescisão", "The invoice is attached.", "Leaving"},
		{"Help", "Invoice, rescisão e aviso previo", "Leaving"},
		{"Invoice and rescisão", "", "Invoices"},
		{"", "", "Other"},
	} {
		assert.Equal(t, c.want, q.categoryOf(c.title, c.body).Name, "%q %q", c.title, c.body)
	}
	assert.Empty(t, (&Queue{}).categoryOf("Anything", "").Name)
}
