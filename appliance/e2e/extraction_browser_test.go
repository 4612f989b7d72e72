package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

func TestBrowserMakesASchemaAndChecksABatchFromTheKeyboard(t *testing.T) {
	t.Parallel()
	invoice := BrazilianInvoices(1, 1)[0]
	s := Start(t, func(turn *Turn) {
		claims := Object{}
		for name, value := range invoice.Want {
			claims[name] = Object{"snippet": value, "value": value, "confidence": 1}
			if parts := strings.Split(value, "-"); strings.HasSuffix(name, "date") {
				claims[name].(Object)["snippet"] = parts[2] + parts[1] + parts[0]
			}
		}
		claims["issue_date"], claims["seller"] = claims["due_date"], Object{"snippet": "DANFE", "value": "DANFE", "confidence": 1}
		reply, _ := json.Marshal(Object{"fields": claims})
		Say(string(reply))(turn)
	})
	p := browse(t, s.URL)
	p.signIn(OwnerEmail)
	p.open("/extraction")
	p.see("No schemas yet")
	p.press("New schema")
	p.press("Start from an invoice")
	p.choose("03/04, if nothing else tells", "3 April")
	p.fill("Formula", "sum(amounts) == total")
	p.press("Save")
	p.see("neither a field nor a column")
	p.inspect("extraction-schema")
	p.fill("Formula", "sum(amount) == total")
	p.press("Save")
	p.told("Saved.")
	s.Must(put, "/api/extraction/schemas", Object{"name": "invoice", "lines": []Object{}, "checks": []Object{}})

	dir := t.TempDir()
	paths := []string{filepath.Join(dir, invoice.Name), filepath.Join(dir, "damaged.pdf")}
	require.NoError(t, os.WriteFile(paths[0], invoice.Data, 0o600))
	require.NoError(t, os.WriteFile(paths[1], invoice.Data[:60], 0o600))
	p.press("Document batch")
	p.fill("Title", "March invoices")
	p.do("attach", chromedp.SetUploadFiles(chromedp.CSS("input[type=file]"), paths))
	p.press("Start")
	p.see("To check: 1 · Failed: 1")
	p.inspect("extraction-batch")
	p.press("Check the fields")
	p.see("This looks like another field's value.")
	p.await(`!!document.querySelector(".sheet img")`)
	p.do("take the suggestions", chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierAlt)), chromedp.KeyEvent(kb.Enter), chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierAlt)))
	p.await(`document.querySelectorAll(".sheet img ~ mark").length === 1 && document.activeElement.value === "` + invoice.Want["issue_date"] + `"`)
	p.inspect("extraction-check")
	p.do("confirm", chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	p.see("Fields of " + invoice.Name)
	task := batchTasks(s.Client, "/api/batches/1")[0]
	s.Await(task, "done")
	assert.Equal(t, []string{"checked", invoice.Want["seller"], invoice.Want["issue_date"], invoice.Want["total"]},
		Strings(s.Get(task+"/extractions").Get("items.0.[status,fields.seller.value,fields.issue_date.value,fields.total.value]")))

	s.Must(patch, "/api/members/"+s.ID, Object{"language": "pt-BR"})
	p.open(strings.TrimPrefix(task, "/api") + "/extractions/1")
	p.see("corrigido de DANFE")
	p.press("Como foi lido")
	p.inspect("extraction-checked")
	p.open("/tasks?tab=batches")
	p.see("Concluído: 1 · Falhou: 1")
}
