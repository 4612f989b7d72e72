// Package formula is a small, safe language for conditions and calculations on exact numbers.
// It has no loops, assignments or attributes, and every size in it is limited.
package formula

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// The limits of a formula and of the numbers in it.
const (
	MaxLength = 4000
	MaxDepth  = 64
	// MaxDigits significant digits are kept exactly; a longer result is rounded to them.
	MaxDigits = 200
	// MaxMagnitude bounds the power of ten of any number.
	MaxMagnitude = 1000
	MaxExponent  = 100_000
	// quotientDigits is the precision of a fractional power, and of a [Fraction] that is shown.
	quotientDigits = 40
)

// Value is a decimal.Decimal, a [Fraction], a string, a bool, a [Date], a []Value, a map[string]Value or nil.
type Value = any

// Scope gives names their values.
type Scope = map[string]Value

type node func(Scope) (Value, error)

// Formula is parsed and ready to evaluate, from any goroutine.
type Formula struct {
	root  node
	names []token
}

// Error is a fault at a place in a formula, found when it is parsed or evaluated.
type Error struct {
	Message string
	// Column counts characters from 1. Length is zero at the formula's end.
	Column, Length int
}

func (e *Error) Error() string { return fmt.Sprintf("%s at character %d", e.Message, e.Column) }

func (t token) fault(message string) error {
	return &Error{Message: message, Column: t.column, Length: utf8.RuneCountInString(t.text)}
}

// located blames a token for a node's faults, unless one of its operands is to blame.
func located(at token, n node) node {
	return func(s Scope) (Value, error) {
		value, err := n(s)
		if err == nil {
			return value, nil
		}
		if _, placed := errors.AsType[*Error](err); !placed {
			err = at.fault(err.Error())
		}
		return nil, err
	}
}

// Parse reads a formula. Its error says what is wrong and at which character.
func Parse(source string) (*Formula, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("a formula can be at most %d bytes long", MaxLength)
	}
	tokens, err := scan(source)
	if err != nil {
		return nil, err
	}
	p := parser{tokens: tokens}
	root := p.expression()
	if p.peek().kind != end {
		p.unexpected()
	}
	return &Formula{root: root, names: p.names}, p.err
}

// Names lists the names that the formula reads.
func (f *Formula) Names() []string {
	names := make([]string, len(f.names))
	for i, name := range f.names {
		names[i] = name.text
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// CheckNames refuses the first name of which problem says something, at its place.
func (f *Formula) CheckNames(problem func(name string) string) error {
	for _, name := range f.names {
		if message := problem(name.text); message != "" {
			return name.fault(message)
		}
	}
	return nil
}

// IsName reports whether a formula can read a value by this name.
func IsName(name string) bool {
	f, err := Parse(name)
	return err == nil && len(f.names) == 1 && f.names[0].text == name
}

// Eval computes the formula's value.
func (f *Formula) Eval(scope Scope) (Value, error) { return f.root(scope) }

// Holds evaluates a condition.
func (f *Formula) Holds(scope Scope) (bool, error) { return truth(f.root, scope) }

func truth(n node, scope Scope) (bool, error) {
	value, err := n(scope)
	if err != nil {
		return false, err
	}
	holds, ok := value.(bool)
	if !ok {
		return false, mismatch("true or false", value)
	}
	return holds, nil
}
