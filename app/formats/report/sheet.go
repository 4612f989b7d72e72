package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"deskhand/app/formats/table"
)

const sheetRows = excelize.TotalRows - 1 // under the header

// book is a workbook in the making. It keeps the first error.
type book struct {
	*document
	file   *excelize.File
	names  []string
	sheets map[*table.Result]string
	err    error
}

// Workbook writes a result as one sheet with nothing but the data.
func Workbook(name string, result *table.Result, brand Brand, locale Locale) ([]byte, error) {
	return Sheets(name, brand, locale, Sheet{name, result})
}

// Sheet is a result under a name.
type Sheet struct {
	Name   string
	Result *table.Result
}

// Sheets is Workbook for several results.
func Sheets(title string, brand Brand, locale Locale, sheets ...Sheet) ([]byte, error) {
	for _, sheet := range sheets {
		if err := fitsSheet(sheet.Result); err != nil {
			return nil, err
		}
	}
	b := newBook(newDocument(XLSX, Request{Title: title, Brand: brand, Locale: locale}))
	for _, sheet := range sheets {
		b.dataSheet(sheet.Name, sheet.Result)
	}
	return b.bytes()
}

func fitsSheet(result *table.Result) error {
	if rows := max(result.Total, len(result.Rows)); rows > min(len(result.Rows), sheetRows) {
		return fmt.Errorf("%d rows are too many for a sheet, which takes %d here: aggregate, filter, or save as CSV", rows, min(len(result.Rows), sheetRows))
	}
	return nil
}

func newBook(d *document) *book {
	b := &book{document: d, file: excelize.NewFile(), sheets: map[*table.Result]string{}}
	b.check(b.file.SetDefaultFont(d.Style.Font))
	b.check(b.file.SetDocProps(&excelize.DocProperties{Title: d.Title, Creator: cmp.Or(d.Company, "Deskhand"), Created: d.created(), Modified: d.created()}))
	return b
}

func (b *book) check(err error) { b.err = cmp.Or(b.err, err) }

func (b *book) bytes() ([]byte, error) {
	theme, err := render("theme", b.document)
	b.check(err)
	b.file.Theme = nil
	b.file.Pkg.Store("xl/theme/theme1.xml", theme)
	out, err := b.file.WriteToBuffer()
	if err = errors.Join(cmp.Or(b.err, err), b.file.Close()); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

func (b *book) style(s excelize.Style, font excelize.Font) int {
	font.Family, font.Size, s.Font = b.Style.Font, cmp.Or(font.Size, 10), &font
	id, err := b.file.NewStyle(&s)
	b.check(err)
	return id
}

var notInSheetName = strings.NewReplacer(":", " ", `\`, " ", "/", "-", "?", "", "*", " ", "[", "(", "]", ")", "'", "’")

// units is a text's length as Excel counts it.
func units(s string) int { return len(utf16.Encode([]rune(s))) }

// addSheet makes a sheet that is ready to print, under a name that Excel takes and no other sheet has.
func (b *book) addSheet(wish string, landscape bool) (name string) {
	wish = cmp.Or(oneLine(notInSheetName.Replace(wish)), b.Locale.Words.Data)
	taken := func(other string) bool { return strings.EqualFold(other, name) }
	for n, suffix := 2, ""; name == "" || taken("History") || slices.ContainsFunc(b.names, taken); n, suffix = n+1, fmt.Sprintf(" (%d)", n) {
		for length := excelize.MaxSheetNameLength; length == excelize.MaxSheetNameLength || units(name) > excelize.MaxSheetNameLength; length-- {
			name = shorten(wish, length) + suffix
		}
	}
	if b.names = append(b.names, name); len(b.names) == 1 {
		b.check(b.file.SetSheetName("Sheet1", name))
	} else {
		_, err := b.file.NewSheet(name)
		b.check(err)
	}
	paper, orientation := 9, "portrait" // A4
	if b.Locale.Letter() {
		paper = 1
	}
	if landscape {
		orientation = "landscape"
	}
	b.check(b.file.SetPageLayout(name, &excelize.PageLayoutOptions{Size: &paper, Orientation: &orientation, FitToWidth: new(1), FitToHeight: new(0)}))
	b.check(b.file.SetSheetProps(name, &excelize.SheetPropsOptions{FitToPage: new(true), TabColorRGB: new("FF" + b.Style.Accent.String())}))
	b.check(b.file.SetHeaderFooter(name, &excelize.HeaderFooterOptions{
		OddHeader: "&L" + margin(b.Title, 50) + "&R" + margin(b.Company, 30), OddFooter: "&L" + margin(b.Footer, 240) + "&R&P / &N",
	}))
	return name
}

// margin is text for a printed page's margin, where & starts a code and Excel takes 255 units in all.
func margin(s string, most int) string {
	for length := most; ; length-- {
		if out := strings.ReplaceAll(shorten(s, length), "&", "&&"); units(out) <= most {
			return out
		}
	}
}

// dataSheet writes a result once, with its header in the first row, and gives the sheet's name.
func (b *book) dataSheet(wish string, result *table.Result) string {
	if name, written := b.sheets[result]; written {
		return name
	}
	columns, widths := make([]column, len(result.Columns)), make([]float64, len(result.Columns))
	header, styles := make([]any, len(columns)), make([]int, len(columns))
	for i := range columns {
		c, side := b.Locale.column(result, i), "left"
		if !c.label {
			side = "right"
		}
		ems := b.Style.ems(c.Name)*bold + 2 // and the filter's button
		for _, row := range result.Rows[:min(len(result.Rows), 1000)] {
			ems = max(ems, b.Style.ems(c.show(row[i])))
		}
		// A number that does not fit shows as ####, however far down it is.
		if !c.label {
			ems = max(ems, b.Style.ems(c.number(fmt.Sprintf("-%.*f", c.places, largestOf(result, i)))))
		}
		columns[i], widths[i] = c, min(ems*1.85+2, 60)
		styles[i] = b.style(excelize.Style{CustomNumFmt: new(c.format()),
			Alignment: &excelize.Alignment{Horizontal: side, Vertical: "top", WrapText: widths[i] == 60}}, excelize.Font{})
		header[i] = excelize.Cell{Value: clean(c.Name), StyleID: b.style(excelize.Style{
			NumFmt: 49, Fill: excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{b.Style.Accent.String()}},
			Alignment: &excelize.Alignment{Horizontal: side, Vertical: "center", Indent: 2 * strings.Count(side, "right")},
		}, excelize.Font{Bold: true, Color: b.Style.OnAccent.String()})}
	}
	name := b.addSheet(wish, sum(widths) > 95)
	b.sheets[result] = name
	corner, err := excelize.CoordinatesToCellName(len(columns), len(result.Rows)+1)
	b.check(err)
	b.check(b.file.SetSheetDimension(name, "A1:"+corner))
	b.check(b.file.AutoFilter(name, "A1:"+corner, nil))
	b.check(b.file.SetSheetProps(name, &excelize.SheetPropsOptions{FitToPage: new(true)}))
	b.check(b.file.SetDefinedName(&excelize.DefinedName{Name: "_xlnm.Print_Titles", RefersTo: "'" + name + "'!$1:$1", Scope: name}))
	stream, err := b.file.NewStreamWriter(name)
	if b.check(err); b.err != nil {
		return name
	}
	for i, width := range slices.Backward(widths) { // each goes in front, and Excel wants them in order
		b.check(stream.SetColWidth(i+1, i+1, width))
	}
	b.check(stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
	b.check(stream.SetRow("A1", header, excelize.RowOpts{Height: 21}))
	cells := make([]any, len(columns))
	for r, row := range result.Rows {
		for i, value := range row {
			if len(value) > excelize.TotalCellChars && units(value) > excelize.TotalCellChars {
				b.check(fmt.Errorf("row %d of %q is longer than the %d characters of a cell: cut it with left(), or save as CSV",
					r+1, columns[i].Name, excelize.TotalCellChars))
			}
			cells[i] = excelize.Cell{StyleID: styles[i], Value: columns[i].cell(value)}
		}
		b.check(stream.SetRow(fmt.Sprint("A", r+2), cells))
	}
	b.check(stream.Flush())
	return name
}

// cell is a value in a spreadsheet's own type. What that would change stays text: a number of more than
// 15 digits, a day before March 1900, a moment with an offset.
func (c column) cell(value string) any {
	switch {
	case value == "":
		return nil
	case c.Kind == table.Bool:
		return value == "true"
	case c.Kind.Numeric():
		digits := strings.Trim(value, "-0.")
		if f, ok := finite(value); ok && (c.Kind == table.Float || len(digits)-strings.Count(digits, ".") <= 15) {
			return f
		}
	case c.Kind == table.Date || c.Kind == table.Moment:
		layout := time.DateTime
		if c.Kind == table.Date {
			layout = time.DateOnly
		}
		if t, err := time.Parse(layout, value); err == nil && value >= "1900-03" {
			return t
		}
	}
	return clean(value)
}
