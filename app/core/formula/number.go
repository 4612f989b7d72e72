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

	errRange  = fmt.Errorf("a number must stay between 10^-%d and 10^%d", MaxMagnitude, MaxMagnitude)
	errByZero = errors.New("division by zero")

	// taylor guards the table of factorials that the decimal package grows without a lock.
	taylor sync.Mutex
)

func parseNumber(text string) (decimal.Decimal, error) {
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

func divide(a, b decimal.Decimal) (decimal.Decimal, error) {
	if b.IsZero() {
		return zero, errByZero
	}
	digits := max(quotientDigits, a.NumDigits()+1)
	return bounded(a.DivRound(b, int32(digits-magnitude(a)+magnitude(b)))) //nolint:gosec // magnitudes are bounded
}

func power(base, exponent decimal.Decimal) (decimal.Decimal, error) {
	switch {
	case exponent.Abs().GreaterThan(decimal.NewFromInt(MaxExponent)):
		return zero, fmt.Errorf("an exponent can be at most %d", MaxExponent)
	case exponent.IsInteger():
		return wholePower(base, exponent.IntPart())
	case base.IsNegative():
		return zero, errors.New("a negative number has no fractional power")
	case base.IsZero():
		return wholePower(base, int64(exponent.Sign()))
	}
	return fractionalPower(base, exponent)
}

// wholePower squares and multiplies, bounding each step; the library's power is exact and so unbounded.
func wholePower(base decimal.Decimal, n int64) (result decimal.Decimal, err error) {
	if n < 0 {
		if result, err = wholePower(base, -n); err != nil {
			return zero, err
		}
		return divide(one, result)
	}
	if n == 0 {
		return one, nil
	}
	if result, err = wholePower(base, n/2); err != nil {
		return zero, err
	}
	if result = result.Mul(result); n%2 == 1 {
		result = result.Mul(base)
	}
	return bounded(result)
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
