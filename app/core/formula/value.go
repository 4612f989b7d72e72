package formula

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/shopspring/decimal"
)

// Date is a day of the calendar, counted from 1970-01-01.
type Date int64

const secondsPerDay = 24 * 60 * 60

func (d Date) time() time.Time { return time.Unix(int64(d)*secondsPerDay, 0).UTC() }

func (d Date) String() string { return d.time().Format(time.DateOnly) }

// DateOf is the day on which a moment falls in its own zone.
func DateOf(t time.Time) Date {
	return Date(time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

// FromJSON makes a scope of a JSON object's members, keeping its numbers exact.
func FromJSON(object []byte) (Scope, error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	var scope Scope
	if err := decoder.Decode(&scope); err != nil {
		return nil, err
	}
	_, err := withDecimals(scope)
	return scope, err
}

func withDecimals(value Value) (_ Value, err error) {
	switch v := value.(type) {
	case json.Number:
		return ParseNumber(v.String())
	case []Value:
		for i := 0; i < len(v) && err == nil; i++ {
			v[i], err = withDecimals(v[i])
		}
	case map[string]Value:
		for name, member := range v {
			if v[name], err = withDecimals(member); err != nil {
				break
			}
		}
	}
	return value, err
}

var (
	plainNumber = regexp.MustCompile(`^[+-]?\d+(\.\d+)?$`)
	// groupedOrFraction is a thousand in São Paulo and one in New York.
	groupedOrFraction = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}\.\d{3}$`)
)

// IsAmbiguous reports a text whose dot may mark decimals or thousands.
func IsAmbiguous(text string) bool { return groupedOrFraction.MatchString(text) }

// Number reads a value as a number. It also reads text, because tools carry money as text. It never guesses at separators.
func Number(value Value) (decimal.Decimal, error) {
	switch v := value.(type) {
	case decimal.Decimal:
		return v, nil
	case Fraction:
		return v.shown(), nil
	case string:
		text := strings.TrimSpace(v)
		if IsAmbiguous(text) {
			return zero, fmt.Errorf("the text %q is ambiguous: its dot may mark decimals or thousands", text)
		}
		if plainNumber.MatchString(text) {
			return ParseNumber(text)
		}
	}
	return zero, mismatch("a number", value)
}

func asInteger(value Value, limit int64) (int64, error) {
	number, err := Number(value)
	if err != nil {
		return 0, err
	}
	if !number.IsInteger() || number.Abs().GreaterThan(decimal.NewFromInt(limit)) {
		return 0, mismatch(fmt.Sprintf("a whole number up to %d", limit), value)
	}
	return number.IntPart(), nil
}

func asDate(value Value) (Date, error) {
	switch v := value.(type) {
	case Date:
		return v, nil
	case string:
		if day, err := time.Parse(time.DateOnly, strings.TrimSpace(v)); err == nil {
			return DateOf(day), nil
		}
	}
	return 0, mismatch("a date such as 2027-01-31", value)
}

func both[T any](as func(Value) (T, error), a, b Value) (x, y T, err error) {
	if x, err = as(a); err == nil {
		y, err = as(b)
	}
	return x, y, err
}

func is[T any](value Value) bool {
	_, ok := value.(T)
	return ok
}

func mismatch(wanted string, found Value) error {
	switch v := found.(type) {
	case nil:
		found = "nothing"
	case string:
		found = fmt.Sprintf("the text %.40q", v)
	case []Value:
		found = "a list"
	case map[string]Value:
		found = "an object"
	}
	return fmt.Errorf("expected %s, found %v", wanted, found)
}
