package fields

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"deskhand/app/core/formula"
)

// operand is a value as formulas see it. A number that is not there counts as zero.
func operand(f *Field, v *Value) formula.Value {
	switch {
	case f.Numeric():
		number, _ := decimal.NewFromString(v.Value) // zero for none
		return number
	case f.Type == Bool:
		return v.Value == "true"
	}
	return v.Value
}

// scope gives each column the list of its values or, with a line, that line's.
func (form *Form) scope(r *Reading, line Values) formula.Scope {
	scope := formula.Scope{}
	for _, f := range form.Fields {
		scope[f.Name] = operand(&f, r.Fields[f.Name])
	}
	for _, f := range form.Lines {
		if line != nil {
			scope[f.Name] = operand(&f, line[f.Name])
			continue
		}
		list := make([]formula.Value, len(r.Lines))
		for i, values := range r.Lines {
			list[i] = operand(&f, values[f.Name])
		}
		scope[f.Name] = list
	}
	return scope
}

// trial is one check of the whole document, or of one line.
type trial struct {
	Check
	*formula.Formula
	line Values
}

func (form *Form) trials(r *Reading) (all []trial) {
	for _, check := range form.Checks {
		parsed, err := formula.Parse(check.Formula)
		// There is nothing to say of a date or a text that the document does not have.
		if err != nil || slices.ContainsFunc(form.Fields, func(f Field) bool {
			return !f.Numeric() && r.Fields[f.Name].Value == "" && slices.Contains(parsed.Names(), f.Name)
		}) {
			continue
		}
		if !check.EachLine {
			all = append(all, trial{Check: check, Formula: parsed})
			continue
		}
		for _, line := range r.Lines {
			all = append(all, trial{check, parsed, line})
		}
	}
	return all
}

func (form *Form) holds(t trial, r *Reading) bool {
	holds, err := t.Holds(form.scope(r, t.line))
	return holds && err == nil
}

// named lists the values that a name stands for in a trial.
func (t trial) named(r *Reading, name string) (values []*Value) {
	if v := cmp.Or(r.Fields[name], t.line[name]); v != nil {
		return []*Value{v}
	}
	for _, line := range r.Lines {
		values = append(values, line[name])
	}
	return values
}

func (t trial) operands(r *Reading) (values []*Value) {
	for _, name := range t.Names() {
		values = append(values, t.named(r, name)...)
	}
	return values
}

// fail notes the checks that do not hold, and returns those trials.
func (form *Form) fail(r *Reading) (failed []trial) {
	r.Failed = nil
	for _, t := range form.trials(r) {
		if name := cmp.Or(t.Label, t.Check.Formula); !form.holds(t, r) {
			if failed = append(failed, t); !slices.Contains(r.Failed, name) {
				r.Failed = append(r.Failed, name)
			}
		}
	}
	return failed
}

// pins reports whether a check that holds would fail if a number were a little more, and if it were a little less.
func (form *Form) pins(t trial, r *Reading, v *Value) bool {
	number, err := decimal.NewFromString(v.Value)
	defer func(value string) { v.Value = value }(v.Value)
	return err == nil && !slices.ContainsFunc([]int64{1, -1}, func(by int64) bool {
		v.Value = number.Add(decimal.New(by, -1)).String()
		return form.holds(t, r)
	})
}

// crossCheck lets a sum vouch for the numbers that make it come out, and casts doubt on those of a check that fails.
// It reports whether a sum shows that no line item is missing.
func (form *Form) crossCheck(r *Reading) (complete bool) {
	failed := form.fail(r)
	for _, t := range form.trials(r) {
		// One of them must stand by itself: the figures of a second document would add up too.
		if t.EachLine || !form.holds(t, r) || !slices.ContainsFunc(t.operands(r), func(v *Value) bool { return !v.Doubtful() && !isBlank(v.Value) }) {
			continue
		}
		for _, f := range slices.Concat(form.Fields, form.Lines) {
			if !f.Numeric() || !slices.Contains(t.Names(), f.Name) {
				continue
			}
			values, isColumn := t.named(r, f.Name), r.Fields[f.Name] == nil
			if len(values) == 0 || !form.pins(t, r, values[0]) {
				continue
			}
			complete = complete || isColumn
			for _, v := range values {
				if v.Doubt == Several || v.Doubt == Blurred || v.Doubt == Unlabelled && isColumn {
					v.Doubt, v.Others = "", nil
				}
			}
		}
	}
	// A value that is doubtful already is the likely cause.
	for _, t := range slices.DeleteFunc(failed, func(t trial) bool { return slices.ContainsFunc(t.operands(r), (*Value).Doubtful) }) {
		for _, v := range t.operands(r) {
			v.doubt(true, FailsCheck)
		}
	}
	return complete
}
