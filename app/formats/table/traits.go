package table

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
)

// traits are what the parser does not tell of a workbook, or only slowly.
type traits struct {
	merges, uncalculated, hiddenRows bool
	currencies                       []string
}

var noValue = regexp.MustCompile(`^</f>(<v ?/>|<v></v>)?</c>`)

// traitsOf skims the sheets' XML. Whatever is wrong with it, the parser reports.
func traitsOf(data []byte) (found traits) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return found
	}
	const overlap = 256
	chunk := make([]byte, 1<<20)
	for _, member := range archive.File {
		sheet, err := member.Open()
		if err == nil && strings.HasSuffix(member.Name, "/styles.xml") {
			n, _ := io.ReadFull(sheet, chunk) // the formats come first
			found.currencies = currenciesOf(chunk[:n])
		}
		for kept := 0; err == nil && strings.Contains(member.Name, "worksheets/"); kept = copy(chunk, chunk[len(chunk)-overlap:]) {
			var n int
			n, err = io.ReadFull(sheet, chunk[kept:])
			found.skim(chunk[:kept+n])
		}
	}
	return found
}

var (
	numberFormat = regexp.MustCompile(`<numFmt [^>]*>`)
	currency     = regexp.MustCompile(`R\$|[€£¥]|\$`)
	hiddenRow    = regexp.MustCompile(`<row [^>]*hidden="(1|true)"`)
)

// currenciesOf lists the signs in a workbook's number formats, where [$ only opens a locale's part.
func currenciesOf(styles []byte) (signs []string) {
	for _, format := range numberFormat.FindAll(styles, -1) {
		signs = append(signs, currency.FindAllString(strings.ReplaceAll(string(format), "[$", "["), -1)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(signs)))
}

func (t traits) notes() (notes []string) {
	if t.uncalculated {
		notes = append(notes, "The workbook has formulas that were never calculated, so their cells are empty. "+
			"Work them out from their inputs, or have the file opened in a spreadsheet and saved.")
	}
	if t.hiddenRows {
		notes = append(notes, "The workbook has hidden or filtered rows. They are in its tables.")
	}
	if len(t.currencies) > 1 {
		notes = append(notes, "The workbook shows amounts in "+strings.Join(t.currencies, " and ")+
			" by their cells' formats, which its tables do not carry. Check with openpyxl's number_format before adding them up.")
	}
	return notes
}

func (t *traits) skim(xml []byte) {
	t.hiddenRows = t.hiddenRows || bytes.Contains(xml, []byte(`hidden="`)) && hiddenRow.Match(xml)
	t.merges = t.merges || bytes.Contains(xml, []byte("mergeCell "))
	for at := 0; !t.uncalculated; at++ {
		next := bytes.Index(xml[at:], []byte("</f>"))
		if next < 0 {
			return
		}
		at += next
		// A formula whose result is empty text has no value either.
		cell := bytes.LastIndex(xml[:at], []byte("<c "))
		t.uncalculated = cell >= 0 && noValue.Match(xml[at:]) && !bytes.Contains(xml[cell:at], []byte(`t="str"`))
	}
}
