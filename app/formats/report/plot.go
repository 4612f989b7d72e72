package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"deskhand/app/formats/table"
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
		p.Labels = append(p.Labels, shorten(label, 60))
		widestLabel = max(widestLabel, d.Style.ems(p.Labels[i]))
		for _, s := range c.Series {
			widestNumber = max(widestNumber, d.Style.ems(s.Shown[i]))
		}
	}
	tall, wide := (b.H-4*size)/n, (b.W-5*size)/n // the room for each label
	p.Horizontal = c.Horizontal && tall >= 7.5
	switch bars := float64(len(c.Series)); {
	case p.Horizontal:
		p.LabelSize = math.Floor(min(size, tall/1.3, max(7, 0.45*b.W/widestLabel)))
		// The number of a bar that points left could run into the labels.
		p.Numbered = p.Positive() && (bars == 1 || tall/(bars+0.5) >= p.LabelSize)
	case c.Type == "bar" && bars > 1:
		p.Numbered = widestNumber*size <= wide/(bars+0.5)
	default:
		p.Numbered = bars == 1 && widestNumber*size <= wide*0.95
	}
	if p.Slanted = !p.Horizontal && c.Type != "pie" && widestLabel*size > wide*0.9; p.Slanted {
		if p.LabelSize = size - 2; c.Type == "line" || n > maxBars {
			p.Skip = int(2.5*size/wide) + 1
		} else {
			p.LabelSize = math.Floor(max(6, min(size, wide/1.8)))
		}
	}
	return p
}

// split deals a chart's labels evenly to parts of at most so many, which share one scale.
func (c *chart) split(most int) (parts []*chart) {
	var low, high float64
	for _, s := range c.Series {
		for _, v := range s.Values {
			if v != nil {
				low, high = min(low, *v), max(high, *v)
			}
		}
	}
	step := math.Pow(10, math.Floor(math.Log10(max(high-low, 1e-9)/2)))
	if high-low > 8*step {
		step *= 2
	}
	n := len(c.Labels)
	for i, count := 0, (n+most-1)/most; i < count; i++ {
		part, from, to := *c, i*n/count, (i+1)*n/count
		part.Scale = []float64{math.Floor(low/step) * step, math.Floor(high*1.1/step+1) * step, step}
		part.Labels, part.Series = c.Labels[from:to], slices.Clone(c.Series)
		part.Data = &table.Result{Columns: c.Data.Columns, Rows: c.Data.Rows[from:to]}
		for j, s := range c.Series {
			part.Series[j].Values, part.Series[j].Shown = s.Values[from:to], s.Shown[from:to]
		}
		parts = append(parts, &part)
	}
	return parts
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
	return !slices.ContainsFunc(p.Series, series.negative) && (p.Scale == nil || p.Scale[0] == 0)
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
