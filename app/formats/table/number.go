package table

import (
	"math/bits"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/width"
)

// ways is a set of the two readings that numbers and dates can have.
type ways uint8

const (
	first  ways = 1 << iota // a decimal point; the day before the month
	second                  // a decimal comma; the month before the day
	either = first | second
)

func (w ways) index() int { return bits.TrailingZeros8(uint8(w)) }

// number is a cell that reads as a number. Both readings have the same digits, and differ in their places.
type number struct {
	ways     ways
	negative bool
	// digits holds them while count is at most shortDigits, and body always does, among the separators.
	digits uint64
	count  int
	body   string
	places [2]int
	// unit is a currency or the percent sign.
	unit string
	// telling is set when the way that it is written says something of the file's.
	telling bool
}

const shortDigits = 18

// marked is the unit of a statement's amounts, which have a letter for their sign.
const marked = "D/C"

var marks = map[string]string{"D": "-", "DR": "-", "Dr": "-", "C": "", "CR": "", "Cr": ""}

// Each currency, with the way that its amounts are usually written.
var units = map[string]ways{
	marked: either, "%": either, "$": either, "US$": either, "R$": second, "€": either, "£": first, "¥": first, "₹": first,
	"USD": either, "BRL": either, "EUR": either, "GBP": either, "CHF": either, "CAD": either, "AUD": either, "JPY": either, "MXN": either,
}

var (
	// Without its sign, an exponent could be part of a code such as 12E3.
	scientific = regexp.MustCompile(`^(\x00-?[0-9.]+[eE]|[-+]?[0-9]([.,][0-9]+)?[eE][-+])[-+]?[0-9]{1,2}$`)
	spaces     = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u2009", " ", "'", " ", "’", " ", "−", "-", "–", "-")
)

func isDigit(c byte) bool { return c-'0' < 10 }

func readNumber(cell string) (n number) {
	if cell == "" {
		return n
	}
	s, stored := strings.CutPrefix(cell, native)
	s, n.negative = strings.CutPrefix(s, "-")
	if !n.scan(s) {
		if n = readDecorated(cell); n.ways == 0 {
			return n
		}
	}
	if stored {
		n.ways, n.telling, n.places[1] = either, false, n.places[0]
	}
	return n
}

// readDecorated takes a number out of its currency, its accountants' sign or its exponent.
func readDecorated(cell string) (n number) {
	if strings.Contains(cell, "\xef\xbc") { // full-width digits and signs
		cell = width.Fold.String(cell)
	}
	from, to := strings.IndexAny(cell, "0123456789"), strings.LastIndexAny(cell, "0123456789")+1
	if from < 0 || len(cell) > 60 {
		return n
	}
	if scientific.MatchString(cell) {
		exact, _ := decimal.NewFromString(strings.Replace(shown(cell), ",", ".", 1)) // the pattern checked it
		return readNumber(native + exact.String())
	}
	if from > 0 && (cell[from-1] == '.' || cell[from-1] == ',') {
		from--
	}
	around := strings.ReplaceAll(spaces.Replace(cell[:from]+cell[to:]), " ", "")
	for mark, sign := range marks {
		if currency, found := strings.CutSuffix(around, mark); found && (currency == "" || units[currency] != 0) && strings.ContainsAny(cell, ".,") {
			around = sign + marked
			break
		}
	}
	unit := strings.Trim(around, "+-()")
	sign := strings.Replace(around, unit, "", 1)
	isPhone := sign == "+" && to-from > 7 && !strings.ContainsAny(cell, ".,")
	if unit != "" && units[unit] == 0 || isPhone || !n.scan(spaces.Replace(cell[from:to])) {
		return number{}
	}
	switch n.unit = unit; sign {
	case "-", "()":
		n.negative = true
	case "", "+":
	default:
		return number{}
	}
	if unit == "%" {
		n.places[0], n.places[1] = n.places[0]+2, n.places[1]+2
	}
	return n
}

// scan reads digits and separators, and works out which decimal marks they allow.
func (n *number) scan(s string) bool {
	var marks [2]int // how many points, and commas
	var last byte    // the last separator
	lead, run, regular, separators := 0, 0, true, 0
	for i := range len(s) {
		switch c := s[i]; {
		case isDigit(c):
			n.digits, n.count, run = n.digits*10+uint64(c-'0'), n.count+1, run+1
			continue
		case c == '.':
			marks[0]++
		case c == ',':
			marks[1]++
		case c != ' ':
			return false
		}
		if separators == 0 {
			lead = run
		} else {
			// A group has three digits, or two as in India, and one kind of separator before it.
			regular = regular && (run == 3 || run == 2 && last == ',' && s[i] == ',') && (separators == 1 || s[i-run-1] == s[lead])
		}
		last, run, separators = s[i], 0, separators+1
	}
	n.body, n.telling = s, marks[0]+marks[1] > 0
	switch {
	case run == 0 || len(s) > 1 && s[0] == '0' && isDigit(s[1]): // 007 is a code
		return false
	case separators == 0:
		n.ways = either
		return true
	}
	groups := regular && lead >= 1 && lead <= 3 && s[0] != '0'
	for i, mark := range []byte{'.', ','} {
		if last == mark && marks[i] == 1 && (separators == 1 || groups) {
			n.ways, n.places[i] = n.ways|first<<i, run
		} else if marks[i] == 0 && groups && run == 3 && last == s[lead] {
			n.ways |= first << i
		}
	}
	return n.ways != 0
}

func (n number) exact(way ways) decimal.Decimal {
	value := decimal.NewFromUint64(n.digits)
	if n.count > shortDigits {
		value, _ = decimal.NewFromString(strings.NewReplacer(".", "", ",", "", " ", "").Replace(n.body)) // only digits are left
	}
	if n.negative {
		value = value.Neg()
	}
	return value.Shift(-int32(n.places[way.index()])) //nolint:gosec // a cell has few digits
}
