//go:build ollama

package eval

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

// score counts values. One that goes to review can be right too.
type score struct{ all, right, reviewed, unreviewed int }

func (s *score) add(t *testing.T, name string, v gjson.Result, right bool, want string) {
	doubt := v.Get("doubt").Str
	s.all++
	switch {
	case doubt != "":
		s.reviewed++
		t.Logf("  review (%s) %s: %q from %q, expected %q", doubt, name, v.Get("value").Str, v.Get("snippet").Str, want)
	case !right:
		s.unreviewed++
		t.Logf("  WRONG AND UNREVIEWED %s: %q from %q, expected %q", name, v.Get("value").Str, v.Get("snippet").Str, want)
	}
	if right {
		s.right++
	}
}

// addLines pairs rows by their amounts. A row that was left out counts as reviewed only if the table was flagged.
func (s *score) addLines(t *testing.T, x gjson.Result, wanted []map[string]string) {
	wanted = slices.Clone(wanted)
	for _, line := range x.Get("lines").Array() {
		fits := func(want map[string]string, name string) bool {
			return isRight(name, line.Get(name+".value").Str, want[name])
		}
		i := slices.IndexFunc(wanted, func(want map[string]string) bool { return fits(want, "amount") && fits(want, "description") })
		if i < 0 {
			i = slices.IndexFunc(wanted, func(want map[string]string) bool { return fits(want, "amount") || fits(want, "description") })
		}
		for _, name := range []string{"description", "amount"} {
			if v := line.Get(name); i >= 0 {
				s.add(t, name, v, fits(wanted[i], name), wanted[i][name])
			} else if x.Get(`flags.#(=="rows")`).Exists() && !v.Get("doubt").Exists() {
				s.add(t, name, gjson.Parse(fmt.Sprintf(`{"doubt":"rows","value":%s}`, v.Get("value").Raw)), false, "no such row")
			} else {
				s.add(t, name, v, false, "no such row")
			}
		}
		if i >= 0 {
			wanted = slices.Delete(wanted, i, i+1)
		}
	}
	for _, want := range wanted {
		for name, value := range want {
			s.add(t, "missing row's "+name, gjson.Parse(fmt.Sprintf(`{"doubt":%q}`, x.Get(`flags.#(=="rows")`).Str)), false, value)
		}
	}
}

func (s score) String() string {
	return fmt.Sprintf("%d values: %d right, %d sent to review (%d%%), %d wrong and unreviewed", s.all, s.right, s.reviewed, 100*s.reviewed/max(s.all, 1), s.unreviewed)
}

// DESKHAND_INVOICES, a regular expression, chooses the files by name. Nobody answers a field check.
func TestEvalInvoicesWithAModel(t *testing.T) {
	owner, verify := start(t)
	owner.Must("PUT", "/api/models/default", Object{"context": 4096})
	chosen := regexp.MustCompile(os.Getenv("DESKHAND_INVOICES"))
	for _, set := range []struct {
		name, dates string
		invoices    []Invoice
	}{{"public", "unstated", publicInvoices(t)}, {"Brazilian, generated", "day_first", BrazilianInvoices(2, 6)}} {
		owner.Must("PUT", "/api/extraction/schemas", InvoiceSchema)
		owner.Must("PUT", "/api/extraction/schemas", Object{"name": "invoice", "date_order": set.dates})
		var head, lines score
		for _, invoice := range set.invoices {
			if !chosen.MatchString(invoice.Name) {
				continue
			}
			started := time.Now()
			batch := owner.Must("POST", "/api/employees/clerk/batch", Object{"schema": "invoice", "files": []Object{Attach(invoice.Name, string(invoice.Data))}})
			task := "/api/tasks/" + owner.Get("/api/batches/"+batch.Get("id").Str+"/documents").Get("items.0.task").Str
			view := settle(owner, task)
			x := owner.Get(task + "/extractions").Get("items.0")
			t.Logf("%s: %s%s in %.0f s, flags %s. The model wrote %s", invoice.Name, x.Get("status"), view.Get("error"), time.Since(started).Seconds(),
				x.Get("flags"), gjson.Get(fmt.Sprint(owner.Events(task, "consulted", "text")), "@ugly"))
			if !assert.True(t, x.Exists(), view.Body) {
				continue
			}
			for _, name := range slices.Sorted(maps.Keys(invoice.Want)) {
				v := x.Get("fields." + name)
				head.add(t, name, v, isRight(name, v.Get("value").Str, invoice.Want[name]), invoice.Want[name])
			}
			lines.addLines(t, x, invoice.Lines)
		}
		t.Logf("%s, %s invoices. Fields, %v. Line items, %v.", os.Getenv("DESKHAND_MODEL"), set.name, head, lines)
		assert.Zero(t, head.unreviewed+lines.unreviewed)
	}
	verify()
}
