package formula

import (
	"fmt"
	"slices"
)

// parser descends by precedence, loosest first, and builds each node as the function that evaluates it.
// After the first error it sees only the end of the input.
type parser struct {
	tokens []token
	depth  int
	names  []token
	err    error
}

var (
	constants = map[string]Value{"true": true, "True": true, "false": false, "False": false}
	keywords  = []string{"and", "or", "not", "in", "if", "else"}
)

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) take(texts ...string) (token, bool) {
	next := p.peek()
	if !slices.Contains(texts, next.text) {
		return next, false
	}
	p.tokens = p.tokens[1:]
	return next, true
}

func (p *parser) takes(text string) bool {
	_, ok := p.take(text)
	return ok
}

func (p *parser) expect(text string) {
	if !p.takes(text) {
		p.fail(p.peek(), "expected %q", text)
	}
}

func (p *parser) fail(at token, format string, args ...any) {
	if p.err == nil {
		p.err = at.fault(fmt.Sprintf(format, args...))
	}
	p.tokens = p.tokens[len(p.tokens)-1:]
}

func (p *parser) unexpected() {
	if next := p.peek(); next.kind == end {
		p.fail(next, "the formula ends too soon")
	} else {
		p.fail(next, "unexpected %s", next.text)
	}
}

func (p *parser) nested(parse func() node) node {
	if p.depth++; p.depth > MaxDepth {
		p.fail(p.peek(), "nested more than %d deep", MaxDepth)
		return nil
	}
	defer func() { p.depth-- }()
	return parse()
}

func (p *parser) expression() node {
	then := p.logical("or", func() node { return p.logical("and", p.negation) })
	at := p.peek()
	if !p.takes("if") {
		return then
	}
	condition := p.nested(p.expression)
	p.expect("else")
	otherwise := p.nested(p.expression)
	return located(at, func(s Scope) (Value, error) {
		holds, err := truth(condition, s)
		switch {
		case err != nil:
			return nil, err
		case holds:
			return then(s)
		default:
			return otherwise(s)
		}
	})
}

func (p *parser) logical(operator string, operand func() node) node {
	result := operand()
	for at := p.peek(); p.takes(operator); at = p.peek() {
		result = located(at, shortCircuit(result, operand(), operator == "or"))
	}
	return result
}

func shortCircuit(left, right node, settledBy bool) node {
	return func(s Scope) (Value, error) {
		if holds, err := truth(left, s); err != nil || holds == settledBy {
			return holds, err
		}
		return truth(right, s)
	}
}

func negated(operand node) node {
	return func(s Scope) (Value, error) {
		holds, err := truth(operand, s)
		return !holds, err
	}
}

func (p *parser) negation() node {
	if at := p.peek(); p.takes("not") {
		return located(at, negated(p.nested(p.negation)))
	}
	return p.comparison()
}

// comparison reads a chain such as 1 < x <= 10, which holds when each link does.
func (p *parser) comparison() node {
	left := p.sum()
	chain := left
	for links := 0; ; links++ {
		operator, ok := p.take("==", "!=", "<", "<=", ">", ">=", "in", "not")
		if !ok {
			return chain
		}
		if operator.text == "not" {
			p.expect("in")
		}
		right := p.sum()
		if links == 0 {
			chain = binary(operator, left, right)
		} else {
			// Each inner operand is evaluated twice, so a chain is charged for the depth that it doubles.
			p.depth += chainCost
			chain = shortCircuit(chain, binary(operator, left, right), false)
			if p.depth > MaxDepth {
				p.fail(p.peek(), "too many chained comparisons")
			}
		}
		left = right
	}
}

const chainCost = 6

func (p *parser) sum() node {
	return p.leftToRight(func() node { return p.leftToRight(p.signed, "*", "/") }, "+", "-")
}

func (p *parser) leftToRight(operand func() node, operators ...string) node {
	result := operand()
	for {
		operator, ok := p.take(operators...)
		if !ok {
			return result
		}
		result = binary(operator, result, operand())
	}
}

// signed binds looser than a power on its right, so -2 ** 2 is -4 and 2 ** -1 is 0.5.
func (p *parser) signed() node {
	if sign, ok := p.take("-", "+"); ok {
		return binary(sign, constant(zero), p.nested(p.signed))
	}
	base := p.primary()
	for at := p.peek(); p.takes("["); at = p.peek() {
		base = binary(at, base, p.nested(p.expression))
		p.expect("]")
	}
	if at, ok := p.take("**"); ok {
		return binary(at, base, p.nested(p.signed))
	}
	return base
}

func (p *parser) primary() node {
	next := p.peek()
	switch {
	case p.takes("("):
		defer p.expect(")")
		return p.nested(p.expression)
	case p.takes("["):
		return listOf(p.items("]"))
	case next.kind == numeral:
		p.take(next.text)
		number, err := ParseNumber(next.text)
		if err != nil {
			p.fail(next, "%v", err)
		}
		return constant(number)
	case next.kind == quoted:
		p.take(next.text)
		return constant(unescape.Replace(next.text[1 : len(next.text)-1]))
	case next.kind == word && !slices.Contains(keywords, next.text):
		p.take(next.text)
		return p.named(next)
	}
	p.unexpected()
	return nil
}

func (p *parser) named(name token) node {
	if value, ok := constants[name.text]; ok {
		return constant(value)
	}
	if p.takes("(") {
		return p.call(name)
	}
	p.names = append(p.names, name)
	return func(s Scope) (Value, error) {
		if value, ok := s[name.text]; ok {
			return value, nil
		}
		return nil, name.fault(name.text + " has no value")
	}
}

func (p *parser) call(name token) node {
	arguments := p.items(")")
	fn, ok := functions[name.text]
	if !ok {
		p.fail(name, "there is no function %s", name.text)
	} else if len(arguments) < fn.fewest || len(arguments) > fn.most {
		p.fail(name, "write %s", fn.usage)
	}
	values := listOf(arguments)
	return located(name, func(s Scope) (Value, error) {
		given, err := values(s)
		if err != nil {
			return nil, err
		}
		return fn.call(given.([]Value))
	})
}

func (p *parser) items(closing string) (items []node) {
	for p.err == nil && !p.takes(closing) {
		items = append(items, p.nested(p.expression))
		if !p.takes(",") {
			p.expect(closing)
			break
		}
	}
	return items
}

func constant(value Value) node { return func(Scope) (Value, error) { return value, nil } }

func listOf(items []node) node {
	return func(s Scope) (_ Value, err error) {
		values := make([]Value, len(items))
		for i, item := range items {
			if values[i], err = item(s); err != nil {
				return nil, err
			}
		}
		return values, nil
	}
}

func binary(operator token, left, right node) node {
	return located(operator, func(s Scope) (Value, error) {
		a, err := left(s)
		if err != nil {
			return nil, err
		}
		b, err := right(s)
		if err != nil {
			return nil, err
		}
		return apply(operator.text, a, b)
	})
}
