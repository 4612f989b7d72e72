package calculators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"deskhand/app/core/fault"
	"deskhand/app/core/formula"
)

const (
	// mostFormulaBytes bounds all of a calculator's formulas together.
	mostFormulaBytes = 40_000
	// patience bounds one calculation, or all the cases of a calculator.
	patience = 10 * time.Second
)

var errSlow = errors.New("the calculation takes too long")

// Problem is what is wrong with one field.
type Problem struct {
	Field   string `json:"field" doc:"Such as steps[2].formula, or inputs.amount for a value"`
	Message string `json:"message"`
	Column  int    `json:"column,omitzero" doc:"The character of the formula, from 1"`
	Length  int    `json:"length,omitzero" doc:"How many characters are at fault"`
	// step names the step that could not be computed.
	step string
}

func problemOf(field string, err error) Problem {
	if at, ok := errors.AsType[*formula.Error](err); ok {
		return Problem{Field: field, Message: strings.TrimSuffix(at.Message, ","), Column: at.Column, Length: at.Length}
	}
	return Problem{Field: field, Message: err.Error()}
}

func (p Problem) fault() error {
	message := p.Message
	if p.Column > 0 {
		message = fmt.Sprintf("%s at character %d", message, p.Column)
	}
	if p.step != "" {
		message = fmt.Sprintf("in the step %s, %s", p.step, message)
	}
	return fault.Invalid(p.Field, "%s", message)
}

func firstFault(problems []Problem) error {
	if len(problems) == 0 {
		return nil
	}
	return problems[0].fault()
}

// program is a definition, parsed. One with problems still computes the steps that it can, for the editor.
type program struct {
	*Definition
	// formulas is nil for a step that has a problem.
	formulas []*formula.Formula
	problems []Problem
}

func (p *program) fault() error { return firstFault(p.problems) }

func (p *program) refuse(err error, field string, i int) {
	p.problems = append(p.problems, problemOf(strings.Replace(field, "#", fmt.Sprint(i), 1), err))
}

func compile(d *Definition) *program {
	p, known, size := &program{Definition: d, formulas: make([]*formula.Formula, len(d.Steps))}, map[string]bool{}, 0
	declare := func(name, field string, i int) bool {
		switch {
		case !formula.IsName(name):
			p.refuse(errors.New("must be letters, digits and underscores, start with a letter, and not be a word such as if"), field, i)
		case known[name]:
			p.refuse(errors.New("is the name of another input or step"), field, i)
		default:
			known[name] = true
			return true
		}
		return false
	}
	for i, input := range d.Inputs {
		declare(input.Name, "inputs[#].name", i)
	}
	for i, step := range d.Steps {
		if size += len(step.Formula); size > mostFormulaBytes {
			p.refuse(fmt.Errorf("a calculator's formulas can be at most %d bytes together", mostFormulaBytes), "steps[#].formula", i)
			return p
		}
		parsed, err := formula.Parse(step.Formula)
		if err == nil {
			err = parsed.CheckNames(func(name string) string { return p.unknown(name, known) })
		}
		if named := declare(step.Name, "steps[#].name", i); err != nil {
			p.refuse(err, "steps[#].formula", i)
		} else if named {
			p.formulas[i] = parsed
		}
	}
	p.checkRest(known)
	return p
}

func (p *program) unknown(name string, known map[string]bool) string {
	switch {
	case known[name]:
		return ""
	case slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Name == name }):
		return name + " is not computed until later"
	}
	return "there is no input or step " + name
}

func (p *program) checkRest(known map[string]bool) {
	if len(p.Steps) == 0 {
		p.refuse(errors.New("a calculator needs at least one"), "steps", 0)
	}
	for i, name := range p.Outputs {
		if !known[name] || slices.Contains(p.Outputs[:i], name) {
			p.refuse(fmt.Errorf("%.70q is not a step, or is listed twice", name), "outputs", i)
		}
	}
	for i, c := range p.Cases {
		if _, err := c.tolerance(); err != nil {
			p.refuse(err, "cases[#].tolerance", i)
		}
	}
}

// bind reads the inputs. Those that have a problem are left out of the scope.
func (p *program) bind(given Values) (scope formula.Scope, problems []Problem) {
	scope = make(formula.Scope, len(p.Inputs)+len(p.Steps))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !p.takes(name) {
			problems = append(problems, Problem{Field: fmt.Sprintf("inputs.%.70s", name), Message: "is not an input"})
		}
	}
	for _, input := range p.Inputs {
		if value, err := read(input.Type, decode(given[input.Name])); err == nil {
			scope[input.Name] = value
		} else {
			problems = append(problems, problemOf("inputs."+input.Name, err))
		}
	}
	return scope, problems
}

func (p *program) takes(name string) bool {
	return slices.ContainsFunc(p.Inputs, func(input Input) bool { return input.Name == name })
}

// evaluate adds each step's value to the scope. A step that lacks a value only because another does has no problem of its own.
func (p *program) evaluate(ctx context.Context, scope formula.Scope) (problems []Problem) {
	for i, parsed := range p.formulas {
		if parsed == nil {
			continue
		}
		name := p.Steps[i].Name
		value, err := parsed.Eval(scope)
		if ctx.Err() != nil {
			return []Problem{{Field: "steps", Message: errSlow.Error()}}
		}
		if err = cmp.Or(err, checkSize(value)); err == nil {
			scope[name] = value
			continue
		}
		if delete(scope, name); !slices.ContainsFunc(parsed.Names(), func(name string) bool { return scope[name] == nil }) {
			problem := problemOf(fmt.Sprintf("steps[%d].formula", i), err)
			problem.step = name
			problems = append(problems, problem)
		}
	}
	return problems
}

// compute binds and evaluates.
func (p *program) compute(ctx context.Context, given Values) (formula.Scope, []Problem) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	scope, problems := p.bind(given)
	return scope, append(problems, p.evaluate(ctx, scope)...)
}

// Worked is a step with its value.
type Worked struct {
	Name    string          `json:"name"`
	Formula string          `json:"formula"`
	Value   json.RawMessage `json:"value,omitzero"`
}

func (p *program) worked(scope formula.Scope) []Worked {
	steps := make([]Worked, len(p.Steps))
	for i, step := range p.Steps {
		if steps[i] = (Worked{Name: step.Name, Formula: step.Formula}); p.formulas[i] != nil && scope[step.Name] != nil {
			steps[i].Value = encode(scope[step.Name])
		}
	}
	return steps
}

func pick(scope formula.Scope, names []string) Values {
	values := make(Values, len(names))
	for _, name := range names {
		if value := scope[name]; value != nil {
			values[name] = encode(value)
		}
	}
	return values
}

func (d *Definition) inputNames() []string {
	names := make([]string, len(d.Inputs))
	for i, input := range d.Inputs {
		names[i] = input.Name
	}
	return names
}
