package report

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"deskhand/app/formats/table"
)

const (
	maxPoints = 2000 // rows behind a chart
	maxBars   = 60
	maxSeries = 12 // and slices of a pie: one for each colour
)

// chart is a query's answer, arranged for drawing. Its JSON is what the dashboard's script draws.
type chart struct {
	Type       string   `json:"type"` // bar, line or pie
	Horizontal bool     `json:"horizontal"`
	Title      string   `json:"title"`
	Headed     bool     `json:"-"` // the title is its section's heading, and is not shown again
	Labels     []string `json:"labels"`
	Series     []series `json:"series"`
	// Facets has each label's value in each column that names it. SeriesBy is the column that names the series.
	Facets   map[string][]string `json:"facets"`
	SeriesBy string              `json:"seriesBy"`
	// Data has a column of labels and a column for each series.
	Data *table.Result `json:"-"`
	// Scale has the ends and the step of the value axis, if the chart is one of several that share them.
	Scale []float64 `json:"-"`
}

type series struct {
	Name   string     `json:"name"`
	Values []*float64 `json:"values"`
	Shown  []string   `json:"shown"`
	Format string     `json:"-"`
}

func (s series) negative() bool {
	return slices.ContainsFunc(s.Values, func(v *float64) bool { return v != nil && *v < 0 })
}

// roles tells the columns that name a row from those that measure it.
func roles(result *table.Result) (labels, measures []int) {
	for i := range result.Columns {
		if (locale{}).column(result, i).label {
			labels = append(labels, i)
		} else {
			measures = append(measures, i)
		}
	}
	if len(measures) > 1 && measures[0] == 0 {
		return append([]int{0}, labels...), measures[1:]
	}
	return labels, measures
}

func pick[T any](from []T, places []int) (picked []T) {
	for _, i := range places {
		picked = append(picked, from[i])
	}
	return picked
}

var (
	datelike     = regexp.MustCompile(`^(?:(?:19|20)\d\d-(?:0[1-9]|1[0-2])(?:-\d\d.*)?)?$`)
	firstOfMonth = regexp.MustCompile(`^.{7}-01(?: 00:00:00)?$`)
	withoutDay   = strings.NewReplacer("-02", "", "02/", "", "02.", "")
)

func distinct(result *table.Result, i int) (values []string) {
	for _, row := range result.Rows {
		if !slices.Contains(values, row[i]) {
			values = append(values, row[i])
		}
	}
	return values
}

func newChart(name string, result *table.Result, l locale) (*chart, error) {
	labels, measures := roles(result)
	switch {
	case max(result.Total, len(result.Rows)) > maxPoints:
		return nil, fmt.Errorf("a chart takes at most %d rows, and this gives %d: aggregate with GROUP BY", maxPoints, result.Total)
	case len(labels) == 0 || len(measures) == 0 || len(result.Rows) == 0:
		return nil, errors.New("a chart needs a column of labels and then a column of numbers, as in SELECT region, sum(amount) … GROUP BY region")
	}
	dated := func(i int) bool { return every(result, i, datelike.MatchString) }
	c := &chart{Type: name, Facets: map[string][]string{}}
	c.Title = l.list(pick(result.Columns, measures)) + " " + l.Words.By + " " + uncapitalise(l.list(pick(result.Columns, labels)))
	by := -1
	if len(labels) == 2 && len(measures) == 1 && name != "pie" {
		if dated(labels[1]) && !dated(labels[0]) && len(distinct(result, labels[0])) <= maxSeries {
			slices.Reverse(labels)
		}
		if n := len(distinct(result, labels[1])); n == 1 || n <= maxSeries && len(distinct(result, labels[0])) < len(result.Rows) {
			labels, by = labels[:1], labels[1]
		}
	}
	timeline := len(labels) == 1 && dated(labels[0])
	if err := c.arrange(result, labels, measures, by, timeline, l); err != nil {
		return nil, err
	}
	if timeline && len(c.Labels) > 1 && every(c.Data, 0, firstOfMonth.MatchString) {
		for i, row := range c.Data.Rows {
			month, _ := time.Parse("2006-01", row[0][:7])
			c.Labels[i] = month.Format(withoutDay.Replace(l.date))
		}
	}
	if name == "chart" {
		if c.Type = "bar"; timeline && len(c.Labels) > 2 {
			c.Type = "line"
		}
	}
	longest := len([]rune(slices.MaxFunc(c.Labels, func(a, b string) int { return cmp.Compare(len(a), len(b)) })))
	c.Horizontal = c.Type == "bar" && !timeline && longest > 4 && longest*len(c.Labels) > 64
	switch {
	case len(c.Series) > maxSeries:
		return nil, fmt.Errorf("a chart takes at most %d series: select fewer columns", maxSeries)
	case c.Type == "bar" && !timeline && len(c.Labels) > maxBars:
		return nil, fmt.Errorf("a bar chart takes at most %d labels, and this gives %d: aggregate, or add ORDER BY and LIMIT", maxBars, len(c.Labels))
	case c.Type == "pie" && (len(c.Labels) > maxSeries || len(c.Series) > 1 || c.Series[0].negative()):
		return nil, fmt.Errorf("a pie takes one column of numbers, none negative, in at most %d rows: use [[bar: …]]", maxSeries)
	}
	return c, nil
}

// arrange gives each label a row. The series are the measures or, if by is a column, its values.
func (c *chart) arrange(result *table.Result, labels, measures []int, by int, timeline bool, l locale) error {
	columns := make([]column, len(result.Columns))
	for i := range columns {
		columns[i] = l.column(result, i)
	}
	c.Data = &table.Result{Columns: pick(result.Columns, slices.Concat(labels[:1], measures))}
	if len(labels) > 1 {
		c.Data.Columns[0] = table.Column{Name: l.list(pick(result.Columns, labels)), Kind: table.Text}
	}
	var groups []string
	if by >= 0 {
		groups, c.SeriesBy, c.Data.Columns = distinct(result, by), caption(columns[by].Name), c.Data.Columns[:1]
		for _, group := range groups {
			c.Data.Columns = append(c.Data.Columns, table.Column{Name: cmp.Or(columns[by].show(group), l.Words.Blank), Kind: columns[measures[0]].Kind})
		}
	}
	rows := slices.Clone(result.Rows)
	if timeline {
		slices.SortStableFunc(rows, func(a, b []string) int { return cmp.Compare(a[labels[0]], b[labels[0]]) })
	}
	places, filled := map[string]int{}, map[[2]int]bool{}
	for _, row := range rows {
		key := strings.Join(pick(row, labels), "\x00")
		if _, seen := places[key]; !seen {
			places[key] = len(c.Labels)
			c.addLabel(pick(columns, labels), pick(row, labels))
		}
		at := [2]int{places[key], 1}
		if by >= 0 {
			at[1] += slices.Index(groups, row[by])
		}
		if filled[at] {
			return fmt.Errorf("the label %q has more than one row: total them with GROUP BY", c.Labels[at[0]])
		}
		filled[at] = true
		copy(c.Data.Rows[at[0]][at[1]:], pick(row, measures))
	}
	for i, named := range c.Data.Columns[1:] {
		measure := columns[measures[min(i, len(measures)-1)]]
		s := series{Name: named.Name, Format: measure.format()}
		if by < 0 {
			s.Name = caption(s.Name)
		}
		for _, row := range c.Data.Rows {
			s.Values, s.Shown = append(s.Values, nil), append(s.Shown, measure.show(row[i+1]))
			if f, ok := finite(row[i+1]); ok {
				s.Values[len(s.Values)-1] = &f
			}
		}
		c.Series = append(c.Series, s)
	}
	// A workbook then keeps one sheet for a chart and a table of the same query.
	if c.Data.Total = len(c.Labels); reflect.DeepEqual(c.Data, result) {
		c.Data = result
	}
	return nil
}

func (c *chart) addLabel(columns []column, values []string) {
	var parts []string
	for i, column := range columns {
		name, shown := caption(column.Name), cmp.Or(oneLine(column.show(values[i])), column.Words.Blank)
		parts, c.Facets[name] = append(parts, shown), append(c.Facets[name], shown)
	}
	row := make([]string, len(c.Data.Columns))
	if row[0] = strings.Join(parts, separator); len(values) == 1 {
		row[0] = values[0]
	}
	c.Labels, c.Data.Rows = append(c.Labels, strings.Join(parts, separator)), append(c.Data.Rows, row)
}

// list names columns as a sentence would.
func (l locale) list(columns []table.Column) string {
	out := caption(columns[0].Name)
	for i, c := range columns[1:] {
		joint := ", "
		if i == len(columns)-2 {
			joint = " " + l.Words.And + " "
		}
		out += joint + uncapitalise(caption(c.Name))
	}
	return out
}

var capitalised = regexp.MustCompile(`^\p{Lu}\p{Ll}`)

func uncapitalise(s string) string { return capitalised.ReplaceAllStringFunc(s, strings.ToLower) }

// height is what the chart needs on a page that can grow, in points.
func (c *chart) height() float64 {
	if c.Horizontal {
		return min(max(200, 70+float64(len(c.Labels)*(8+8*len(c.Series)))), 480)
	}
	return 250
}
