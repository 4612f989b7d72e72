// Package formula is a small, safe language for conditions and calculations on exact decimals.
// It has no loops, assignments or attributes, and every size in it is limited.
package formula

import (
	"fmt"
	"slices"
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
	// quotientDigits is the precision of division and of fractional powers.
	quotientDigits = 40
)

// Value is a decimal.Decimal, a string, a bool, a [Date], a []Value, a map[string]Value or nil.
type Value = any

// Scope gives names their values.
type Scope = map[string]Value

type node func(Scope) (Value, error)

// Formula is parsed and ready to evaluate, from any goroutine.
type Formula struct {
	root  node
	names []string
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
	slices.Sort(p.names)
	return &Formula{root: root, names: slices.Compact(p.names)}, p.err
}

// Names lists the names that the formula reads.
func (f *Formula) Names() []string { return f.names }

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
