package report

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/formats/table"
)

// sketch spells a document's headings and blocks on one line.
func sketch(t *testing.T, r Request) string {
	d, err := parse(DOCX, r, 100)
	require.NoError(t, err)
	var parts []string
	for _, s := range d.Sections {
		if s.Heading != nil {
			parts = append(parts, strings.Repeat("#", s.Level)+s.Heading.String())
		}
		for _, b := range s.Blocks {
			switch p := b.Paragraph; {
			case b.Grid != nil:
				parts = append(parts, fmt.Sprint(b.Grid.All()[:min(len(b.Grid.Rows)+1, 2)], b.Grid.Note))
			case b.Chart != nil:
				parts = append(parts, b.Chart.Type)
			case b.Picture != nil:
				parts = append(parts, "picture "+b.Picture.Caption)
			case p.Item && p.List > 0:
				parts = append(parts, fmt.Sprint(strings.Repeat(">", p.Depth), p.Number, " ", p.Text))
			default:
				parts = append(parts, strings.Repeat(">", p.Depth)+p.Text.String())
			}
		}
	}
	return strings.Join(parts, " / ")
}

const regions = "[[Region Total sales] [North 152,340.50]]"

func TestMarkdownAsModelsWriteIt(t *testing.T) {
	for markdown, want := range map[string]string{
		"# Sales Review\n### A\nx\n---\n##### B\ny":      "#A / x / ##B / y",
		"\uFEFF## A\r\none\r\ntwo<br>three":              "#A / one\ntwo\nthree",
		"See `[[ TABLE : regions; ]]`. It shows":         "See / " + regions + " / It shows",
		"```sql\n[[table:\n regions\n]]\n```":            regions,
		"```[[bar chart: regions]]\n```":                 "bar",
		"[[Chart months]] [[chart: `none`]]":             "line / No rows.",
		"[[table: none]][[table: orders]]":               "[[Region Total]]No rows. / [[Order id Customer Amount] [1 Customer number 1 1.25]]First 100 of 130 rows.",
		"## Up [[value: total]]\n- **[[value: total]]**": "#Up 250,120.40 / >250,120.40",
		"a|b\n-|-\nx\\|y|[[value: total]]":               "[[a b] [x|y 250,120.40]]",
		"[[value: word]]":                                "</script><b>*x*</b> & [[table: y]] \uFFFD'\"",
		"2*3*4, a*b*(c+d)*2, 2**8**2, 1_000_0, 5~6~7":    "2*3*4, a*b*(c+d)*2, 2**8**2, 1_000_0, 5~6~7",
		"*a* **b** `c*d*` \\*e\\* R&amp;D &#xFDD0;0":     "a b c*d* *e* R&D 0",
		"<div>x</div> a<b [[1,2]]\n\n[n]: note":          "<div>x</div> a<b [[1,2]] / [n]: note",
		"[x](javascript:f) <ftp://y> <https://z.test>":   "x (javascript:f) <ftp://y> https://z.test",
		"3. a\n   - b\n\n   c\n4. d\n\nIn\n\n2027.":      ">3 a / >>b / >c / >4 d / In / 2027.",
		"![Trend](my%20chart.png) ![](my chart.png)":     "picture Trend / picture ",
		`## A\n\n- x`:                 "#A / >x",
		`C:\new\notes`:                `C:\new\notes`,
		"```markdown\n## A\n- x\n```": "#A / >x",
	} {
		assert.Equal(t, want, sketch(t, request(markdown)), markdown)
	}
}

func TestSQLReachesTheDatabaseUnchanged(t *testing.T) {
	for _, sql := range []string{
		`SELECT a*b*c, _x_ || ']]' AS "it]]'s" FROM t`, "SELECT [[1],[2]][1][1]", "SELECT 'it''s' -- don't\n\nFROM t\n# 1",
	} {
		var asked []string
		r := request("a|b\n-|-\nx|[[value: " + sql + "]]")
		r.Query = func(sql string, _ int) (*table.Result, error) {
			asked = append(asked, sql)
			return answers["total"], nil
		}
		assert.Equal(t, "[[a b] [x 250,120.40]]", sketch(t, r))
		assert.Equal(t, []string{sql}, asked)
	}
}

func TestTheShortcutAddsWhatIsMissing(t *testing.T) {
	for _, c := range [][3]string{
		{"", "regions", "#Total sales by region / bar / " + regions},
		{"## Totals", "regions;", "#Totals / bar / " + regions},
		{"## Notes\nx", "regions", "#Notes / x / #Total sales by region / bar / " + regions},
		{"[[table: regions]]", "regions", regions + " / bar"},
		{"", "total", "[[Sum] [250,120.40]]"},
		{"", "none", "[[Region Total]]No rows."},
	} {
		r := request(c[0])
		r.SQL = c[1]
		assert.Equal(t, c[2], sketch(t, r))
	}
}

func TestErrorsSayWhatToCorrect(t *testing.T) {
	for markdown, want := range map[string]string{
		"":                                 "nothing under the title",
		"[[graph: regions]]":               `"[[graph: regions]]" is no directive`,
		"[[SELECT 1]]":                     "is no directive",
		"[table: SELECT a FROM b]":         "is no directive",
		"[[table: SELECT 'a]]":             "is not closed",
		"[[table:]]":                       "the query is missing",
		"[[table: regions]] [[pie: gone]]": "[[pie: gone]]: no such table",
		"[[value: regions]]":               "this gives 3 and 2",
		"[[value: null]]":                  "NULL",
		"[[pie: regions]]":                 "none negative",
		"[[chart: total]]":                 "a column of labels",
		"[[bar: orders]]":                  "at most 60 labels, and this gives 130",
		"[[table: wider]]":                 "too wide for the page with its 40 columns",
		"a|b\n-|-\n1|2|3":                  "more cells than the header",
		"a|b\n-|-\n1|" + strings.Repeat("x ", 4e3): "taller than a slide",
		"![](https://example.test/a.png)":          "only the task's own files",
		"![](notes.txt)":                           "PNG or JPEG",
		"![](gone.png)":                            `"gone.png": file does not exist`,
		strings.Repeat("- a\n", 4000):              "more than 3000 headings",
		strings.Repeat("# a\n", 300):               "more than 200 slides",
		strings.Repeat("[[value: total]]", 201):    "more than 200 directives",
		strings.Repeat("x", 300<<10):               "longer than 256 KB",
	} {
		_, err := Write(PPTX, request(markdown))
		assert.ErrorContains(t, err, want)
	}
	_, err := Write(DOCX, Request{Title: "Memo", Markdown: "[[table: regions]]"})
	assert.ErrorContains(t, err, "no data to query")
}

func TestValuesFollowTheLocale(t *testing.T) {
	brazil := Locale{"pt-BR", "DD/MM/YYYY", "1.234,56"}
	for _, c := range []struct {
		locale              Locale
		column, value, want string
	}{
		{Locale{}, "n:decimal", "-123456789012345678901.10", "-123,456,789,012,345,678,901.10"},
		{Locale{}, "n:integer", "-123", "-123"},
		{brazil, "n:decimal", "1234.50", "1.234,50"},
		{Locale{NumberFormat: "1 234,56"}, "n:integer", "1234567", "1\u00a0234\u00a0567"},
		{Locale{}, "n:float", "1234.675", "1,234.68"},
		{Locale{}, "n:float", "0.30000000000000004", "0.300"},
		{Locale{}, "n:float", "1200", "1,200"},
		{brazil, "n:float", "1.5e-09", "1,5e-09"},
		{Locale{}, "n:float", "nan", "nan"},
		{Locale{}, "fiscal_year:integer", "2027", "2027"},
		{Locale{}, "last_year:integer", "52027", "52,027"},
		{Locale{}, "paid:integer", "2027", "2,027"},
		{Locale{}, "CustomerID:integer", "123456", "123456"},
		{Locale{}, "count(order_id):integer", "123456", "123,456"},
		{brazil, "d:date", "2027-01-31", "31/01/2027"},
		{brazil, "d:moment", "2027-01-31 00:00:00", "31/01/2027"},
		{Locale{DateFormat: "MM/DD/YYYY"}, "d:moment", "2027-01-31 14:05:00+02", "01/31/2027 14:05:00+02"},
		{brazil, "b:bool", "false", "Não"},
	} {
		assert.Equal(t, c.want, newLocale(c.locale).column(answer("a|"+c.column, "x|"+c.value), 1).show(c.value), c.column)
	}
}

func TestChartsArrangeTheirRows(t *testing.T) {
	for want, result := range map[string]*table.Result{
		"line [2027-01 2027-02 2027-03] North[10 20 ] South[5  7]": answers["months"],
		"bar [2026 2027] Plan[1 3] Actual[2 ]":                     answer("year:integer|plan:integer|actual:integer", "2026|1|2", "2027|3|"),
		"bar [7 · Ink 8 · (blank)] N[1 2]":                         answer("store:integer|name|n:integer", "7|Ink|1", "8||2"),
		"bar [a b] N[1 2]":                                         answer("n:integer|name", "1|a", "2|b"),
		"bar [2027-01 2027-02] a[1 2]":                             answer("name|month|n:integer", "a|2027-01|1", "a|2027-02|2"),
	} {
		c, err := newChart("chart", result, newLocale(Locale{}))
		require.NoError(t, err)
		got := fmt.Sprint(c.Type, " ", c.Labels)
		for _, s := range c.Series {
			got += fmt.Sprint(" ", s.Name, s.Shown)
		}
		assert.Equal(t, want, got)
	}
	_, err := newChart("bar", answer("name|n:integer", "a|1", "a|2"), newLocale(Locale{}))
	assert.ErrorContains(t, err, "GROUP BY")
}

func TestAnyAccentStaysReadable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 500 {
		accent := fmt.Sprintf("%06X", random.IntN(1<<24))
		s := newStyle(Brand{Accent: "#" + accent}, i%2 == 0)
		assert.Equal(t, accent, s.Accent.String())
		assert.GreaterOrEqual(t, min(s.OnAccent.contrast(s.Accent), s.Strong.contrast(s.Paper), s.Strong.contrast(s.Panel)), 4.5, accent)
	}
}
