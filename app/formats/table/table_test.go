package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"deskhand/app/formats"
	"deskhand/sandboxes/container"
)

var sandbox = container.New(container.FromEnvironment())

// spell writes a table on one line: name:type for each column, then the rows, with _ for a missing value.
func spell(t *Table) string {
	types := map[arrow.Type]string{arrow.STRING: "text", arrow.INT64: "int", arrow.DECIMAL128: "exact", arrow.FLOAT64: "float",
		arrow.DATE32: "date", arrow.TIMESTAMP: "time", arrow.BOOL: "bool"}
	lines := make([][]string, t.record.NumRows()+1)
	for i, values := range t.record.Columns() {
		lines[0] = append(lines[0], t.record.ColumnName(i)+":"+types[values.DataType().ID()])
		for r := range values.Len() {
			cell := values.ValueStr(r)
			if values.IsNull(r) {
				cell = "_"
			} else if exact, ok := values.(*array.Decimal128); ok {
				cell = decimal.NewFromBigInt(exact.Value(r).BigInt(), -exact.DataType().(*arrow.Decimal128Type).Scale).String()
			}
			lines[r+1] = append(lines[r+1], cell)
		}
	}
	var rows []string
	for _, line := range lines {
		rows = append(rows, strings.Join(line, "|"))
	}
	return strings.Join(rows, " / ")
}

func one(t *testing.T, name, content string, choices ...Choices) *Table {
	t.Helper()
	tables, err := Read(t.Context(), sandbox, name, []byte(content), append(choices, Choices{})[0])
	require.NoError(t, err)
	require.Len(t, tables, 1)
	return tables[0]
}

func TestAFileAsPeopleSaveItIsTheCleanTable(t *testing.T) {
	const clean = "region:text|day:date|amount:exact / São Paulo|2027-01-13|1000 / Sul|2027-02-01|1111.11"
	for name, content := range map[string]string{
		"clean":              "region,day,amount\nSão Paulo,2027-01-13,1000\nSul,2027-02-01,1111.11\n",
		"mark and semicolon": "\ufeffregion;day;amount\r\nSão Paulo;13/01/2027;1.000\r\nSul;01/02/2027;1.111,11\r\n",
		"title":              "Title;;\n;;\nregion;day;amount\nSão Paulo;13.01.2027;1000\nSul;01.02.2027;1111,11",
		"bare titles":        "Sales, by region\nPeriod:,2027-01-31\n\nregion,day,amount\nSão Paulo,1/13/27,\"1,000\"\nSul,2/1/27,\"1,111.11\"\n",
		"Windows-1252":       "region\tday\tamount\nS\xe3o Paulo\t13-Jan-2027\t1\xa0000 \x80\nSul\t1 de fevereiro de 2027\t1 111,11 \x80\n",
		"declared":           "sep=|\nregion|day|amount\nSão Paulo|2027/01/13 00:00|R$ 1.000,00\nSul|2027/02/01 00:00|R$ 1.111,11\n",
		"margins and spaces": ",,,,\n, region , day, amount ,\n, \"São Paulo\" , \"Jan 13, 2027\", 1000.00,\n,,,,\n,Sul,\"Feb 1, 2027\",1111.11 ,\n,,,,\n",
		"total and footnote": "region,day,amount\nSão Paulo,2027-01-13,1000\nSul,2027-02-01,1111.11\nTotal,,2111.11\n\nSource: ledger,,\n",
		"subtotals":          "region,day,amount\nSão Paulo,2027-01-13,1000\nSão Paulo Total,,1000\nSul,2027-02-01,1111.11\n,Subtotal,1111.11\nGrand Total,,2111.11\n",
		"units":              "region,day,amount\n,[date],USD\nSão\u00a0Paulo,2027-01-13,１０００\nSul,2027-02-01,1111.11\n",
		"joined files":       "region,day,amount\nSão Paulo,2027-01-13,1E+03\n\ufeffregion,day,amount\nSul,2027-02-01,1111.11\n",
	} {
		got := one(t, "sales.csv", content)
		assert.Equal(t, clean, spell(got), name)
		assert.Empty(t, got.Unclear, name)
	}
	assert.Equal(t, clean, spell(one(t, "sales.txt", "region\tday\tamount\nSão Paulo\t2027-01-13\t1000\nSul\t2027-02-01\t1111.11")))
	prose, err := Read(t.Context(), sandbox, "letter.txt", []byte("Dear Sirs,\n\nWe have moved, as you know.\nWrite to us.\nYours,\nAcme"), Choices{})
	assert.Empty(t, prose, err)
	assert.Equal(t, clean, spell(one(t, "sales.json", `{"count":2,"rows":[{"region":"São Paulo","day":"2027-01-13","amount":1e3},
		{"day":"2027-02-01","region":"Sul","amount":1111.11}]}`)))
	assert.Equal(t, clean, spell(one(t, "sales.xls", `<html><table><tr><td colspan=3>Sales<tr><th>region<th>day<th>amount
		<tr><td>S&atilde;o <b>Paulo</b><td>13/01/2027<td>1.000<tr><td>Sul<td>01/02/2027<td>1.111,11</table>`)))
}

func TestEachColumnGetsItsType(t *testing.T) {
	for content, want := range map[string]string{
		"a;b\n(1.234,50);x\n12,5-;y\n−3;z\n-R$ 1,00;w":            "a:exact|b:text / -1234.5|x / -12.5|y / -3|z / -1|w",
		"a,b\n15%,N/A\nn/a,NA\n0.5%,x":                            "a:exact|b:text / 0.15|N/A / _|NA / 0.005|x",
		"a,b\n$1.00,+5511999990000\n€2.00,+4930123456":            "a:text|b:text / $1.00|+5511999990000 / €2.00|+4930123456",
		"a,b\n12345678901234567890,=\"007\"\n1,5\" nail":          "a:text|b:text / 12345678901234567890|007 / 1|5\" nail",
		"a,b\n12345678901234567890.01,0.3333333333333333\n1,1":    "a:exact|b:float / 12345678901234567890.01|0.3333333333333333 / 1|1",
		"a,b\nTRUE,1.2.10\nfalso,12E3":                            "a:bool|b:text / true|1.2.10 / false|12E3",
		"a,b\n2027-01-31T23:30:00-03:00,1/31/2027 1:05 PM":        "a:time|b:time / 2027-01-31T23:30:00|2027-01-31T13:05:00",
		"a,b\n2027-01-31T23:30-03:00,x\n2027-01-31 10:00:00.5Z,y": "a:time|b:text / 2027-02-01T02:30:00|x / 2027-01-31T10:00:00.5|y",
		"valor\n1,5\n2\n1.000,25":                                 "valor:exact / 1.5 / 2 / 1000.25",
		"a;b\n1,23,456.50;1'234.5":                                "a:exact|b:exact / 123456.5|1234.5",
		"north,1\nsouth,2":                                        "column_1:text|column_2:int / north|1 / south|2",
		"region,2026,2027\nnorth,1,2":                             "region:text|2026:int|2027:int / north|1|2",
		",2026,2027\nnorth,1,2":                                   "column_1:text|2026:int|2027:int / north|1|2",
		",a,A\nx,y,z\nu,v,w":                                      "column_1:text|a:text|A_2:text / x|y|z / u|v|w",
		",Q1,,Q2,\nshop,n,sum,n,sum\nx,1,2,3,4":                   "shop:text|Q1 n:int|Q1 sum:int|Q2 n:int|Q2 sum:int / x|1|2|3|4",
		"name,city,n\nAcme,Rio,5\nTotal Energies,Paris,5":         "name:text|city:text|n:int / Acme|Rio|5 / Total Energies|Paris|5",
		"name,n\nAcme,5\nBeta,\n":                                 "name:text|n:int / Acme|5 / Beta|_",
		"Client:,Acme\nYear,2027\n\nitem,n\nx,1\ny,2":             "item:text|n:int / x|1 / y|2",
		"Names\n\nname\nx\ny":                                     "name:text / x / y",
		",founded\nAcme,2020\nBeta,1999":                          "column_1:text|founded:int / Acme|2020 / Beta|1999",
		"shop,2027-01-31,2027-02-28\nx,1,2":                       "shop:text|2027-01-31:int|2027-02-28:int / x|1|2",
		"a,b\nx,pending\ny,1\nz,2":                                "a:text|b:text / x|pending / y|1 / z|2",
		"a,b\n":                                                   "a:text|b:text",
	} {
		assert.Equal(t, want, spell(one(t, "t.csv", content)), content)
	}
}

func TestAReportGivesEachAmountOnceUnderItsLabel(t *testing.T) {
	const flat, grouped = "k:text|v:int / A|100 / B|200 / C|400", "g:text|k:text|v:int / N|x|10 / N|y|20 / S|x|5 / S|y|7"
	for content, want := range map[string]string{
		"k,v\nA,100\nB,200\nC,400\n,700":                                                         flat,
		"k,v\nTotal,700\nA,100\nB,200\nC,400":                                                    flat,
		"k,v\nA,100\nB,200\nC,400\nAll regions,700":                                              flat,
		"k,v\nA,100\nB,200\n* AB,300\nC,400\n* C,400\n**,700":                                    flat,
		"k,v\nA,100\nB,200\nResult,300\nC,400\nResult,400\nOverall Result,700":                   flat,
		"k,v\nA,100\nB,200\nA transportar,300\nTransporte,300\nC,400":                            flat,
		"k,v\nA,100\nB,200\nC,400\nTotal,700\nAverage,233":                                       flat,
		"k,v\nA,100\nB,200\nC,400\nTotal,701":                                                    flat,
		"k,v\nA,100\nB,200\nC,400\n\nNumber of rows,3\nClosing balance,9":                        flat,
		"Company,Acme\nAccount,123\n\nk,v\nA,100\nB,200\nC,400":                                  flat,
		"g,k,v\nN,x,10\n,y,20\nN Total,,30\nS,x,5\n,y,7\nS Total,,12":                            grouped,
		"g,k,v\nN,,\n,x,10\n,y,20\nTotal for N,,30\nS,,\n,x,5\n,y,7\nTotal for S,,12\nTOTAL,,42": grouped,
		"k,v\nN,30\nx,10\ny,20\nS,5\nx,5\nGrand Total,35":                                        "k:text|v:int|group:text / x|10|N / y|20|N / x|5|S",
		"Sales 2026\nk,v\nx,1\ny,2\n\nSales 2027\nk,v\nx,5":                                      "k:text|v:int|section:text / x|1|Sales 2026 / y|2|Sales 2026 / x|5|Sales 2027",
		"d,k,v\n2027-01-01,Shell,50\n2027-01-02,TOTAL,50\n2027-01-03,BP,20":                      "d:date|k:text|v:int / 2027-01-01|Shell|50 / 2027-01-02|TOTAL|50 / 2027-01-03|BP|20",
		"k,v,,w,c\nA,1,,X,1\nB,2,,Y,2\nTotal,3,,Z,9":                                             "k:text|v:int|w:text|c:int / A|1|X|1 / B|2|Y|2 / _|_|Z|9",
		"k,v\nA,1\nB,2\nC,3":                   "k:text|v:int / A|1 / B|2 / C|3",
		"k,v\nA,1\nB,2\nTransporte,3\nMax,":    "k:text|v:int / A|1 / B|2 / Transporte|3 / Max|_",
		"Account,v\n1.1,10\n1.10,20":           "Account:text|v:int / 1.1|10 / 1.10|20",
		"k;v\nx;900,00 C\ny;1.250,00 D":        "k:text|v:exact / x|900 / y|-1250",
		"k;v\nx;900.00\ny;100.00 CR":           "k:text|v:text / x|900.00 / y|100.00 CR",
		"k;v\nx;1,200.50\ny;900.00\nz;pending": "k:text|v:text / x|1200.5 / y|900 / z|pending",
	} {
		assert.Equal(t, want, spell(one(t, "t.csv", content)), content)
	}
}

func TestWhatAWorkbooksCellsDoNotCarryIsSaid(t *testing.T) {
	got := one(t, "b.xlsx", string(book(t, false, func(f *excelize.File) {
		for cell, format := range map[string]string{"E4": `"$"#,##0.00`, "E5": `[$€-407]#,##0.00`} {
			style, _ := f.NewStyle(&excelize.Style{CustomNumFmt: &format})
			f.SetCellStyle("Sheet1", cell, cell, style)
		}
		f.SetCellValue("Sheet1", "E4", 0.7899999998044223)
		f.SetRowVisible("Sheet1", 5, false)
	})))
	assert.Contains(t, spell(got), "amount:exact / North|2026-07-02|007|0.79 /")
	assert.Regexp(t, `hidden or filtered rows.*amounts in \$ and €`, strings.Join(got.Notes, " "))
}

func TestAnAmbiguousColumnIsNeverGuessed(t *testing.T) {
	const content = "item;weight;day\na;1.234;03/04/2027\nb;12.500;05/06/2027\n"
	got := one(t, "t.csv", content)
	assert.Equal(t, map[string]string{
		"weight": `"1.234" is 1.234 with decimal "point", and 1234 with decimal "comma"`,
		"day":    `"03/04/2027" is 3 April 2027 with dates "day_first", and 4 March 2027 with dates "month_first"`,
	}, got.Unclear)
	assert.Contains(t, spell(got), "a|_|_ / b|_|_")
	assert.Contains(t, spell(one(t, "t.csv", content, Choices{Decimal: "comma", Dates: "month_first"})), "a|1234|2027-03-04 / b|12500|2027-05-06")
	assert.Contains(t, spell(one(t, "t.csv", content, Choices{Decimal: "point", Dates: "day_first"})), "a|1.234|2027-04-03 / b|12.5|2027-06-05")

	assert.Contains(t, spell(one(t, "t.csv", "w;price;d\n1.234;0,5;03/04/2027")), "1234|0.5|2027-04-03", "by the other columns")
	assert.Contains(t, spell(one(t, "t.csv", "w,price,d,due\n1.234,0.5,03/04/2027,03/31/2027")), "1.234|0.5|2027-03-04|2027-03-31")
	assert.Len(t, one(t, "t.csv", "w;a;b\n1.234;0,5;0.5").Unclear, 1, "the other columns disagree")
}

func TestWhatWasLeftOutOrInterpretedIsSaid(t *testing.T) {
	for content, note := range map[string]string{
		"Sales\n\na,b\nx,1\n":            `Left out above the header: row 1 ("Sales").`,
		"a,b\nx,1\ny,2\nTotal,3\n":       `Left out as totals of other rows: row 4 ("Total 3").`,
		"a,b\nx,1\ny,2\nTotal,4\n":       `The file's own total, row 4 ("Total 4"), is not the sum`,
		"a,b\nx,1\n,2\ny,9\n":            `Column "a" is empty in some rows`,
		"a,b\nx,1\ny,pending\nz,2\n":     `Column "b" is text, since row 3 has "pending"`,
		"a;b\nx;1,5\ny;1.5\n":            `Column "b" is text, since row 3 has "1.5"`,
		"a,b\nx,1\ny,#DIV/0!\nz,#REF!\n": `Column "b" has 2 cells with a spreadsheet's error`,
	} {
		assert.Contains(t, strings.Join(one(t, "t.csv", content).Notes, "\n"), note)
	}
}

func TestALeadingZeroAfterManyRowsKeepsTheColumnText(t *testing.T) {
	got := one(t, "t.csv", "code,n\n"+strings.Repeat("123,1\n", 60_000)+"00123,1\n")
	assert.Equal(t, "00123", got.record.Column(0).(*array.String).Value(60_000))
}

func TestALargeFileKeepsItsRowsAndLinesWhereverItIsCut(t *testing.T) {
	for _, first := range []string{"plain", `5" nail`} {
		got := one(t, "t.csv", "text,n\n"+first+",1\n"+strings.Repeat("\"a\nb,2\n\",1\n", 60_000)+"Total,60001\n")
		assert.EqualValues(t, 60_001, got.record.NumRows())
		assert.Equal(t, []string{`Left out as totals of other rows: row 180003 ("Total 60001").`}, got.Notes)
	}
}

func TestABrokenFileIsRefusedWithItsCause(t *testing.T) {
	for _, c := range [][3]string{
		{"t.csv", "a,b\n1,\"open\n2,x\n3,y\n", "quotation mark on line 2"},
		{"t.csv", "name,amount\nAcme,5\nBeta, Inc,6\nGamma,7\n", `more values than its header has names in row 3 ("Beta Inc 6")`},
		{"t.csv", strings.Repeat("a,", 3000) + "\n1\n", "more than 2000 columns"},
		{"t.csv", "\ufeff\r\n", "is empty"},
		{"t.json", "[{\"a\":1},\n{\"a\":}]", "not valid JSON on line 2"},
		{"t.xlsx", string(book(t, false, nil)[:2000]), "is damaged"},
	} {
		_, err := Read(t.Context(), sandbox, c[0], []byte(c[1]), Choices{})
		assert.ErrorContains(t, err, c[2])
	}
}

func book(t *testing.T, from1904 bool, change func(*excelize.File), options ...excelize.Options) []byte {
	f := excelize.NewFile()
	require.NoError(t, f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
	for i, cells := range [][]any{{"Ledger"}, {}, {"region", "day", "code", "amount"}, {"North", 46205, "007", 0.1 + float64(float32(0.25))}, {nil, 46206, "12", 1.234}} {
		require.NoError(t, f.SetSheetRow("Sheet1", fmt.Sprintf("B%d", i+1), &cells))
	}
	style, _ := f.NewStyle(&excelize.Style{NumFmt: 14})
	require.NoError(t, f.SetCellStyle("Sheet1", "C4", "C5", style))
	if change != nil {
		change(f)
	}
	var out bytes.Buffer
	require.NoError(t, f.Write(&out, options...))
	return out.Bytes()
}

func TestAWorkbookKeepsItsDatesTextAndAmounts(t *testing.T) {
	const header = "region:text|day:date|code:text|amount:exact / "
	plain := one(t, "b.xlsx", string(book(t, false, func(f *excelize.File) { f.SetCellValue("Sheet1", "E4", 0.30000000000000004) })))
	assert.Equal(t, header+"North|2026-07-02|007|0.3 / _|2026-07-03|12|1.234", spell(plain))
	assert.Equal(t, "Sheet1", plain.Sheet)

	merged := book(t, true, func(f *excelize.File) { f.MergeCell("Sheet1", "B4", "B5") })
	assert.Equal(t, header+"North|2030-07-03|007|0.35 / North|2030-07-04|12|1.234", spell(one(t, "b.xlsx", string(merged))))
	sheets, err := Sheets(t.Context(), sandbox, formats.XLSX, merged)
	require.NoError(t, err)
	assert.Equal(t, []string{"", "2030-07-04", "12", "1.234"}, sheets[0].Rows[3], "as text, each value stands once")

	_, err = Read(t.Context(), sandbox, "b.xlsx", book(t, false, nil, excelize.Options{Password: "secret"}), Choices{})
	assert.ErrorIs(t, err, formats.ErrEncrypted)
}

func made(t *testing.T, input []byte, script string) string {
	out, err := sandbox.Output(t.Context(), input, "sh", "-c", script)
	require.NoError(t, err)
	return string(out)
}

func TestFormulasThatWereNeverCalculatedAreNamed(t *testing.T) {
	content := made(t, nil, `python -c "
import openpyxl
b = openpyxl.Workbook(); b.active.append(['a', 'b']); b.active.append([2, '=A2*2']); b.save('/tmp/b.xlsx')" && cat /tmp/b.xlsx`)
	assert.Contains(t, strings.Join(one(t, "b.xlsx", content).Notes, ""), "never calculated")
}

func TestAnOldWorkbookReadsLikeANewOne(t *testing.T) {
	content := book(t, false, func(f *excelize.File) { f.MergeCell("Sheet1", "B4", "B5") })
	old := made(t, content, `cp /input b.xlsx && soffice --headless --convert-to xls b.xlsx >&2 && cat b.xls`)
	assert.Equal(t, spell(one(t, "b.xlsx", string(content))), spell(one(t, "b.xls", old)))
}

func TestAnArchiveGivesItsMembersTables(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, member := range [][2]string{{"2027/a.csv", "x,y\n1,2\n"}, {"readme.txt", "Hello"}, {"b.xlsx", "PK\x03\x04\x00"}} {
		w, _ := archive.Create(member[0])
		w.Write([]byte(member[1]))
	}
	require.NoError(t, archive.Close())
	tables, err := Read(t.Context(), sandbox, "all.zip", packed.Bytes(), Choices{})
	require.NoError(t, err)
	require.Len(t, tables, 2)
	assert.Equal(t, "2027/a.csv x:int|y:int / 1|2", tables[0].Member+" "+spell(tables[0]))
	assert.Contains(t, tables[1].Member+" "+tables[1].Problem, "b.xlsx is damaged")
}

func TestAmountsReadBackExactlyHoweverTheyAreWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 300 {
		marks := [][2]string{{",", "."}, {".", ","}, {" ", ","}, {"", "."}, {"", ","}, {"'", "."}}[random.IntN(6)]
		minus := []string{"-%s", "(%s)", "%s-", "−%s"}[random.IntN(4)]
		content, want := "id;amount\n", "id:text|amount:exact"
		for range 5 {
			amount := decimal.New(random.Int64N(1<<random.IntN(55))+1, -2)
			whole, cents, _ := strings.Cut(amount.StringFixed(2), ".")
			for at := len(whole) - 3; at > 0; at -= 3 {
				whole = whole[:at] + marks[0] + whole[at:]
			}
			written := whole + marks[1] + cents
			if random.IntN(2) == 0 {
				written, amount = fmt.Sprintf(minus, written), amount.Neg()
			}
			content, want = content+"x;"+written+"\n", want+" / x|"+amount.String()
		}
		require.Equal(t, want, spell(one(t, "t.csv", content)), content)
	}
}

func TestNoTextPanicsTheReader(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{",", ";", "\n", "\n", "\"", "1", "0", ".", "-", "Total", "a", " ", "2027", "/", "12", ":", "e+", "%", "R$", "(", "é", "Jan", "T"}
	for range 20_000 {
		var content strings.Builder
		for range random.IntN(40) {
			content.WriteString(pieces[random.IntN(len(pieces))])
		}
		require.NotPanics(t, func() { Read(t.Context(), sandbox, "t.csv", []byte(content.String()), Choices{}) }, "%q", content.String())
	}
}
