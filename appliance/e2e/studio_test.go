package e2e

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	. "deskhand/appliance/harness"
)

const (
	salesCSV = "\ufeffVendas;;\r\n;;\r\nregion;code;amount\r\nNorth;007;1.000\r\nSouth;12;0,10\r\nNorth;13;1.111,11\r\nSouth;14;0,20\r\nTotal;;2.111,41\r\n"
	totals   = "SELECT region, sum(amount) AS total FROM sales GROUP BY region ORDER BY region"
)

var sales = []Object{Attach("sales.csv", salesCSV)}

func inspect(arguments Object) Use { return Use{Tool: "inspect_data_file", Arguments: arguments} }

func TestSQLAndPythonSeeTheSameExactTable(t *testing.T) {
	d := atDesk(t)
	results := d.Results(d.give(sales, Use{Tool: "list_data_tables", Arguments: Object{}}, SQL(totals),
		Python("by = sales.groupby('region').amount.sum()\nprint(by.to_dict(), sales.code[0])"),
		Python("```python\nprint(pd.read_csv('sales.csv').amount.sum(), sql('SELECT sum(amount) s FROM sales').s[0], (by / by.sum() * 100).round(2).tolist())\n```"),
		Python("doubled = sales.assign(amount=sales.amount * 2 * 1 * 1)"), SQL("SELECT sum(amount)::DECIMAL(9,2) AS s FROM doubled"),
		SQL("SELECT count(*) AS n FROM 'sales.csv'"), SQL("FROM sails"), Python("def f():\n  return 1 / 0\nf()")))
	assert.Contains(t, results[0], "Table sales (sales.csv, 4 rows): region text, code text, amount decimal\n")
	assert.Contains(t, results[1], "| North | 2111.11 |\n| South | 0.30 |")
	assert.Contains(t, results[1], `Left out as totals of other rows: row 8`)
	assert.Contains(t, results[2], "{'North': Decimal('2111.11'), 'South': Decimal('0.30')} 007")
	assert.Contains(t, results[3], "2111.41 2111.41 [99.99, 0.01]")
	assert.Contains(t, results[5], "| 4222.82 |")
	assert.Contains(t, results[6], "| 4 |")
	assert.Contains(t, results[7], "The tables are: sales.")
	assert.Regexp(t, `(?s)line 2, in f.*return 1 / 0.*ZeroDivisionError`, results[8])
}

func TestAnAmbiguousColumnIsAskedAboutAndThenChosen(t *testing.T) {
	d := atDesk(t)
	const sum = "SELECT sum(weight) AS s FROM loads"
	task := d.give([]Object{Attach("loads.csv", "item,weight\na,1.234\nb,12.500\n")},
		SQL("SELECT count(item) FROM loads"), SQL(sum), Python("loads"), inspect(Object{"name": "loads.csv"}),
		inspect(Object{"name": "loads.csv", "decimal": "comma"}), SQL(sum+" "), Python("loads.weight.sum()"),
		Use{Tool: "query_data", Arguments: Object{"sql": "SELECT 1.234 AS x", "save_as": "ours.csv"}}, SQL("FROM ours"))
	results := d.Results(task)
	assert.Contains(t, results[0], "| 2 |", "a query that does not use the column works")
	for _, result := range results[1:4] {
		assert.Contains(t, result, `The column "weight" of loads.csv can be read in two ways: "1.234" is 1.234 with decimal "point", and 1234 with decimal "comma"`)
	}
	assert.Contains(t, results[5], "| 13734 |")
	assert.Equal(t, "13734", results[6])
	assert.Contains(t, results[8], "| 1.234 |", "what we wrote ourselves is no question")

	d.Continue(task, d.Plan(SQL(sum)), Attach("loads.csv", "item,weight\na,2.345\n"))
	assert.Contains(t, d.Results(task)[9], "two ways", "a choice is for one version of a file")
}

func TestEveryKindOfDataFileIsATable(t *testing.T) {
	d := atDesk(t)
	task := d.give(append([]Object{Attach("2027 Relatório.json", `[{"a": 1.10}]`), Attach("order.csv", "group,Unit price,n\nx,1,2"), Attach("broken.xlsx", "PK\x03\x04\x00"), Attach("bad.parquet", "PAR1\x00\x00PAR1")}, sales...),
		Python(`with pd.ExcelWriter('book.xlsx') as w:
    pd.DataFrame({'n': [1, 2]}).to_excel(w, sheet_name='Jan', index=False); pd.DataFrame({'n': [3]}).to_excel(w, sheet_name='Fev 27', index=False)
sales.to_parquet('copy.parquet')
import zipfile
with zipfile.ZipFile('all.zip', 'w') as z: z.write('sales.csv', 'old/q4.csv')`),
		SQL("SELECT (SELECT sum(n) FROM book_jan) + (SELECT n FROM book_fev_27) AS n, (SELECT sum(amount) FROM copy) AS p, (SELECT count(*) FROM all_old_q4) AS z, (FROM t_2027_relatorio) AS j"),
		Use{Tool: "list_data_tables", Arguments: Object{}}, Use{Tool: "read_file", Arguments: Object{"name": "copy.parquet"}})
	results := d.Results(task)
	assert.Contains(t, results[1], "| 6 | 2111.41 | 4 | 1.10 |")
	assert.Contains(t, results[2], `Table "order" (order.csv, 1 rows): "group" text, "Unit price" integer, n integer`)
	assert.Contains(t, results[2], "broken.xlsx is damaged")
	assert.Contains(t, results[2], "bad.parquet is damaged")
	assert.Contains(t, results[3], "| North | 13 | 1111.11 |")
}

func TestASavedAnswerKeepsTextTextAndNumbersNumbers(t *testing.T) {
	d := atDesk(t)
	save := func(name string) Use {
		return Use{Tool: "query_data", Arguments: Object{"sql": "SELECT '=1+1' AS f, -5 AS n FROM range(120)", "save_as": name}}
	}
	task := d.give(nil, save("out.csv"), save("out.xlsx"), save("out.pdf"))
	results := d.Results(task)
	assert.Contains(t, results[0], "the first 50 of 120 rows.\nSaved all 120 rows as out.csv.")
	assert.Contains(t, results[2], "must end in .csv or .xlsx")
	assert.Equal(t, 120, strings.Count(d.Get(task+"/files/out.csv").Body, "'=1+1,-5"))
	book, err := excelize.OpenReader(strings.NewReader(d.Get(task + "/files/out.xlsx").Body))
	require.NoError(t, err)
	formula, _ := book.GetCellFormula("out", "A2")
	cell, _ := book.GetCellValue("out", "A2")
	kind, _ := book.GetCellType("out", "B2")
	assert.Equal(t, []any{"", "=1+1", excelize.CellTypeUnset}, []any{formula, cell, kind}, "a cell with no type is a number")
}

func TestAKernelKeepsItsStateWithinATaskOnly(t *testing.T) {
	d := atDesk(t)
	task := d.give(nil, Shell("mkdir lib; echo 'x = 41' > lib/mine.py"), Python("from lib.mine import x\nplt.plot([1, 2]); plt.show()"), Python("x + 1"),
		Python("import os; os._exit(1)"), Python("x"), Python("y = 2"), Use{Tool: "ask_human", Arguments: Object{"question": "Go on?"}}, Python("'y' in dir()"))
	d.Decide(d.Decision(task), "answer", Object{"note": "Yes"})
	results := d.Results(task)
	assert.Contains(t, results[1], "Saved in the task: figure-1.png")
	assert.Equal(t, "42", results[2])
	assert.Contains(t, results[3], "variables were lost")
	assert.Contains(t, results[4], "NameError")
	assert.Contains(t, results[7], "False\nPython was restarted", "a task that waits holds no kernel")
	assert.Equal(t, []string{"(False, [])"}, d.do(Python("import os\n('x' in dir(), os.listdir())")))
}

func TestAScanIsReadInPortuguese(t *testing.T) {
	d := atDesk(t)
	results := d.do(Python(`plt.figure(figsize=(8, 2)).text(0.05, 0.5, 'Rescisão do contrato: R$ 1.250,75', size=24); plt.savefig('scan.png', dpi=150)`),
		inspect(Object{"name": "scan.png", "ocr": true}))
	assert.Contains(t, results[1], "Rescisão do contrato: R$ 1.250,75")
}

func logo() string {
	var picture bytes.Buffer
	png.Encode(&picture, image.NewGray(image.Rect(0, 0, 90, 30)))
	return base64.StdEncoding.EncodeToString(picture.Bytes())
}

func deliver(kind string) Use {
	return Use{Tool: "create_deliverable", Arguments: Object{"kind": kind, "title": "Sales by region",
		"markdown": "We sold [[value: SELECT sum(amount) FROM sales]].\n\n## Totals\n[[chart: " + totals + "]]\n[[table: " + totals + "]]"}}
}

func unzipped(t *testing.T, content string) string {
	archive, err := zip.NewReader(strings.NewReader(content), int64(len(content)))
	if err != nil {
		return content
	}
	var all strings.Builder
	for _, member := range archive.File {
		part, err := member.Open()
		require.NoError(t, err)
		io.Copy(&all, part)
	}
	return all.String()
}

func TestDeliverablesAreBrandedVersionedFilesWithAPreview(t *testing.T) {
	d := atDesk(t)
	refused(t, 403, d.Add("member", "member").Do(put, "/api/brand", Object{"accent": "#000000"}))
	for _, bad := range []Object{{"accent": "red"}, {"logo_base64": "aGk="}, {"font": `x"; }`}} {
		refused(t, 400, d.Do(put, "/api/brand", bad))
	}
	d.Must(put, "/api/brand", Object{"company": "Acme", "accent": "#0B7A5C", "footer": "Board only", "logo_base64": logo()})
	assert.Contains(t, d.Get("/api/audit").Body, "brand.changed")
	wrong := Use{Tool: "create_deliverable", Arguments: Object{"kind": "docx", "title": "Wrong", "markdown": "[[table: FROM nowhere]]"}}
	task := d.give(sales, deliver("pptx"), deliver("docx"), deliver("xlsx"), deliver("html"), deliver("html"), wrong)
	results := d.Results(task)
	assert.Contains(t, results[0], "| North | 2111.11 |")
	assert.Contains(t, results[0], "| Total amount |", "an unnamed sum gets a name")
	assert.Regexp(t, `(?s)nowhere.*The tables are: sales`, results[5])
	assert.Equal(t, []string{"1", "2", "1", "1", "1"}, Strings(d.Get(task+"/files").Get("items.#.version")))
	for _, kind := range []string{"pptx", "docx", "xlsx", "html"} {
		path := task + "/files/sales-by-region." + kind
		download := d.Get(path)
		assert.Regexp(t, "(?i)0B7A5C", unzipped(t, download.Body), kind)
		assert.Contains(t, unzipped(t, download.Body), "Board only", kind)
		assert.Contains(t, download.Header.Get("Content-Disposition"), "attachment")
		assert.Regexp(t, `North \| 2,?111.11`, d.Get(path+"/preview").Get("text").Str, kind)
	}
	assert.GreaterOrEqual(t, len(d.Get(task+"/files/sales-by-region.pptx/pages").Get("pages").Array()), 2)
	assert.Empty(t, d.Get(task+"/files/sales.csv/pages").Get("pages").Array())
}

func TestADeliverableWithNoContentShowsTheLastQuery(t *testing.T) {
	d := atDesk(t)
	deck := func(sql string) Use {
		return Use{Tool: "create_deliverable", Arguments: Object{"kind": "pptx", "title": "Sales", "sql": sql}}
	}
	results := d.Results(d.give(sales, deck(""), SQL(" "), SQL(totals), deck(`{"North": 1}`), deck(" ")))
	assert.Contains(t, results[0], "nothing under the title")
	assert.Contains(t, results[1], "sql: is empty")
	assert.Contains(t, results[3], "Call again with this sql: "+totals)
	assert.Regexp(t, `(?s)^Saved sales.pptx. Its query is: SELECT.*North \| 2111.11`, results[4])
}

func TestASmallModelIsShownATablesShapeAndNotItsRows(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Model.Show(`{"capabilities":["completion","tools"],"model_info":{"general.parameter_count":1700000000}}`)
	s.Must(put, "/api/models/default", Object{"model": "small"})
	task := s.Assign("clerk", Object{"body": "Total these.", "files": sales})
	assert.Contains(t, s.Results(task)[0], "Table sales (sales.csv, 4 rows)")
}

func TestAModelWithNoToolTrainingIsShownTheSandboxOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	s := Start(t, Say(`{"answer": "Done."}`))
	s.Must(put, "/api/models/default", Object{"tool_calls": "constrained"})
	for i, c := range []struct {
		request     string
		shell, data bool
	}{{"Register the new address.", false, false}, {"Faça uma apresentação.", false, true}, {"Write a script.", true, false}} {
		s.Await(s.Assign("clerk", Object{"body": c.request}), "done")
		shown := s.Model.Turns()[i].Raw
		assert.Equal(t, []bool{c.shell, c.data}, []bool{strings.Contains(shown, "run_command"), strings.Contains(shown, "query_data")}, c.request)
		assert.Equal(t, c.data, strings.Contains(shown, `"pattern":"^(SELECT|WITH) `))
	}
}

func TestOrdinaryPandasAgreesWithSQLOnMoney(t *testing.T) {
	d := atDesk(t)
	results := d.Results(d.give([]Object{Attach("p.csv", "k,amount,rate\na,1.50,5.432198\na,4.10,1.000001\nb,0.30,2.5\nb,25000016.70,5.432198\n")}, Python(`
texts = lambda values: [format(Decimal(str(v)).normalize(), 'f') for v in values]
column = lambda expression: texts(sql(f'SELECT {expression} AS x FROM p').x)
assert texts((p.amount * 0.15).round(2)) == column('round(amount * 0.15, 2)') == ['0.23', '0.62', '0.05', '3750002.51']
assert texts(p.amount * p.rate * 1.0825) == column('amount * rate * 1.0825')
assert texts([(p.amount * 1.1).sum(), p.amount.sum() * 1.1]) == column('sum(amount) * 1.1') * 2
assert texts(p.amount.cumsum()) == column('sum(amount) OVER (ROWS UNBOUNDED PRECEDING)')
assert texts(p.groupby('k').amount.cumsum()) == ['1.5', '5.6', '0.3', '25000017']
assert p.rate[:2].mean() == p.groupby('k').rate.mean()['a'] == 3.2160995
assert texts(p.nlargest(2, 'amount').amount) == texts(p.amount.nlargest(2)) == ['25000016.7', '4.1']
assert list(p.describe()) == list(p.select_dtypes('number')) == ['amount', 'rate']
assert p.groupby('k').amount.describe()['max']['a'] == 4.1 and texts(p.amount % 1)[0] == '0.5'
assert '4.1' in p.to_markdown() and p.pivot_table(index='k', values='amount', aggfunc='sum').amount['a'] == Decimal('5.6')
print('agreed')`)))
	assert.Equal(t, "agreed", results[0])
}

func TestAFileIsReadAsItsTableOrTheDifferenceIsSaid(t *testing.T) {
	d := atDesk(t)
	results := d.Results(d.give(sales,
		Python("pd.read_csv('sales.csv', sep=';', decimal=',', encoding='utf-8').amount.sum()"), SQL("SELECT sum(amount) FROM read_csv_auto('sales.csv')"),
		Python("len(pd.read_csv('sales.csv', sep=';', header=None))"), SQL("CREATE OR REPLACE TABLE sales AS FROM sales LIMIT 1"),
		Python("sales = sales[:1]\nsales.to_excel('b.xlsx', sheet_name='S', index=False)"), Python("pd.read_excel('b.xlsx', sheet_name='S').code[0]")))
	assert.Contains(t, results[0], "2111.41")
	assert.Contains(t, results[1], "2111.41")
	assert.Contains(t, results[2], "sales.csv was read as it is saved")
	assert.Contains(t, results[3], "A file's table cannot be changed")
	assert.Contains(t, results[4], "that name is still the file's table")
	assert.Equal(t, "007", results[5])
}
