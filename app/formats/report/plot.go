package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// plot is a chart as Office draws it, on a slide, a page or a sheet.
type plot struct {
	*chart
	Style           style
	Sheet, Workbook string
	Labels          []string
	Size, LabelSize float64
	Horizontal      bool
	Numbered        bool // each point shows its number, and so the value axis is not needed
	Slanted         bool
	Skip            int // one label in so many is shown
	numbers         string
}

func (d *document) newPlot(c *chart, sheet string, b box, size float64) plot {
	n := float64(len(c.Labels))
	p := plot{chart: c, Style: d.Style, Sheet: sheet, Size: size, LabelSize: size, Skip: 1, numbers: "[$-" + d.Locale.officeCode + "]"}
	var widestLabel, widestNumber float64
	for i, label := range c.Labels {
		p.Labels = append(p.Labels, shorten(label, 48))
		widestLabel = max(widestLabel, d.Style.ems(p.Labels[i]))
		for _, s := range c.Series {
			widestNumber = max(widestNumber, d.Style.ems(s.Shown[i]))
		}
	}
	tall, wide := (b.H-4*size)/n, (b.W-5*size)/n // the room for each label
	p.Horizontal = c.Horizontal && tall >= 7.5
	switch bars := float64(len(c.Series)); {
	case p.Horizontal:
		p.LabelSize = float64(int(min(size, tall/1.25)))
		p.Numbered = tall/(bars+0.5) >= 0.7*p.LabelSize && (bars == 1 || tall/(bars+0.5) >= p.LabelSize)
	case c.Type == "bar" && bars > 1:
		p.Numbered = widestNumber*size <= wide/(bars+0.5)
	default:
		p.Numbered = bars == 1 && widestNumber*size <= wide*0.95
	}
	if !p.Horizontal && c.Type != "pie" && widestLabel*size > wide*0.95 {
		if c.Type == "line" || n > maxBars {
			p.Skip = int(widestLabel*size*1.3/wide) + 1
		} else {
			p.Slanted, p.LabelSize = true, float64(int(max(6, min(size, wide/1.8))))
		}
	}
	return p
}

// Cells is the reference to a column of the chart's data: its name, or else its values.
func (p plot) Cells(column int, name bool) string {
	letter, _ := excelize.ColumnNumberToName(column + 1)
	if name {
		return fmt.Sprintf("'%s'!$%s$1", p.Sheet, letter)
	}
	return fmt.Sprintf("'%s'!$%s$2:$%[2]s$%d", p.Sheet, letter, len(p.Labels)+1)
}

// Format names the site's language in a number's format. LibreOffice takes its separators from that,
// and Office always from the reader's system.
func (p plot) Format(code string) string {
	if code == "General" {
		return code
	}
	return p.numbers + code
}

// AxisFormat has no places where the steps of the axis are whole.
func (p plot) AxisFormat() string {
	for i := range p.Series {
		if largestOf(p.Data, i+1) >= 20 {
			whole, _, _ := strings.Cut(p.Series[i].Format, ".")
			return p.Format(whole)
		}
	}
	return "General"
}

// Positive reports whether no value is under zero. The axis then starts there, as Office would otherwise cut the bars.
func (p plot) Positive() bool {
	return !slices.ContainsFunc(p.Series, series.negative)
}

// Colour is a series' colour, by its name in the theme where it has one.
func (p plot) Colour(i int) string {
	if i < 6 && (i > 0 || p.Style.Series[0] == p.Style.Accent) {
		return fmt.Sprintf(`<a:solidFill><a:schemeClr val="accent%d"/></a:solidFill>`, i+1)
	}
	return fmt.Sprintf(`<a:solidFill><a:srgbClr val="%s"/></a:solidFill>`, p.Style.Series[i])
}

// Dotted reports whether a line marks its points: when they are few, or when gaps could leave one unseen.
func (p plot) Dotted(i int) bool {
	return len(p.Labels) <= 36 || slices.Contains(p.Series[i].Values, nil)
}
