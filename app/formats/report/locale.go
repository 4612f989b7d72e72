package report

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"deskhand/app/formats/table"
)

// words are the fixed words of a language. Those with a JSON name serve the dashboard's script.
type words struct {
	Tag, By, And, Continued, NoRows, FirstRows, Summary, Data, Yes, No string `json:"-"`

	Blank      string `json:"blank"`
	All        string `json:"all"`
	Filters    string `json:"filters"`
	Unfiltered string `json:"unfiltered"`
	Search     string `json:"search"`
	Previous   string `json:"previous"`
	Next       string `json:"next"`
	Of         string `json:"of"`
}

var (
	english = words{
		Tag: "en-US", By: "by", And: "and", Continued: "(continued)", NoRows: "No rows.", FirstRows: "First %s of %s rows.",
		Summary: "Summary", Data: "Data", Yes: "Yes", No: "No", Blank: "(blank)", All: "All", Filters: "Filters",
		Unfiltered: "Not filtered by", Search: "Search", Previous: "Previous", Next: "Next", Of: "of",
	}
	portuguese = words{
		Tag: "pt-BR", By: "por", And: "e", Continued: "(continuação)", NoRows: "Nenhuma linha.", FirstRows: "Primeiras %s de %s linhas.",
		Summary: "Resumo", Data: "Dados", Yes: "Sim", No: "Não", Blank: "(vazio)", All: "Todos", Filters: "Filtros",
		Unfiltered: "Sem filtro por", Search: "Buscar", Previous: "Anterior", Next: "Próxima", Of: "de",
	}
	dateLayouts = map[string]string{"DD/MM/YYYY": "02/01/2006", "MM/DD/YYYY": "01/02/2006", "DD.MM.YYYY": "02.01.2006"}
)

type locale struct {
	Words              words
	date, group, point string
	// numbersAs is a language that writes numbers this way, as a tag and as Office's code.
	numbersAs, officeCode string
}

func newLocale(l Locale) locale {
	out := locale{english, cmp.Or(dateLayouts[l.DateFormat], time.DateOnly), ",", ".", "en-US", "409"}
	if strings.HasPrefix(l.Language, "pt") {
		out.Words = portuguese
	}
	switch l.NumberFormat {
	case "1.234,56":
		out.group, out.point, out.numbersAs, out.officeCode = ".", ",", "pt-BR", "416"
	case "1 234,56":
		out.group, out.point, out.numbersAs, out.officeCode = "\u00a0", ",", "fr-FR", "40C"
	}
	return out
}

// Letter reports whether the site prints on US paper, which goes with US dates.
func (l locale) Letter() bool { return l.date == dateLayouts["MM/DD/YYYY"] }

// number respells canonical digits, and so is exact at any length.
func (l locale) number(digits string) string {
	whole, fraction, found := strings.Cut(digits, ".")
	for at := len(whole) - 3; at > 0 && whole[at-1] != '-'; at -= 3 {
		whole = whole[:at] + l.group + whole[at:]
	}
	if found {
		return whole + l.point + fraction
	}
	return whole
}

// column shows all the values of one column alike.
type column struct {
	table.Column
	locale
	places int
	label  bool // it names things, in words or as years and ids do, and measures nothing
	timed  bool // some moment is not at midnight
	tiny   bool // every float would round to zero
}

var (
	idName = regexp.MustCompile(`(?i)^(?:[\pL\d_ ]*[_ ])?(?:id|code|c[oó]digo|zip|cep|cpf|cnpj|sku|phone|telefone)$|^(?:id|c[oó]d|c[oó]digo)[_ ]|` +
		`^(?:account|conta|invoice|fatura|nota(?:[_ ]fiscal)?|nf|order|pedido|document|documento|ref|reference|customer|cliente|vendor|supplier|fornecedor)$|` +
		`^[\pL]+[_ ](?:no|nr|number)$|(?-i:\p{Ll}I[dD]$)`)
	periodName = regexp.MustCompile(`(?i)^(?:month|m[eê]s|quarter|trimestre|week|semana|per[ií]odo?)$`)
	yearName   = regexp.MustCompile(`(?i)(?:^|\PL)(?:year|yr|fy|ano|exerc[ií]cio)(?:\PL|$)`)
	year       = regexp.MustCompile(`^(?:(?:19|20)\d\d)?$`)
	period     = regexp.MustCompile(`^(?:\d\d?|(?:19|20)\d{3,4})?$`)
	identifier = regexp.MustCompile(`^[\pL\d_]+$`)
)

func every(result *table.Result, i int, holds func(string) bool) bool {
	for _, row := range result.Rows {
		if !holds(row[i]) {
			return false
		}
	}
	return true
}

func (l locale) column(result *table.Result, i int) column {
	c := column{Column: result.Columns[i], locale: l, label: !result.Columns[i].Kind.Numeric()}
	switch c.Kind {
	case table.Integer:
		c.label = idName.MatchString(c.Name) || periodName.MatchString(c.Name) && every(result, i, period.MatchString) ||
			(i == 0 || yearName.MatchString(c.Name)) && every(result, i, year.MatchString)
	case table.Moment:
		c.timed = !every(result, i, func(v string) bool { return v == "" || strings.HasSuffix(v, " 00:00:00") })
	case table.Decimal:
		for _, row := range result.Rows {
			_, fraction, _ := strings.Cut(row[i], ".")
			c.places = max(c.places, len(fraction))
		}
	case table.Float:
		largest, whole := largestOf(result, i), every(result, i, func(v string) bool { f, _ := finite(v); return f == math.Trunc(f) })
		if c.tiny = !whole && largest < 1e-6; !whole {
			// Two places, or what gives a column of small numbers three digits.
			c.places = min(max(2, 2-int(math.Floor(math.Log10(largest)))), 8)
		}
	}
	return c
}

func finite(value string) (float64, bool) {
	f, err := strconv.ParseFloat(value, 64)
	if err != nil || math.IsNaN(f) || math.IsInf(f, 0) {
		return 0, false
	}
	return f, true
}

func largestOf(result *table.Result, i int) (largest float64) {
	for _, row := range result.Rows {
		f, _ := finite(row[i])
		largest = max(largest, math.Abs(f))
	}
	return largest
}

func (c column) show(value string) string {
	switch {
	case value == "":
	case c.Kind == table.Bool && value == "true":
		return c.Words.Yes
	case c.Kind == table.Bool:
		return c.Words.No
	case c.Kind == table.Float:
		if f, ok := finite(value); ok && (c.tiny || math.Abs(f) >= 1e18) {
			return strings.Replace(strconv.FormatFloat(f, 'g', 4, 64), ".", c.point, 1)
		} else if ok {
			return c.number(decimal.NewFromFloat(f).StringFixed(int32(c.places))) //nolint:gosec // at most 8
		}
	case !c.label:
		return c.number(value)
	case c.Kind == table.Date || c.Kind == table.Moment:
		day, clock, _ := strings.Cut(value, " ")
		if t, err := time.Parse(time.DateOnly, day); err == nil && c.timed {
			return t.Format(c.date) + " " + clock
		} else if err == nil && (clock == "" || c.Kind == table.Moment) {
			return t.Format(c.date)
		}
	}
	return clean(value)
}

// format is a spreadsheet's code for what show does.
func (c column) format() string {
	day := strings.NewReplacer("2006", "yyyy", "01", "mm", "02", "dd", "/", `\/`, ".", `\.`).Replace(c.date)
	switch {
	case c.timed:
		return day + " hh:mm:ss"
	case c.Kind == table.Date || c.Kind == table.Moment:
		return day
	case c.Kind == table.Text:
		return "@"
	case c.Kind == table.Bool || c.tiny:
		return "General"
	case c.label:
		return "0"
	}
	return strings.TrimSuffix("#,##0."+strings.Repeat("0", min(c.places, 30)), ".")
}

// caption turns a name such as total_sales into words. A name that was chosen with care stays.
func caption(name string) string {
	if name = oneLine(name); !identifier.MatchString(name) || strings.Trim(name, "_") == "" {
		return name
	}
	runes := []rune(strings.TrimSpace(strings.ReplaceAll(name, "_", " ")))
	return strings.ToUpper(string(runes[:1])) + string(runes[1:])
}
