package calculators

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// payroll has 30 steps, of the sorts that calculators have: quotients, brackets, dates, lists and a power.
func payroll() *Definition {
	d := &Definition{Inputs: []Input{{"salary", number, ""}, {"hired", date, ""}, {"left", date, ""}, {"bonuses", list, ""}, {"notice", truth, ""}}}
	for _, step := range [][2]string{
		{"months", "months_between(hired, left)"}, {"years", "floor(months / 12)"}, {"days", "days_between(hired, left)"},
		{"average", "sum(bonuses) / len(bonuses)"}, {"base", "salary + average"}, {"daily", "base / 30"},
		{"notice_days", "min(30 + 3 * years, 90) if notice else 0"}, {"notice_pay", "round(daily * notice_days, 2)"},
		{"twelfths", "months - years * 12"}, {"thirteenth", "round(base / 12 * twelfths, 2)"}, {"leave", "round(daily * 2.5 * twelfths, 2)"},
		{"leave_third", "round(leave / 3, 2)"}, {"gross", "sum(notice_pay, thirteenth, leave, leave_third)"},
		{"band1", "pct(min(gross, 1518), 7.5)"}, {"band2", "pct(max(min(gross, 2793.88) - 1518, 0), 9)"},
		{"band3", "pct(max(min(gross, 4190.83) - 2793.88, 0), 12)"}, {"band4", "pct(max(min(gross, 8157.41) - 4190.83, 0), 14)"},
		{"social", "round(band1 + band2 + band3 + band4, 2)"}, {"taxable", "gross - social"},
		{"rate", "0 if taxable <= 2428.8 else 7.5 if taxable <= 2826.65 else 15 if taxable <= 3751.05 else 27.5"},
		{"relief", "908.73 if rate > 15 else 394.16 if rate > 7.5 else 182.16"}, {"tax", "max(round(pct(taxable, rate) - relief, 2), 0)"},
		{"fund", "pct(salary, 8) * months"}, {"growth", "1.03 ** years"}, {"balance", "round(fund * growth, 2)"}, {"fine", "round(pct(balance, 40), 2)"},
		{"due", "left + 10"}, {"veteran", "days > 1825 and notice"}, {"net", "taxable - tax"}, {"total", "net + balance + fine"},
	} {
		d.Steps = append(d.Steps, Step{step[0], step[1]})
	}
	d.tidy()
	return d
}

var leaver = Values{
	"salary": []byte(`"5432.10"`), "hired": []byte(`"2019-03-18"`), "left": []byte(`"2026-11-30"`), "bonuses": []byte(`["100", "250.75", 80]`), "notice": []byte(`true`),
}

// From the inputs' JSON to the last value.
func BenchmarkThirtySteps(b *testing.B) {
	p := compile(payroll())
	require.NoError(b, p.fault())
	require.Len(b, p.Steps, 30)
	for b.Loop() {
		if _, problems := p.compute(b.Context(), leaver); problems != nil {
			b.Fatal(problems)
		}
	}
}

func TestAQuotientStaysExactFromStepToStep(t *testing.T) {
	p := compile(&Definition{Inputs: []Input{{"salary", number, ""}}, Steps: []Step{{"daily", "salary / 30"}, {"pay", "round(daily * 15, 2)"}}})
	scope, problems := p.compute(t.Context(), Values{"salary": []byte("1000.03")})
	require.Empty(t, problems)
	assert.Equal(t, "500.02", spell(scope["pay"]))
}

func TestStepsCannotDoubleAValueWithoutEnd(t *testing.T) {
	for first, next := range map[string]string{`[1]`: "[%[1]s, %[1]s]", `"ab"`: "%[1]s + %[1]s", `10`: "%[1]s * %[1]s"} {
		d := &Definition{Steps: []Step{{"s0", first}}}
		for i := range 199 {
			d.Steps = append(d.Steps, Step{fmt.Sprint("s", i+1), fmt.Sprintf(next, fmt.Sprint("s", i))})
		}
		_, problems := compile(d).compute(t.Context(), nil)
		require.Len(t, problems, 1, first)
		assert.Regexp(t, "too large|must stay between", problems[0].Message)
	}
}
