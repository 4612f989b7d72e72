package formula

import (
	"errors"
	"fmt"
	"sync"

	"github.com/shopspring/decimal"
)

var (
	zero = decimal.Zero
	one  = decimal.NewFromInt(1)

	hundredth = decimal.New(1, -2)

	errRange  = fmt.Errorf("a number must stay between 10^-%d and 10^%d", MaxMagnitude, MaxMagnitude)
	errByZero = errors.New("division by zero")

	// taylor guards the table of factorials that the decimal package grows without a lock.
	taylor sync.Mutex
)

// ParseNumber reads a decimal with a point and perhaps an exponent, within the limits.
func ParseNumber(text string) (decimal.Decimal, error) {
	if len(text) > MaxDigits {
		return zero, fmt.Errorf("a number can have at most %d digits", MaxDigits)
	}
	number, err := decimal.NewFromString(text)
	if err != nil {
		return zero, errRange
	}
	return bounded(number)
}

// magnitude is the count of digits before the point: 3 for 123.4, and -2 for 0.001.
func magnitude(d decimal.Decimal) int { return d.NumDigits() + int(d.Exponent()) }

func toDigits(d decimal.Decimal, digits int) decimal.Decimal {
	if d.NumDigits() <= digits {
		return d
	}
	return d.Round(int32(digits - magnitude(d))) //nolint:gosec // magnitudes are bounded
}

// bounded is applied to every result, so no operand is ever large enough to make an operation slow.
func bounded(d decimal.Decimal) (decimal.Decimal, error) {
	if d.IsZero() {
		return zero, nil
	}
	if m := magnitude(d); m > MaxMagnitude || m < -MaxMagnitude {
		return zero, errRange
	}
	return toDigits(d, MaxDigits), nil
}

func power(base, exponent Value) (Value, error) {
	x, y, err := both(closely, base, exponent)
	switch {
	case err != nil:
		return nil, err
	case y.Abs().GreaterThan(decimal.NewFromInt(MaxExponent)):
		return nil, fmt.Errorf("an exponent can be at most %d", MaxExponent)
	case y.IsInteger():
		return wholePower(base, y.IntPart())
	case x.IsNegative():
		return nil, errors.New("a negative number has no fractional power")
	case x.IsZero():
		return wholePower(base, int64(y.Sign()))
	}
	return fractionalPower(x, y)
}

// wholePower squares and multiplies, bounding each step; the library's power is exact and so unbounded.
func wholePower(base Value, n int64) (result Value, err error) {
	if n < 0 {
		if result, err = wholePower(base, -n); err != nil {
			return nil, err
		}
		return arithmetic("/", one, result)
	}
	if n == 0 {
		return one, nil
	}
	if result, err = wholePower(base, n/2); err == nil {
		result, err = arithmetic("*", result, result)
	}
	if err != nil || n%2 == 0 {
		return result, err
	}
	return arithmetic("*", result, base)
}

// fractionalPower is e^(exponent × ln base). Powers of ten are taken out first, so both series converge quickly.
func fractionalPower(base, exponent decimal.Decimal) (decimal.Decimal, error) {
	const places = quotientDigits + 20
	taylor.Lock()
	defer taylor.Unlock()
	tens := int32(magnitude(base) - 1) //nolint:gosec // magnitudes are bounded
	lnTen, err := decimal.NewFromInt(10).Ln(places)
	if err != nil {
		return zero, err
	}
	ln, err := base.Shift(-tens).Round(places).Ln(places)
	if err != nil {
		return zero, err
	}
	shift, rest := ln.Add(lnTen.Mul(decimal.NewFromInt32(tens))).Mul(exponent).Round(places).QuoRem(lnTen, 0)
	result, err := rest.ExpTaylor(places)
	if err != nil {
		return zero, err
	}
	return bounded(toDigits(result, quotientDigits).Shift(int32(shift.IntPart()))) //nolint:gosec // at most MaxExponent × MaxMagnitude
}
