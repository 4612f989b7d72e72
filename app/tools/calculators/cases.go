package calculators

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/shopspring/decimal"

	"deskhand/app/core/fault"
	"deskhand/app/core/formula"
)

// Verdict is how a case came out.
type Verdict struct {
	Passed  bool     `json:"passed"`
	Got     Values   `json:"got" doc:"The value of each output, and of each step that the case expects"`
	Wrong   []string `json:"wrong" doc:"The names whose values differ"`
	Problem string   `json:"problem,omitempty" doc:"Why the case cannot be judged"`
}

func (c Case) tolerance() (decimal.Decimal, error) {
	value, err := read(number, decode(c.Tolerance))
	tolerance, _ := value.(decimal.Decimal)
	if err == nil && tolerance.IsNegative() {
		err = errors.New("cannot be negative")
	}
	return tolerance, err
}

// test runs the cases. A calculator with none does not pass.
func (p *program) test(ctx context.Context) (verdicts []Verdict, passed bool) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, c := range p.Cases {
		verdicts = append(verdicts, p.judge(ctx, c))
	}
	return verdicts, len(verdicts) > 0 && !slices.ContainsFunc(verdicts, func(v Verdict) bool { return !v.Passed })
}

func (p *program) judge(ctx context.Context, c Case) (v Verdict) {
	if ctx.Err() != nil {
		return Verdict{Problem: errSlow.Error()}
	}
	names := slices.Sorted(maps.Keys(c.Expected))
	scope, problems := p.compute(ctx, c.Inputs)
	tolerance, err := c.tolerance()
	v.Got = pick(scope, slices.Concat(names, p.Outputs))
	switch {
	case len(problems) > 0:
		v.Problem = firstFault(problems).Error()
	case err != nil:
		v.Problem = "tolerance: " + err.Error()
	case !slices.ContainsFunc(names, func(name string) bool { return slices.Contains(p.Outputs, name) }):
		v.Problem = "expected: has no value for any output"
	}
	for i := 0; v.Problem == "" && i < len(names); i++ {
		if got := scope[names[i]]; got == nil {
			v.Problem = fmt.Sprintf("expected.%.70s: no step gives it", names[i])
		} else if !agrees(got, decode(c.Expected[names[i]]), tolerance) {
			v.Wrong = append(v.Wrong, names[i])
		}
	}
	v.Passed = v.Problem == "" && len(v.Wrong) == 0
	return v
}

// agrees reads what is expected as the type of what came.
func agrees(got formula.Value, expected any, tolerance decimal.Decimal) bool {
	as := plain
	switch v := got.(type) {
	case []formula.Value:
		items, isList := expected.([]any)
		return isList && slices.EqualFunc(v, items, func(got, expected any) bool { return agrees(got, expected, tolerance) })
	case bool:
		as = truth
	case formula.Date:
		as = date
	case decimal.Decimal, formula.Fraction:
		value, err := read(number, expected)
		want, _ := value.(decimal.Decimal)
		shown, _ := formula.Number(got) // a fraction agrees with its digits as they are shown
		return err == nil && shown.Sub(want).Abs().LessThanOrEqual(tolerance)
	}
	want, err := read(as, expected)
	if err != nil {
		return false
	}
	same, err := formula.Compute("==", got, want)
	return err == nil && same == true
}

func (d *Definition) certifiable() error {
	if len(d.Cases) == 0 {
		return fault.Invalid("cases", "at least one is needed")
	}
	verdicts, _ := compile(d).test(context.Background())
	for i, v := range verdicts {
		switch field := fmt.Sprintf("cases[%d]", i); {
		case v.Problem != "":
			return fault.Invalid(field, "%s", v.Problem)
		case !v.Passed:
			name := v.Wrong[0]
			return fault.Invalid(field, "%s is %.100s, and the case expects %.100s", name, v.Got[name], d.Cases[i].Expected[name])
		}
	}
	return nil
}
