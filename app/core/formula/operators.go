package formula

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"
)

const (
	maxTextBytes = 1 << 20
	maxDays      = 1_000_000
)

func apply(operator string, a, b Value) (Value, error) {
	switch operator {
	case "==", "!=":
		same, err := equal(a, b)
		return same == (operator == "=="), err
	case "<", "<=", ">", ">=":
		order, err := compare(a, b)
		return strings.Contains(operator, [...]string{"<", "=", ">"}[order+1]), err
	case "in", "not":
		found, err := contains(b, a)
		return found == (operator == "in"), err
	case "[":
		return element(a, b)
	}
	if is[Date](a) || is[Date](b) {
		return dateArithmetic(operator, a, b)
	}
	if operator == "+" && is[string](a) && is[string](b) {
		return addTexts(a.(string), b.(string))
	}
	return arithmetic(operator, a, b)
}

func arithmetic(operator string, a, b Value) (Value, error) {
	if operator == "**" {
		return power(a, b)
	}
	if operator == "/" || is[Fraction](a) || is[Fraction](b) {
		return fractionArithmetic(operator, a, b)
	}
	x, y, err := both(Number, a, b)
	if err != nil {
		return nil, err
	}
	switch operator {
	case "+":
		return bounded(x.Add(y))
	case "-":
		return bounded(x.Sub(y))
	default:
		return bounded(x.Mul(y))
	}
}

// Compute applies an operator, such as + or <=, as a formula would.
func Compute(operator string, a, b Value) (Value, error) { return apply(operator, a, b) }

// addTexts adds two amounts and joins anything else, so that amount + fee is never "10020".
func addTexts(a, b string) (Value, error) {
	if looksNumeric(a) && looksNumeric(b) {
		return arithmetic("+", a, b)
	}
	if len(a)+len(b) > maxTextBytes {
		return nil, errors.New("the text is too long")
	}
	return a + b, nil
}

func looksNumeric(text string) bool {
	return strings.ContainsAny(text, "0123456789") && strings.Trim(text, "0123456789+-., ") == ""
}

func dateArithmetic(operator string, a, b Value) (Value, error) {
	if from, to, err := both(asDate, b, a); err == nil && operator == "-" {
		return decimal.NewFromInt(int64(to - from)), nil
	}
	if operator == "+" && !is[Date](a) {
		a, b = b, a
	}
	day, ok := a.(Date)
	if !ok || (operator != "+" && operator != "-") {
		return nil, fmt.Errorf("%s does not work on dates in this way", operator)
	}
	days, err := asInteger(b, maxDays)
	if operator == "-" {
		days = -days
	}
	return day + Date(days), err
}

// compare orders dates and numbers. Other text has no order: "900" would come after "1000".
func compare(a, b Value) (int, error) {
	if is[Date](a) || is[Date](b) || is[string](a) && is[string](b) {
		if x, y, err := both(asDate, a, b); err == nil || !is[string](a) || !is[string](b) {
			return cmp.Compare(x, y), err
		}
	}
	if is[Fraction](a) || is[Fraction](b) {
		x, y, err := both(asRatio, a, b)
		if err != nil {
			return 0, err
		}
		return x.Cmp(y), nil
	}
	x, y, err := both(Number, a, b)
	return x.Cmp(y), err
}

func equal(a, b Value) (bool, error) {
	switch {
	case a == nil || b == nil:
		return a == nil && b == nil, nil
	case is[string](a) && is[string](b):
		return norm.NFC.String(a.(string)) == norm.NFC.String(b.(string)), nil
	case is[bool](a) && is[bool](b):
		return a == b, nil
	case is[[]Value](a) && is[[]Value](b):
		return equalLists(a.([]Value), b.([]Value))
	}
	order, err := compare(a, b)
	return order == 0, err
}

func equalLists(a, b []Value) (same bool, err error) {
	same = len(a) == len(b)
	for i := 0; same && err == nil && i < len(a); i++ {
		same, err = equal(a[i], b[i])
	}
	return same, err
}

func contains(container, item Value) (found bool, err error) {
	if list, ok := container.([]Value); ok {
		for i := 0; !found && err == nil && i < len(list); i++ {
			found, err = equal(list[i], item)
		}
		return found, err
	}
	part, ok := item.(string)
	if !ok {
		return false, mismatch("a list to look in, or a text to look for", item)
	}
	switch c := container.(type) {
	case string:
		return strings.Contains(norm.NFC.String(c), norm.NFC.String(part)), nil
	case map[string]Value:
		_, found = c[part]
		return found, nil
	}
	return false, mismatch("a list or a text", container)
}

func element(container, key Value) (Value, error) {
	switch c := container.(type) {
	case []Value:
		i, err := asInteger(key, int64(len(c)))
		if i < 0 {
			i += int64(len(c))
		}
		if err != nil || i == int64(len(c)) {
			return nil, fmt.Errorf("a list of %d has no item %v", len(c), key)
		}
		return c[i], nil
	case map[string]Value:
		name, _ := key.(string)
		if value, ok := c[name]; ok {
			return value, nil
		}
		return nil, fmt.Errorf("%v has no value", key)
	}
	return nil, mismatch("a list or an object", container)
}
