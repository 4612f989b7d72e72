package table

import (
	"bytes"
	"io"
	"regexp"
	"strings"

	"github.com/klauspost/compress/zip"
)

// traits are what the parser does not tell of a workbook, or only slowly.
type traits struct{ merges, uncalculated bool }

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
		for kept := 0; err == nil && strings.Contains(member.Name, "worksheets/"); kept = copy(chunk, chunk[len(chunk)-overlap:]) {
			var n int
			n, err = io.ReadFull(sheet, chunk[kept:])
			found.skim(chunk[:kept+n])
		}
	}
	return found
}

func (t *traits) skim(xml []byte) {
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
