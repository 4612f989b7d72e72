package report

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"
)

func open(t *testing.T, content []byte) *excelize.File {
	f, err := excelize.OpenReader(bytes.NewReader(content))
	require.NoError(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

func TestSheetsAreNamedByTheirHeadings(t *testing.T) {
	long := "# Q1/Q2: what's [new]? 😀 And a great deal more\n[[table: %s]]\n"
	f := open(t, written(t, XLSX, request("[[chart: regions]] [[table: regions]]\n"+fmt.Sprintf(long+long, "months", "total")+
		"# History\nItem|Cost|Code\n-|-|-\n=A1|1,200.50|007")))
	assert.Equal(t, []string{"Summary", "Sales review", "Q1-Q2 what’s (new) 😀 And a gr…", "Q1-Q2 what’s (new) 😀 And… (2)", "History (2)"}, f.GetSheetList())
	rows, err := f.GetRows("History (2)", excelize.Options{RawCellValue: true})
	require.NoError(t, err)
	assert.Equal(t, [][]string{{"Item", "Cost", "Code"}, {"=A1", "1200.5", "007"}}, rows)
	assert.Equal(t, []string{"Sales review"}, open(t, written(t, XLSX, request("[[table: regions]]"))).GetSheetList(), "tables alone need no summary")
}

func TestCellsKeepTheirValuesAndTypes(t *testing.T) {
	for _, c := range []struct{ kind, value, stored string }{
		{"text", "=1+1", "<t>=1+1</t>"},
		{"text", "007", "<t>007</t>"},
		{"integer", "-5", "<v>-5</v>"},
		{"integer", "1234567890123456", "<t>1234567890123456</t>"},
		{"decimal", "1234567890123.4500", "<v>1234567890123.45</v>"},
		{"decimal", "12345678901234.56", "<t>12345678901234.56</t>"},
		{"float", "-inf", "<t>-inf</t>"},
		{"date", "2026-07-02", "<v>46205</v>"},
		{"date", "1850-01-01", "<t>1850-01-01</t>"},
		{"moment", "2026-07-02 12:00:00", "<v>46205.5</v>"},
		{"moment", "2026-07-02 12:00:00-03", "<t>2026-07-02 12:00:00-03</t>"},
		{"bool", "true", `t="b"><v>1</v>`},
	} {
		content, err := Workbook("Export", answer("=a:"+c.kind, c.value), Brand{}, Locale{})
		require.NoError(t, err)
		sheet := unpack(t, content)["xl/worksheets/sheet1.xml"]
		assert.Contains(t, sheet, c.stored)
		assert.NotContains(t, sheet, "<f>")
	}
	content, err := Workbook("Export", answers["regions"], Brand{}, Locale{})
	require.NoError(t, err)
	assert.Regexp(t, `state="frozen".*<col min="1".*<col min="2".*<autoFilter ref="\$A\$1:\$B\$4"`, unpack(t, content)["xl/worksheets/sheet1.xml"])
	_, err = Workbook("Export", answer("a", strings.Repeat("x", 40000)), Brand{}, Locale{})
	assert.ErrorContains(t, err, `row 1 of "a" is longer`)
	cut := answer("a", "x")
	cut.Total = 2e6
	_, err = Workbook("Export", cut, Brand{}, Locale{})
	assert.ErrorContains(t, err, "2000000 rows are too many")
}

func TestCSVHoldsNoFormula(t *testing.T) {
	assert.Equal(t, "\uFEFF'=a,n\n'=1+1,-5\n'@x,-1.5e-07\n'+1-2,'-inf\n' =1,\n'- 1+1,0\n-,1\na;'=1,2\n\"é, a-b=c\",3\n",
		string(CSV(answer("=a|n:float", "=1+1|-5", "@x|-1.5e-07", "+1-2|-inf", " =1|", "- 1+1|0", "-|1", "a;=1|2", "é, a-b=c|3"))))
	assert.Equal(t, "\uFEFFa\n\"\"\nx\n", string(CSV(answer("a", "", "x"))))
}
