package formula

import (
	"errors"
	"math/big"
	"time"
	"unicode/utf8"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"
)

type function struct {
	usage        string
	fewest, most int
	call         func([]Value) (Value, error)
}

var functions = map[string]function{
	"round":          {"round(x) or round(x, places)", 1, 2, round},
	"pct":            {"pct(x, percent)", 2, 2, percent},
	"min":            {"min(list) or min(a, b, …)", 1, MaxLength, extreme(-1)},
	"max":            {"max(list) or max(a, b, …)", 1, MaxLength, extreme(1)},
	"sum":            {"sum(list) or sum(a, b, …)", 1, MaxLength, sum},
	"abs":            {"abs(x)", 1, 1, absolute},
	"floor":          {"floor(x)", 1, 1, toWhole(decimal.Decimal.Floor)},
	"ceil":           {"ceil(x)", 1, 1, toWhole(decimal.Decimal.Ceil)},
	"len":            {"len(list) or len(text)", 1, 1, length},
	"date":           {`date("2027-01-31")`, 1, 1, func(args []Value) (Value, error) { return asDate(args[0]) }},
	"days_between":   {"days_between(from, to)", 2, 2, ofDates(func(from, to Date) int64 { return int64(to - from) })},
	"months_between": {"months_between(from, to)", 2, 2, ofDates(wholeMonths)},
}

func absolute(args []Value) (Value, error) {
	if f, ok := args[0].(Fraction); ok {
		return Fraction{new(big.Rat).Abs(f.ratio)}, nil
	}
	x, err := Number(args[0])
	return x.Abs(), err
}

func toWhole(fn func(decimal.Decimal) decimal.Decimal) func([]Value) (Value, error) {
	return func(args []Value) (Value, error) {
		x, err := roundable(args[0], 0)
		return fn(x), err
	}
}

func ofDates(fn func(from, to Date) int64) func([]Value) (Value, error) {
	return func(args []Value) (Value, error) {
		from, to, err := both(asDate, args[0], args[1])
		return decimal.NewFromInt(fn(from, to)), err
	}
}

// round goes half away from zero.
func round(args []Value) (_ Value, err error) {
	var places int64
	if len(args) == 2 {
		if places, err = asInteger(args[1], MaxDigits); err != nil {
			return nil, err
		}
	}
	x, err := roundable(args[0], int32(places))
	return x.Round(int32(places)), err
}

func percent(args []Value) (Value, error) {
	product, err := arithmetic("*", args[0], args[1])
	if err != nil {
		return nil, err
	}
	return arithmetic("*", product, hundredth)
}

// spread lets a function take either one list or several values.
func spread(args []Value) []Value {
	if list, ok := args[0].([]Value); ok && len(args) == 1 {
		return list
	}
	return args
}

func extreme(direction int) func([]Value) (Value, error) {
	return func(args []Value) (Value, error) {
		values := spread(args)
		if len(values) == 0 {
			return nil, errors.New("an empty list has no smallest or largest item")
		}
		best := values[0]
		for _, value := range values {
			order, err := compare(value, best)
			if err != nil {
				return nil, err
			}
			if order == direction {
				best = value
			}
		}
		if !is[string](best) {
			return best, nil
		}
		if day, err := asDate(best); err == nil {
			return day, nil
		}
		return Number(best)
	}
}

func sum(args []Value) (total Value, err error) {
	total = zero
	for _, value := range spread(args) {
		if total, err = arithmetic("+", total, value); err != nil {
			return nil, err
		}
	}
	return total, nil
}

func length(args []Value) (Value, error) {
	switch v := args[0].(type) {
	case []Value:
		return decimal.NewFromInt(int64(len(v))), nil
	case string:
		return decimal.NewFromInt(int64(utf8.RuneCountInString(norm.NFC.String(v)))), nil
	}
	return nil, mismatch("a list or a text", args[0])
}

// wholeMonths counts completed months. A month that has no such day is complete on its last one.
func wholeMonths(from, to Date) int64 {
	if to < from {
		return -wholeMonths(to, from)
	}
	a, b := from.time(), to.time()
	months := (b.Year()-a.Year())*12 + int(b.Month()-a.Month())
	lastDay := time.Date(b.Year(), b.Month()+1, 0, 0, 0, 0, 0, time.UTC).Day()
	if b.Day() < min(a.Day(), lastDay) {
		months--
	}
	return int64(months)
}
