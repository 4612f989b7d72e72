package formula_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/core/formula"
)

func eval(source string) (string, error) {
	scope, err := formula.FromJSON([]byte(`{"amount":"1250.50","fee":"20","n":0.1,"due":"2027-01-31","lines":[{"qty":3}],"none":null,"preço":2}`))
	if err != nil {
		return "", err
	}
	f, err := formula.Parse(source)
	if err != nil {
		return "", err
	}
	value, err := f.Eval(scope)
	return fmt.Sprint(value), err
}

func TestValues(t *testing.T) {
	for source, want := range map[string]string{
		`n + 0.2 == 0.3`: "true", `1 + 2 * 3 - 4 / 8`: "6.5", `10 - 2 - 3`: "5", `-2 ** 2`: "-4", `2 ** 3 ** 2`: "512", `2 ** -2`: "0.25", `0 ** 0`: "1",
		`1 / 3`: "0." + strings.Repeat("3", 40), `1e-30 / 3 * 1e30`: "0." + strings.Repeat("3", 40), `16 ** 0.5`: "4", `0.001 ** 0.5 < 0.032`: "true",
		`round(2 ** 0.5, 36)`: "1.414213562373095048801688724209698079", `round(1.1 ** (1 / 12), 12)`: "1.007974140429",
		`round(1000 * (1 + 0.05 / 12) ** 360, 2)`: "4467.74",
		`floor(10 / 3 * 3)`:                       "10", `round(1000.03 / 30 * 15, 2)`: "500.02", `1 / 3 + 2 / 3 == 1`: "true", `8 ** (1 / 3)`: "2", `(2 / 3) ** -2`: "2.25",
		`round(2.5)`: "3", `round(-2.5)`: "-3", `round(2.675, 2)`: "2.68", `round(1250, -2)`: "1300",
		`floor(-1.5)`: "-2", `ceil(1.01)`: "2", `abs(-preço)`: "2", `pct(200, 7.5)`: "15",
		`min(3, 1, 2)`: "1", `max([amount, 900])`: "1250.5", `sum([0.1, 0.2, fee])`: "20.3", `sum([])`: "0", `len("ação")`: "4", `len([1, [2, 3],])`: "2",
		`amount > 1000`: "true", `amount > "900"`: "true", `amount + fee`: "1270.5", `"a" + 'b\''`: "ab'", `fee == 20.0`: "true", `none == 1`: "false",
		`1 < 2 <= 2`: "true", `3 > 2 > 2`: "false", `not 1 > 2 and true`: "true", `true or 1 / 0 > 1`: "true", `1 if False else 2 if true else 3`: "2",
		`"EUR" in ["USD", "EUR"]`: "true", `2 not in [1, 2]`: "false", `"cme" in "Acme"`: "true", `"qty" in lines[0]`: "true", `lines[-1]["qty"]`: "3",
		`date(due) + 1`: "2027-02-01", `date("2028-03-01") - "2028-02-01"`: "29", `due < "2027-02-01"`: "true", `max(due, "2026-12-31")`: "2027-01-31",
		`days_between(due, "2027-01-01")`: "-30", `months_between(due, "2027-02-28")`: "1", `months_between(due, "2027-02-27")`: "0",
		`months_between("2028-01-15", due)`: "-11",
	} {
		got, err := eval(source)
		if assert.NoError(t, err, source) {
			assert.Equal(t, want, got, source)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for source, want := range map[string]string{
		``: "ends too soon", `1 +`: "ends too soon", `1 2`: "unexpected 2 at character 3", `a = 1`: "write ==", `(1`: `expected ")"`, `"open`: "not closed",
		`“a”`: "straight quotes", `lines.qty`: "unexpected '.'", `eval("1")`: "no function eval", `pct(1)`: "write pct(x, percent)", `missing`: "missing has no value",
		`1 / 0`: "division by zero", `0 ** -1`: "division by zero", `(-8) ** 0.5`: "negative", `1 and true`: "expected true or false", `"a" < "b"`: "expected a number",
		`"1.250" > 1`: "ambiguous", `"1.250,00" > 1`: "expected a number", `"1,5" + "2"`: "expected a number", `none > 1`: "found nothing", `lines[1]`: "no item 1",
		`date("31/01/2027")`: "expected a date", `min([])`: "empty list", `9 ** 9 ** 9`: "exponent", `10 ** 1001`: "must stay between", `1e999999999`: "must stay between",
		`1e900 ** 99999.5`: "must stay between", `round(1, 1e9)`: "whole number", strings.Repeat("(", 70) + "1": "nested more than", strings.Repeat("-", 70) + "1": "nested more than",
		strings.Repeat("1+", 2001): "at most 4000", strings.Repeat("1<", 40) + "1": "too many chained",
	} {
		_, err := eval(source)
		assert.ErrorContains(t, err, want, source)
	}
}

func TestArithmeticAgreesWithExactFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	number := func() string { return fmt.Sprintf("%de%d", random.Int64N(2e12)-1e12, random.IntN(40)-20) }
	exact := func(text string) *big.Rat { r, _ := new(big.Rat).SetString(text); return r }
	for range 2000 {
		a, b, c := number(), number(), number()
		got, err := eval(fmt.Sprintf("%s * %s - %s", a, b, c))
		require.NoError(t, err)
		require.Zero(t, exact(got).Cmp(new(big.Rat).Sub(new(big.Rat).Mul(exact(a), exact(b)), exact(c))))

		got, err = eval(a + " / " + b)
		require.NoError(t, err)
		ratio := new(big.Rat).Quo(exact(got), new(big.Rat).Quo(exact(a), exact(b)))
		require.Negative(t, ratio.Abs(ratio.Sub(ratio, exact("1"))).Cmp(exact("1e-38")), "%s / %s", a, b)

		got, err = eval("round(" + a + ", 2)")
		require.NoError(t, err)
		require.True(t, decimal.RequireFromString(got).Equal(decimal.RequireFromString(exact(a).FloatString(2))), a)
	}
}

func TestNoSequenceOfTokensPanics(t *testing.T) {
	tokens := strings.Fields(`1 0 .5 1e300 "a" due amount lines none true + - * / ** ( ) [ ] , < == in not and or if else round( min( date( len( sum(`)
	random, evaluated := rand.New(rand.NewPCG(2, 2)), 0
	for range 50_000 {
		var source strings.Builder
		for range 1 + random.IntN(7) {
			source.WriteString(tokens[random.IntN(len(tokens))] + " ")
		}
		if _, err := eval(source.String()); err == nil {
			evaluated++
		}
	}
	assert.Greater(t, evaluated, 1000)
}
