package report

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"deskhand/app/formats/table"
)

// answer is a result, from columns such as "region|total:decimal" and rows such as "North|1.50".
func answer(columns string, rows ...string) *table.Result {
	result := &table.Result{Total: len(rows)}
	for c := range strings.SplitSeq(columns, "|") {
		name, kind, typed := strings.Cut(c, ":")
		if !typed {
			kind = "text"
		}
		result.Columns = append(result.Columns, table.Column{Name: name, Kind: table.Kind(kind)})
	}
	for _, row := range rows {
		result.Rows = append(result.Rows, strings.Split(row, "|"))
	}
	return result
}

// numbered is n rows, of a format that is given each row's number.
func numbered(columns, format string, n int) *table.Result {
	var rows []string
	for i := range n {
		rows = append(rows, fmt.Sprintf(format, i+1))
	}
	return answer(columns, rows...)
}

const awkward = "</script><b>*x*</b> & [[table: y]] \x00\x1b\uFFFE\xff'\""

var answers = map[string]*table.Result{
	"regions": answer("region|total_sales:decimal", "North|152340.50", "South|98210.00", "West|-430.10"),
	"months": answer("month:date|region|sales:integer",
		"2027-02-01|North|20", "2027-01-01|North|10", "2027-01-01|South|5", "2027-03-01|South|7"),
	"total":   answer("sum:decimal", "250120.40"),
	"null":    answer("sum:decimal", ""),
	"none":    answer("region|total:integer"),
	"awkward": answer("=name|n:integer", awkward+"|1", "=1+1|-5"),
	"word":    answer("word", awkward),
	"orders":  numbered("order_id:integer|customer|amount:decimal", "%[1]d|Customer number %[1]d|%[1]d.25", 130),
	"forty":   numbered("customer|amount:integer", "Customer number %[1]d|%[1]d", 40),
	"wide":    answer(strings.Repeat("n:integer|", 11)+"n:integer", strings.Repeat("12345678|", 11)+"1"),
	"wider":   answer(strings.Repeat("n:integer|", 39)+"n:integer", strings.Repeat("12345678|", 39)+"1"),
}

func pngOf(width, height int) []byte {
	var out bytes.Buffer
	png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height)))
	return out.Bytes()
}

// request has the answers as its database, where the name of each is its SQL.
func request(markdown string) Request {
	return Request{
		Title: "Sales review", Markdown: markdown, Date: time.Date(2027, 1, 31, 9, 0, 0, 0, time.UTC), Script: []byte("void 0"),
		Brand: Brand{Company: "Acme & Co", Accent: "#0b7285", Footer: "R&D only", Logo: pngOf(120, 40)},
		Query: func(sql string, maxRows int) (*table.Result, error) {
			if answers[sql] == nil {
				return nil, errors.New("no such table")
			}
			result := *answers[sql]
			result.Rows = result.Rows[:min(maxRows, len(result.Rows))]
			return &result, nil
		},
		Picture: func(name string) ([]byte, error) {
			if content := map[string][]byte{"my chart.png": pngOf(300, 200), "notes.txt": []byte("notes")}[name]; content != nil {
				return content, nil
			}
			return nil, fs.ErrNotExist
		},
	}
}

func written(t *testing.T, kind Kind, r Request) []byte {
	t.Helper()
	content, err := Write(kind, r)
	require.NoError(t, err)
	return content
}
