package e2e

import (
	"archive/zip"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	. "deskhand/appliance/harness"
)

func TestACalculatorRunsOverEveryRowOfATable(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver, checker := Drive(s.Model), s.Add("checker", "admin")
	certifyAs(s.Client, checker, lateFee, feeAt("2"))
	certifyAs(s.Client, checker, "/api/calculators/share", Object{
		"inputs": []Object{{"name": "all", "type": "list"}, {"name": "rate"}}, "steps": []Object{{"name": "cut", "formula": "pct(sum(all), rate)"}},
		"cases": []Object{{"inputs": Object{"all": []int{50, 50}, "rate": 5}, "expected": Object{"cut": 5}}},
	})
	var task string
	over := func(name, data string, more Object) string {
		arguments := Object{"calculator": "late-fee", "file": name}
		maps.Copy(arguments, more)
		task = s.Assign("clerk", Object{"body": driver.Plan(Use{Tool: "calculate_table", Arguments: arguments}), "files": []Object{Attach(name, data)}})
		return s.Results(task)[0]
	}
	const head = "client,amount,due,paid\n"

	brazilian := "Contas em atraso;;\n\nCliente;Valor Original;Vencimento\n=Acme;R$ 1.000,00;10/01/2027\nBeta;R$ 2.000,00;25/01/2027\nGama;;10/01/2027\nDelta;R$ 10,00;a combinar\n"
	mapped := Object{"columns": Object{"amount": "valor original", "due": "Vencimento"}, "inputs": Object{"paid": "2027-01-25"}}
	said := over("atrasos.csv", brazilian, mapped)
	assert.Contains(t, said, "2 of the 4 rows could NOT be calculated")
	assert.Contains(t, said, `Row 6. The column "Valor Original" has no value.`)
	assert.Contains(t, said, "Sum of fee over 2 rows = 25.00\n")
	assert.Equal(t, []string{
		"\uFEFFCliente,Valor Original,Vencimento,days,fee,problem", "'=Acme,1000.00,10/01/2027,15,25.00,", "Beta,2000.00,25/01/2027,0,0,",
	}, strings.Split(s.Get(task+"/files/calculation-late-fee-atrasos.csv").Body, "\n")[:3])
	assert.Equal(t, `[4,2,"25.00","2027-01-25"]`, s.Get(lateFee).Get("runs.0.[table.rows,table.failed,outputs.fee,inputs.paid]").Raw)

	for _, c := range []struct {
		data, want string
		more       Object
	}{
		{brazilian, `no column for amount. Name one of ["Cliente" "Valor Original" "Vencimento"]`, nil},
		{head + "A,1.000,2027-01-10,2027-01-25\n", "can be read in two ways", nil},
		{head + "A,1.000,2027-01-10,2027-01-25\n", "= 25.00\n", Object{"decimal": "comma"}},
		{head + "A,1.000,2027-01-10,2027-01-25\nB,soon,2027-01-10,2027-01-25\n", "no row could be calculated", nil},
		{head + "A,1000,46397,46412\n", "format the column as dates", Object{"inputs": Object{"amount": nil}}},
		{head + "A,1000,01/02/2027,01/03/2027\n", `dates "day_first"`, nil},
		{head + "A,1000,01/02/2027,01/03/2027\n", "= 20.33\n", Object{"dates": "month_first"}},
		{head + "A,10,2027-01-10,2027-01-25\nB,30,2027-01-10,2027-01-25\nTotal,40,,\n", "over 2 rows = 1.00\n", nil},
		{"amount,amount,due,paid\n1,2,2027-01-10,2027-01-25\n", "two columns for amount", nil},
		{head + strings.Repeat("A,1000,2027-01-10,2027-01-25\n", 5001), "over 5001 rows = 125025.00\n", nil},
		{"all\n0.1000000000000000000001\n0.2\n", "cut = 0.3000000000000000000001\n", Object{"calculator": "share", "inputs": Object{"rate": 100}}},
		{"all,rate\n100,10%\n300,20%\n", "holds percentages", Object{"calculator": "share"}},
		{"all,rate\n100,10%\n300,20%\n", "over 2 rows = 120.00\n", Object{"calculator": "share", "percent": "whole"}},
		{"all,rate\n100,10%\n300,20\n0,0\n", "1 of the 3 rows could NOT", Object{"calculator": "share", "percent": "fraction"}},
	} {
		assert.Contains(t, over("rows.csv", c.data, c.more), c.want)
	}

	book := excelize.NewFile()
	for _, sheet := range []string{"January", "February"} {
		_, err := book.NewSheet(sheet)
		require.NoError(t, err)
		require.NoError(t, book.SetSheetRow(sheet, "A1", &[]any{"Amount", "Due", "Paid"}))
		require.NoError(t, book.SetSheetRow(sheet, "A2", &[]any{float64(len(sheet))*1000 + 0.125, "2027-01-10", "2027-01-25"}))
	}
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	assert.Contains(t, over("book.xlsx", saved.String(), nil), "several have these columns")
	assert.Contains(t, over("book.xlsx", saved.String(), Object{"sheet": "february"}), "= 200.00\n")
	result, err := excelize.OpenReader(strings.NewReader(s.Get(task + "/files/calculation-late-fee-book-february.xlsx").Body))
	require.NoError(t, err)
	cells, err := result.GetRows("late-fee")
	require.NoError(t, err)
	assert.Equal(t, []string{"8,000.125", "2027-01-10", "2027-01-25", "15", "200.00"}, cells[1])
}

func TestACellFormattedAsAPercentageIsReadAsOne(t *testing.T) {
	t.Parallel()
	s := Start(t)
	driver := Drive(s.Model)
	certifyAs(s.Client, s.Add("checker", "admin"), "/api/calculators/cut", Object{
		"inputs": []Object{{"name": "amount"}, {"name": "rate"}}, "steps": []Object{{"name": "cut", "formula": "pct(amount, rate)"}},
		"cases": []Object{{"inputs": Object{"amount": 100, "rate": 5}, "expected": Object{"cut": 5}}},
	})
	book := excelize.NewFile()
	for sheet, format := range map[string]string{"Scaled": "0.0%", "Printed": `0.00"%"`} {
		_, err := book.NewSheet(sheet)
		require.NoError(t, err)
		for cell, row := range map[string][]any{"C3": {"Amount", "Rate"}, "C4": {1000, 0.125}, "C5": {1, 1}} {
			require.NoError(t, book.SetSheetRow(sheet, cell, &row))
		}
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		require.NoError(t, err)
		require.NoError(t, book.SetCellStyle(sheet, "D4", "D5", style))
	}
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	var zipped strings.Builder
	archive := zip.NewWriter(&zipped)
	member, err := archive.Create("rates.xlsx")
	require.NoError(t, err)
	_, err = member.Write(saved.Bytes())
	require.NoError(t, errors.Join(err, archive.Close()))

	var uses []Use
	var wanted []string
	for _, c := range []struct{ file, sheet, percent, want string }{
		{"rates.xlsx", "Scaled", "", "holds percentages"},
		{"rates.xlsx", "Scaled", "whole", "over 2 rows = 126.00\n"},
		{"rates.xlsx", "Scaled", "fraction", "over 2 rows = 1.26\n"},
		{"rates.xlsx", "Printed", "whole", "over 2 rows = 1.26\n"},
		{"all.zip", "rates.xlsx Scaled", "whole", "formats cannot be read"},
		{"all.zip", "rates.xlsx Scaled", "fraction", "over 2 rows = 1.26\n"},
	} {
		arguments := Object{"calculator": "cut", "file": c.file, "sheet": c.sheet}
		if c.percent != "" {
			arguments["percent"] = c.percent
		}
		uses, wanted = append(uses, Use{Tool: "calculate_table", Arguments: arguments}), append(wanted, c.want)
	}
	results := s.Results(s.Assign("clerk", Object{"body": driver.Plan(uses...), "files": []Object{Attach("rates.xlsx", saved.String()), Attach("all.zip", zipped.String())}}))
	require.Len(t, results, len(wanted))
	for i, want := range wanted {
		assert.Contains(t, results[i], want)
	}
}
