package table

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/bitutil"
)

// column is what all of a column's values have in common.
type column struct {
	*layout
	index int
	kind  Kind
	// ways is the readings that every value allows.
	ways ways
	// doubt is a value whose two readings differ, while both are allowed.
	doubt string
	// told is set when its values show how the file writes, and usual is the reading that their looks suggest.
	told  bool
	usual ways

	unit string
	bare bool // some value has no unit
	// mostly is the reading of the numbers in a text column that is mostly numbers, when they allow only one.
	mostly        ways
	whole, places [2]int // the most digits before and after the mark, for each reading
	zone          string
	zones         bool // the values' offsets differ
	errors        int
	notes         []string

	// parsed spares the values a second reading, and present is Arrow's bitmap of those that are not missing.
	parsed  []parsed
	present []byte
}

// parsed is a number's digits with its places for each reading, or a time of day with its day for each reading.
type parsed struct {
	value int64
	ways  [2]int32
}

func (c *column) name() string { return c.names[c.index] }

func (c *column) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf("Column %q ", c.name())+fmt.Sprintf(format, args...))
}

// isMissing reports whether a cell stands for no value, among numbers or dates. Among words, NA may be Namibia.
func isMissing(cell string) bool {
	if cell == "" || isDigit(cell[0]) || cell[0] == native[0] {
		return cell == ""
	}
	switch lower(cell) {
	case "na", "n/a", "n.a.", "n/d", "null", `\n`, "nan", "nat", "none", "nil", "-", "--", "–", "—", "#n/a", "#n/d":
		return true
	}
	unit, dash := strings.CutSuffix(cell, "-") // zero, in the accounting format
	return dash && units[trim(unit)] != 0 || isError(cell)
}

func isError(cell string) bool {
	return len(cell) > 4 && len(cell) < 12 && cell[0] == '#' && (strings.HasSuffix(cell, "!") || strings.HasSuffix(cell, "?"))
}

// Under such a name, 1.1 and 1.10 are two things.
var codeName = regexp.MustCompile(`(?i)^(g/?l )?(account|conta|code|c[oó]d(igo)?\.?|section|se[cç][aã]o|version|vers[aã]o|wbs|ref|id)([ _](no\.?|number|code|id|cont[aá]bil))?$|[ _](code|id)$`)

var truths = map[string]bool{"true": true, "verdadeiro": true, "false": false, "falso": false}

// survey looks at every value, since the one that makes a column text may come last.
func (c *column) survey() {
	c.kind, c.ways, c.usual = "", either, either
	isCode := codeName.MatchString(c.name())
	for i, r := range c.body {
		cell := c.cell(r, c.index)
		if isMissing(cell) {
			if isError(cell) {
				c.errors++
			}
			continue
		}
		if c.kind == "" {
			if c.kind = kindOf(cell); c.kind != Text {
				c.parsed, c.present = make([]parsed, len(c.body)), make([]byte, len(c.body)/8+1)
			}
		}
		var value parsed
		if isCode && c.kind == Integer && strings.ContainsAny(cell, ".,") {
			c.kind = Text
			return
		}
		if c.kind == Text || !c.admit(cell, &value) {
			c.explain(i)
			c.kind = Text
			return
		}
		c.parsed[i] = value
		bitutil.SetBit(c.present, i)
	}
	if c.kind == "" {
		c.kind = Text
	} else if c.errors > 0 {
		c.note("has %d cells with a spreadsheet's error, such as #REF!. They are missing values here, so sums leave them out.", c.errors)
	}
}

func kindOf(cell string) Kind {
	if _, ok := truths[lower(cell)]; ok {
		return Bool
	}
	switch {
	case readNumber(cell).ways != 0:
		return Integer
	case readDate(cell).ways != 0:
		return Date
	}
	return Text
}

func (c *column) admit(cell string, into *parsed) bool {
	switch c.kind {
	case Integer:
		return c.admitNumber(cell, into)
	case Date, Moment:
		return c.admitDate(cell, into)
	}
	return kindOf(cell) == Bool
}

const mostDigits = 38

func (c *column) admitNumber(cell string, into *parsed) bool {
	n := readNumber(cell)
	if n.unit != "" && c.unit == "" {
		c.unit, c.usual = n.unit, units[n.unit]
	}
	// A long run of digits is a number of an account or a parcel, not an amount.
	isCode := n.count > shortDigits && n.count == len(n.body) || n.count > mostDigits
	if c.ways &= n.ways; c.ways == 0 || isCode || n.unit != "" && n.unit != c.unit {
		return false
	}
	// Beside amounts with no mark, CR may mean either sign.
	if c.bare = c.bare || n.unit == "" && n.digits != 0; c.bare && c.unit == marked {
		return false
	}
	if c.told = c.told || n.telling; c.doubt == "" && n.places[0] != n.places[1] {
		c.doubt = cell
	}
	for i, places := range n.places {
		c.whole[i], c.places[i] = max(c.whole[i], n.count-places), max(c.places[i], places)
		into.ways[i] = int32(places) //nolint:gosec // a cell has few digits
	}
	if into.value = int64(n.digits); n.negative { //nolint:gosec // it is used only when it has at most 18 digits
		into.value = -into.value
	}
	return true
}

func (c *column) admitDate(cell string, into *parsed) bool {
	d := readDate(cell)
	if c.ways &= d.ways; c.ways == 0 {
		return false
	}
	if c.told = c.told || d.telling; c.doubt == "" && d.days[0] != d.days[1] {
		c.doubt = cell
	}
	if *into = (parsed{d.clock.Microseconds(), d.days}); d.dotted {
		c.usual = first
	}
	if d.clock != 0 {
		c.kind = Moment
	}
	if d.zone != "" {
		c.zones, c.zone = c.zones || c.zone != "" && c.zone != d.zone, d.zone
	}
	return true
}

// explain says why a column that is mostly numbers or dates is text. stop is the first row that did not fit.
func (c *column) explain(stop int) {
	values, others, odd := 0, 0, c.cell(c.body[stop], c.index)
	for _, r := range c.body[:min(len(c.body), 200)] {
		if cell := c.cell(r, c.index); isValue(cell) {
			values++
		} else if !isMissing(cell) {
			others++
		}
	}
	if values <= others || strings.Trim(odd, "0123456789") == "" { // digits alone are a code
		return
	}
	c.note("is text, since row %d has %.40q, which does not read like its other values.", c.body[stop].line, shown(odd))
	allowed, doubtful, unit := either, false, ""
	for _, r := range c.body {
		if n := readNumber(c.cell(r, c.index)); n.ways != 0 {
			allowed, doubtful, unit = allowed&n.ways, doubtful || n.places[0] != n.places[1], cmp.Or(unit, n.unit)
			if n.unit == marked || n.unit != "" && n.unit != unit {
				return
			}
		}
	}
	if allowed == first || allowed == second || allowed == either && !doubtful {
		c.mostly = first << allowed.index()
		c.note("has its numbers written plainly, so TRY_CAST(… AS DECIMAL(18,4)) gives all of them.")
	}
}

// settle chooses the reading: by the column's own values, then a person's choice, then the file's other columns.
// It returns the two readings when there is nothing to go by.
func (c *column) settle(chosen, elsewhere ways) (unclear string) {
	if c.ways == either && c.doubt != "" {
		for _, evidence := range []ways{chosen, elsewhere, c.usual} {
			if evidence == first || evidence == second {
				c.ways = evidence
				return ""
			}
		}
		if c.kind == Integer {
			return numberReadings(c.doubt)
		}
		return dateReadings(c.doubt)
	}
	if c.ways == either {
		c.ways = first
	}
	return ""
}
