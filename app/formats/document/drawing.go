package document

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/beevik/etree"
)

var dateFormat = regexp.MustCompile(`(?i)yy|mmm`)

// graphic reads what DOCX and PPTX both keep in another part: a chart, a diagram or a picture.
func (p part) graphic(e *etree.Element) (text string, is bool) {
	switch e.Tag {
	case "chart":
		return p.office.open(p.target(e, "id")).chart(), true
	case "relIds":
		diagram := p.office.open(p.target(e, "dm"))
		return diagram.paragraphs(diagram.Element, false), true
	case "blip", "imagedata":
		if name := cmp.Or(p.target(e, "embed"), p.target(e, "id")); name != "" && !p.office.pictured[name] {
			p.office.pictures, p.office.pictured[name] = append(p.office.pictures, name), true
		}
		return "", true
	case "OLEObject", "oleObj":
		p.office.doc.note("Embedded objects were not read.")
		return "", true
	}
	return "", false
}

// chart writes the data cached in a chart, with a column for each series. Series on other categories get another table.
func (p part) chart() string {
	var blocks []string
	for _, title := range descendants(p.Element, "title") {
		blocks = append(blocks, p.paragraphs(title, false), points(title, false)[0])
	}
	var rows [][]string
	var shared map[int]string
	from1904 := isTrue(attribute(child(p.Element, "date1904"), "val"))
	for _, series := range descendants(p.Element, "ser") {
		categories := points(cmp.Or(child(series, "cat"), child(series, "xVal")), from1904)
		values := points(cmp.Or(child(series, "val"), child(series, "yVal")), from1904)
		for i := range values {
			categories[i] = cmp.Or(categories[i], strconv.Itoa(i+1))
		}
		if rows == nil || !maps.Equal(categories, shared) {
			blocks, rows, shared = append(blocks, tableText(rows)), make([][]string, len(categories)+1), categories
			rows[0] = []string{""}
		}
		name := points(child(series, "tx"), false)[0]
		if literal := child(series, "tx", "v"); literal != nil {
			name = literal.Text()
		}
		rows[0] = append(rows[0], name)
		for row, i := range slices.Sorted(maps.Keys(categories)) {
			if rows[row+1] == nil {
				rows[row+1] = []string{categories[i]}
			}
			rows[row+1] = append(rows[row+1], values[i])
		}
	}
	if rows == nil {
		p.office.doc.note("A chart's data was not read.")
	}
	return join(append(blocks, tableText(rows))...)
}

// points returns cached values by position, with numbers to the 15 digits that Office shows, and dates as dates.
func points(e *etree.Element, from1904 bool) map[int]string {
	values := map[int]string{}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	format := child(e, "numRef", "numCache", "formatCode")
	for _, v := range descendants(e, "v") {
		value := v.Text()
		if n, err := strconv.ParseFloat(value, 64); err == nil && format != nil {
			if value = fmt.Sprintf("%.15g", n); dateFormat.MatchString(format.Text()) {
				value = epoch.AddDate(0, 0, int(n)).Format(time.DateOnly)
			}
		}
		// The levels of a grouped category come innermost first.
		i, _ := strconv.Atoi(attribute(v.Parent(), "idx"))
		values[i] = strings.TrimSpace(value + " " + values[i])
	}
	return values
}

// paragraphs reads the text of a shape. Its paragraphs are bullets by their own word, or else as the shape has it.
func (p part) paragraphs(shape *etree.Element, bulleted bool) string {
	var lines []string
	var counts [listLevels]int
	for _, paragraph := range descendants(shape, "p") {
		line, style := strings.TrimSpace(p.runs(paragraph)), child(paragraph, "pPr")
		if line == "" {
			continue
		}
		level := integer(attribute(style, "lvl"), 0, listLevels-1)
		clear(counts[level+1:])
		if auto := child(style, "buAutoNum"); auto != nil {
			line = listItem(level, slideNumber(attribute(auto, "type"), integer(attribute(auto, "startAt"), 1, maxListNumber)+counts[level]), line)
			counts[level]++
		} else if counts[level] = 0; child(style, "buChar") != nil || bulleted && child(style, "buNone") == nil {
			line = listItem(level, "-", line)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func (p part) runs(e *etree.Element) string {
	var out strings.Builder
	for _, inner := range content(e) {
		switch inner.Tag {
		case "t":
			out.WriteString(inner.Text())
		case "br":
			out.WriteString("\n")
		default:
			run, style := p.runs(inner), child(inner, "rPr")
			if strings.HasSuffix(attribute(style, "strike"), "lStrike") {
				run = struck(run)
			}
			if integer(strings.TrimSuffix(attribute(style, "baseline"), "%"), 0, 1) > 0 {
				run = raised(run)
			}
			out.WriteString(link(run, p.target(child(style, "hlinkClick"), "id")))
		}
	}
	return out.String()
}
