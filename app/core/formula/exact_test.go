package formula_test

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/formula"
)

// term is a random formula, and its value by math/big alone. That is nil after a division by zero.
type term struct {
	source string
	value  *big.Rat
}

func ratio(text string) *big.Rat { r, _ := new(big.Rat).SetString(text); return r }

func floorOf(x *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())) }

func choose(first bool, a, b *big.Rat) *big.Rat { return map[bool]*big.Rat{true: a, false: b}[first] }

func quotient(a, b *big.Rat) *big.Rat {
	if b.Sign() == 0 {
		return nil
	}
	return new(big.Rat).Quo(a, b)
}

var forms = []struct {
	source string
	value  func(a, b *big.Rat) *big.Rat
}{
	{"(A + B)", func(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) }},
	{"sum([A, -B])", func(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }},
	{"(A * B)", func(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }},
	{"(A / B)", quotient},
	{"(A / B)", quotient},
	{"(A - B * 3 / 7)", func(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, new(big.Rat).Mul(b, ratio("3/7"))) }},
	{"(A * B ** -2)", func(a, b *big.Rat) *big.Rat { return quotient(a, new(big.Rat).Mul(b, b)) }},
	{"pct(A, B)", func(a, b *big.Rat) *big.Rat { return quotient(new(big.Rat).Mul(a, b), ratio("100")) }},
	{"min(A, B)", func(a, b *big.Rat) *big.Rat { return choose(a.Cmp(b) < 0, a, b) }},
	{"max(abs(A), B)", func(a, b *big.Rat) *big.Rat { a = new(big.Rat).Abs(a); return choose(a.Cmp(b) > 0, a, b) }},
	{"(1 if A <= B else 3)", func(a, b *big.Rat) *big.Rat { return choose(a.Cmp(b) <= 0, ratio("1"), ratio("3")) }},
	{"round(A * B, 2)", func(a, b *big.Rat) *big.Rat { return ratio(new(big.Rat).Mul(a, b).FloatString(2)) }},
	{"round(A + B)", func(a, b *big.Rat) *big.Rat { return ratio(new(big.Rat).Add(a, b).FloatString(0)) }},
	{"floor(A * B)", func(a, b *big.Rat) *big.Rat { return floorOf(new(big.Rat).Mul(a, b)) }},
	{"ceil(A - B)", func(a, b *big.Rat) *big.Rat { return new(big.Rat).Neg(floorOf(new(big.Rat).Sub(b, a))) }},
}

func randomTerm(random *rand.Rand, depth int) term {
	if depth == 0 {
		// Small numbers often cancel, and so land on the halves and wholes where an inexact quotient rounds the wrong way.
		text := fmt.Sprint(random.IntN(25) - 12)
		if random.IntN(3) == 0 {
			text = fmt.Sprintf("%de-%d", random.IntN(2e6)-1e6, random.IntN(4))
		}
		return term{"(" + text + ")", ratio(text)}
	}
	a, b, form := randomTerm(random, depth-1), randomTerm(random, random.IntN(depth)), forms[random.IntN(len(forms))]
	made := term{source: strings.NewReplacer("A", a.source, "B", b.source).Replace(form.source)}
	if a.value != nil && b.value != nil {
		made.value = form.value(a.value, b.value)
	}
	return made
}

func TestRandomFormulasAreExactlyRational(t *testing.T) {
	random, fractions := rand.New(rand.NewPCG(3, 3)), 0
	for range 3000 {
		made := randomTerm(random, 1+random.IntN(4))
		if made.value == nil {
			_, err := eval(made.source)
			require.ErrorContains(t, err, "division by zero", made.source)
			continue
		}
		// Times its denominator the value is whole, so every digit can be compared.
		got, err := eval(fmt.Sprintf("%s * %s", made.source, made.value.Denom()))
		require.NoError(t, err, made.source)
		require.Equal(t, made.value.Num().String(), got, made.source)
		if _, ends := made.value.FloatPrec(); !ends {
			fractions++
		}
	}
	assert.Greater(t, fractions, 500)
}

func TestAnErrorMarksItsPlace(t *testing.T) {
	for source, want := range map[string]string{
		`preço + oops * 2`: "oops", `1 + 2 / (3 - 3)`: "/", `round("ação" * 2)`: "*", `1 + round("a")`: "round", `1 if 2 else 3`: "if", `15% * 2`: "%",
		`true and 1`: "and", `lines[7]`: "[", `2 ** 1e9`: "**", `1 +`: "", `total(1)`: "total",
	} {
		_, err := eval(source)
		if at, ok := errors.AsType[*formula.Error](err); assert.True(t, ok, source) {
			assert.Equal(t, want, string([]rune(source)[at.Column-1:][:at.Length]), source)
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	for name, source := range map[string]string{"exponent": "9 ** 9 ** 9", "growth": "99999 ** 99999", "literal": "1e999999999", "nesting": strings.Repeat("(", 3999) + "1"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := eval(source); err == nil {
					b.Fatal("it was not refused")
				}
			}
		})
	}
}

func FuzzFormula(f *testing.F) {
	for _, seed := range []string{
		`round(pct(amount, 2.5) / 3, 2) if days_between(due, "2027-03-01") > 30 else 0`, `lines[0]["qty"] <= 10 < 11`, `(1 + n / 12) ** 360`, `2 ** 0.5`,
		`not "a\n" in ['a', none] or min([1e3, .5]) != -preço`, `months_between(date(due) + 1, due)`, `floor(1e900 / 7) - ceil(1e-900 / 3)`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := eval(source)
		if at, ok := errors.AsType[*formula.Error](err); ok {
			require.GreaterOrEqual(t, at.Column, 1)
			require.LessOrEqual(t, at.Column-1+at.Length, len([]rune(source)))
		} else if len(source) <= formula.MaxLength {
			require.NoError(t, err, "an error has its place")
		}
	})
}
