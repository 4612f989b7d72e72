package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"deskhand/app/core/llm"
	"deskhand/app/formats/document"
	"deskhand/app/tools/extraction/fields"
	. "deskhand/appliance/harness"
	"deskhand/sandboxes/container"
)

// publicInvoices are the samples of invoice2data (MIT). Where its maintainers' label is missing or comes from their
// template and not the page, the value is model-labelled.
func publicInvoices(t *testing.T) (all []Invoice) {
	if os.Getenv("DESKHAND_DATA") == "" {
		return nil
	}
	added := map[string]map[string]string{
		"AmazonWebServices":      {"due_date": "2014-08-03"},
		"QualityHosting":         {"due_date": "2014-05-21"},
		"SammyMaystoneLinesTest": {"seller": "Sammy Maystone", "due_date": "2022-01-31", "total": "127.50"},
	}
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("DESKHAND_DATA"), "invoices", "*.p[dn][fg]"))
	require.NotEmpty(t, paths)
	for _, path := range paths {
		stem := strings.TrimSuffix(path, filepath.Ext(path))
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		labels, err := os.ReadFile(stem + ".json")
		require.NoError(t, err)
		given, invoice := gjson.GetBytes(labels, "0"), Invoice{Name: filepath.Base(path), Data: data, Want: map[string]string{}}
		for name, key := range map[string]string{"seller": "issuer", "number": "invoice_number", "issue_date": "date", "due_date": "date_due", "total": "amount", "seller_cnpj": "cnpj"} {
			invoice.Want[name] = cmp.Or(added[filepath.Base(stem)][name], given.Get(key).String())
		}
		for _, line := range given.Get("lines").Array() {
			description, _, _ := strings.Cut(line.Get("name").Str+line.Get("desc").Str, "\n")
			if amount := cmp.Or(line.Get("price_subtotal").String(), line.Get("price").String(), line.Get("price_unit").String()); amount != "" {
				invoice.Lines = append(invoice.Lines, map[string]string{"description": description, "amount": amount})
			}
		}
		if invoice.Lines == nil {
			invoice.Lines = []map[string]string{{"description": "Service A", "amount": "120.00"}, {"description": "Service B", "amount": "7.50"}}
		}
		all = append(all, invoice)
	}
	return all
}

// isRight lets a name have its legal form, and a description its code and further lines.
func isRight(name, got, want string) bool {
	switch a, err := decimal.NewFromString(got); {
	case (name == "total" || name == "amount") && err == nil:
		return a.Equal(decimal.RequireFromString(want))
	case name == "description":
		return strings.Contains(got, want)
	case name == "seller":
		return got == want || got == want+", Inc."
	}
	return got == want
}

// No model is needed to know what the checks are worth: every run of words in a document is tried as each field's value.
// With DESKHAND_DATA set, the public invoices are tried too.
func TestEvalInvoicesWhateverTheModelPicks(t *testing.T) {
	var form fields.Form
	require.NoError(t, json.Unmarshal([]byte(InvoiceSchema), &form))
	form.Lines = nil
	form.Complete()
	reader, tried, passable, all := document.Reader{Programs: container.New(container.FromEnvironment())}, 0, 0, 0
	generated := BrazilianInvoices(1, 3)
	for i, invoice := range append(generated, publicInvoices(t)...) {
		doc, err := reader.Read(t.Context(), invoice.Name, invoice.Data, document.Options{})
		require.NoError(t, err)
		passed, why := map[string]bool{}, map[string]fields.Doubt{}
		for _, pick := range picksOf(doc.Text) {
			claims := Object{}
			for _, f := range form.Fields {
				claims[f.Name] = Object{"snippet": pick, "value": pick, "confidence": 1}
			}
			reply, _ := json.Marshal(Object{"fields": claims})
			reading, err := form.Read(t.Context(), fields.Source{Pages: doc.Pages, FirstPage: 1, Blurred: doc.Blurred}, 1<<20,
				func(context.Context, []llm.Message, json.RawMessage) (string, error) { return string(reply), nil })
			require.NoError(t, err)
			for name, v := range reading.Fields {
				right := isRight(name, v.Value, invoice.Want[name])
				assert.True(t, right || v.Doubtful(), "%s: %s passed as %q, from %q", invoice.Name, name, v.Value, v.Snippet)
				if tried++; right && (v.Place != nil || v.Value == "") || v.Doubt == fields.Ambiguous {
					passed[name], why[name] = passed[name] || !v.Doubtful(), v.Doubt
				}
			}
		}
		for _, f := range form.Fields {
			if all++; passed[f.Name] {
				passable++
			} else {
				t.Logf("%s: even the right %s goes to review (%s)", invoice.Name, f.Name, why[f.Name])
				assert.True(t, i >= len(generated) || why[f.Name] == fields.Ambiguous, doc.Text)
			}
		}
	}
	t.Logf("%d picks tried; a model that is right passes %d of %d fields unreviewed", tried, passable, all)
}

// picksOf lists nothing, each cell, what follows its colon, and each word with a digit.
func picksOf(text string) []string {
	picks := []string{""}
	for cell := range strings.SplitSeq(strings.ReplaceAll(text, "\n", "  "), "  ") {
		_, after, _ := strings.Cut(cell, ": ")
		before, _, _ := strings.Cut(cell, " - ")
		picks = append(picks, strings.TrimSpace(cell), after, strings.TrimSpace(before))
		picks = append(picks, slices.DeleteFunc(strings.Fields(cell), func(word string) bool { return !strings.ContainsAny(word, "0123456789") })...)
	}
	slices.Sort(picks)
	return slices.Compact(picks)
}
