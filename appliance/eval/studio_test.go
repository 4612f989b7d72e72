//go:build ollama

package eval

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

// With DESKHAND_SHOTS naming a folder, the decks are saved there.
func TestEvalTotalsAndADeck(t *testing.T) {
	owner, verify := start(t)
	owner.Must("PUT", "/api/brand", Object{"company": "Acme Fasteners", "footer": "For internal use"})
	sample, err := os.ReadFile(filepath.Join(Root(), "testdata", "sales.csv"))
	require.NoError(t, err)
	const request = "Total these sales by region and give me a slide deck."
	cases := []struct {
		request, name, content string
		totals                 []string
	}{
		{request, "sales.csv", string(sample), []string{"North | 7,310.85", "South | 4,265.40", "East | 5,980.25", "West | 2,874.50"}},
		{request, "q4 export.csv", "Sales export;;\n;;\nRegion;Customer;Amount\nCoast;Acme;1.200,50\nInland;Beta;300,25\nCoast;Gamma;99,50\nInland;Delta;2.000,00\nTotal;;3.600,25\n",
			[]string{"Coast | 1,300.00", "Inland | 2,300.25"}},
		{"Make a PowerPoint with the revenue of each product.", "orders.csv", "order,product,revenue\n1,Bolts,10.10\n2,Nuts,20.20\n3,Bolts,30.30\n4,Washers,5.05\n",
			[]string{"Bolts | 40.40", "Nuts | 20.20", "Washers | 5.05"}},
		{"Some estas vendas por região e me dê uma apresentação de slides.", "vendas.csv", "regiao;valor\nSul;1.000,10\nNorte;250,00\nSul;500,20\nNorte;49,99\n",
			[]string{"Sul | 1,500.30", "Norte | 299.99"}},
	}
	right := 0
	for _, c := range cases {
		started := time.Now()
		task := owner.Assign("clerk", Object{"body": c.request, "files": []Object{Attach(c.name, c.content)}, "limits": Object{"minutes": 6, "actions": 8}})
		view, deck := settle(owner, task), ""
		for _, name := range Strings(owner.Get(task + "/files").Get(`items.#(name%"*.pptx")#.name`)) {
			deck = owner.Get(task + "/files/" + name + "/preview").Get("text").Str
			if folder := os.Getenv("DESKHAND_SHOTS"); folder != "" {
				require.NoError(t, os.WriteFile(filepath.Join(folder, c.name+".pptx"), []byte(owner.Get(task+"/files/"+name).Body), 0o600))
			}
		}
		good := view.Get("status").Str == "done" && !strings.Contains(deck, "{") &&
			!slices.ContainsFunc(c.totals, func(total string) bool { return !strings.Contains(deck, total) })
		if good {
			right++
		}
		t.Logf("right=%t %s in %.0f s, calls %v: %s%s", good, view.Get("status"), time.Since(started).Seconds(),
			owner.Events(task, "turn", "calls"), view.Get("result"), view.Get("error"))
		owner.Must("POST", task+"/stop", nil)
	}
	t.Logf("%s: %d of %d right", os.Getenv("DESKHAND_MODEL"), right, len(cases))
	assert.Positive(t, right)
	verify()
}

// Each file goes the whole way, from an attachment to SQL. The expected values are all text, with their line ends as saved.
func TestEvalCSVSpectrum(t *testing.T) {
	if os.Getenv("DESKHAND_DATA") == "" {
		t.Skip("name the folder of the data sets, as in: make eval DATA=folder")
	}
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("DESKHAND_DATA"), "csv-spectrum", "*.csv"))
	require.NotEmpty(t, paths)
	s, right := Start(t), 0
	driver := Drive(s.Model)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		expected, err := os.ReadFile(strings.TrimSuffix(path, ".csv") + ".json")
		require.NoError(t, err)
		dump := Python(`import json; print(json.dumps(sql("SELECT coalesce(COLUMNS(*)::VARCHAR, '') AS '\\0' FROM t").to_dict('records')))`)
		answer := s.Results(s.Assign("clerk", Object{"body": driver.Plan(dump), "files": []Object{Attach("t.csv", string(content))}}))[0]
		got, _, _ := strings.Cut(answer, "\n")
		want, _ := json.Marshal(gjson.Parse(strings.ReplaceAll(string(expected), `\r\n`, `\n`)).Value())
		if assert.JSONEq(t, string(want), got, filepath.Base(path)) {
			right++
		}
	}
	t.Logf("csv-spectrum: %d of %d files give every expected value", right, len(paths))
}
