package formula

import (
	"math/big"

	"github.com/shopspring/decimal"
)

// maxFractionBits bounds a fraction's numerator and denominator, at about twice [MaxDigits].
const maxFractionBits = 1400

// Fraction is a quotient whose decimals never end. It is kept exact, so that salary / 30 * 15 rounds as salary / 2 does.
type Fraction struct{ ratio *big.Rat }

func (f Fraction) String() string { return f.shown().String() }

func (f Fraction) shown() decimal.Decimal { return approximate(f.ratio, quotientDigits) }

func parts(ratio *big.Rat) (numerator, denominator decimal.Decimal) {
	return decimal.NewFromBigInt(ratio.Num(), 0), decimal.NewFromBigInt(ratio.Denom(), 0)
}

// approximate keeps at least so many significant digits, and half as many places.
func approximate(ratio *big.Rat, digits int) decimal.Decimal {
	a, b := parts(ratio)
	return a.DivRound(b, int32(max(digits-magnitude(a)+magnitude(b), digits/2))) //nolint:gosec // magnitudes are bounded
}

// closely is [Number] with all the digits that a decimal can have.
func closely(value Value) (decimal.Decimal, error) {
	if f, ok := value.(Fraction); ok {
		return approximate(f.ratio, MaxDigits), nil
	}
	return Number(value)
}

// roundable gives a decimal that rounds to so many places as the value does, in any direction.
// A fraction is cut one place further on, and a last digit stands for all that follows.
func roundable(value Value, places int32) (decimal.Decimal, error) {
	f, ok := value.(Fraction)
	if !ok {
		return Number(value)
	}
	a, b := parts(f.ratio)
	cut, _ := a.QuoRem(b, places+1)
	return cut.Add(decimal.New(int64(a.Sign()), -places-2)), nil
}

func asRatio(value Value) (*big.Rat, error) {
	if f, ok := value.(Fraction); ok {
		return f.ratio, nil
	}
	number, err := Number(value)
	return number.Rat(), err
}

func fractionArithmetic(operator string, a, b Value) (Value, error) {
	x, y, err := both(asRatio, a, b)
	if err != nil {
		return nil, err
	}
	result := new(big.Rat)
	switch operator {
	case "+":
		result.Add(x, y)
	case "-":
		result.Sub(x, y)
	case "*":
		result.Mul(x, y)
	default:
		if y.Sign() == 0 {
			return nil, errByZero
		}
		result.Quo(x, y)
	}
	if places, ends := result.FloatPrec(); ends {
		return bounded(decimal.NewFromBigRat(result, int32(places))) //nolint:gosec // operands are bounded
	}
	if max(result.Num().BitLen(), result.Denom().BitLen()) > maxFractionBits {
		return bounded(approximate(result, MaxDigits))
	}
	return Fraction{result}, nil
}
