package scim

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/scim2/filter-parser/v2"
)

// mend makes up for two gaps in the library: it leaves a string's escapes in, and it cannot compare the values of a list,
// as in emails.value co "x" or members eq "id", unless that is written emails[value co "x"].
func (k *kind) mend(expression filter.Expression) filter.Expression {
	switch e := expression.(type) {
	case *filter.LogicalExpression:
		return &filter.LogicalExpression{Left: k.mend(e.Left), Right: k.mend(e.Right), Operator: e.Operator}
	case *filter.NotExpression:
		return &filter.NotExpression{Expression: k.mend(e.Expression)}
	case *filter.ValuePath:
		return &filter.ValuePath{AttributePath: e.AttributePath, ValueFilter: k.mend(e.ValueFilter)}
	case *filter.AttributeExpression:
		mended, path := *e, e.AttributePath
		if escaped, ok := e.CompareValue.(string); ok {
			_ = json.Unmarshal([]byte(`"`+escaped+`"`), &mended.CompareValue) // the parser has checked the escapes
		}
		attribute, _, _ := k.attribute(path.URI(), path.AttributeName)
		if !attribute.MultiValued() || !attribute.HasSubAttributes() || path.SubAttribute == nil && e.Operator == filter.PR {
			return &mended
		}
		mended.AttributePath = filter.AttributePath{AttributeName: cmp.Or(path.SubAttributeName(), "value")}
		path.SubAttribute = nil
		return &filter.ValuePath{AttributePath: path, ValueFilter: &mended}
	}
	return expression
}

// comparisons returns the tests for equality that everything which passes a filter must pass.
func comparisons(expression filter.Expression) []*filter.AttributeExpression {
	switch e := expression.(type) {
	case *filter.AttributeExpression:
		if e.Operator == filter.EQ && e.AttributePath.SubAttribute == nil {
			return []*filter.AttributeExpression{e}
		}
	case *filter.LogicalExpression:
		if e.Operator == filter.AND {
			return append(comparisons(e.Left), comparisons(e.Right)...)
		}
	}
	return nil
}

// pinned returns the text that a filter demands of attributes, by their names in small letters.
func pinned(expression filter.Expression) map[string]string {
	values := map[string]string{}
	for _, e := range comparisons(expression) {
		values[strings.ToLower(e.AttributePath.AttributeName)] = text(e.CompareValue)
	}
	return values
}

func isComparison(expression filter.Expression) bool {
	_, ok := expression.(*filter.AttributeExpression)
	return ok
}
