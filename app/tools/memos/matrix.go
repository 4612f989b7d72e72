package memos

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/text/unicode/norm"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
)

const (
	mostOptions, mostCriteria = 12, 20
	longestName               = 200
	// A total has two decimal places, or as many more as it takes to tell it from another.
	places, mostPlaces = 2, 8
)

// Analysis is a memo as its employee wrote it, with the totals that code worked out.
type Analysis struct {
	Question       string      `json:"question"`
	Criteria       []Criterion `json:"criteria"`
	Options        []Option    `json:"options"`
	Recommendation string      `json:"recommendation" doc:"An option's name"`
	Rationale      string      `json:"rationale,omitempty"`
	WhyNotHighest  string      `json:"why_not_highest,omitempty" doc:"Why an option with a lower total is recommended"`
	Confidence     string      `json:"confidence" enum:"low,medium,high"`
	Risks          []string    `json:"risks"`
	Sources        []string    `json:"sources"`
}

// Criterion is something that options are judged by.
type Criterion struct {
	Name   string          `json:"name"`
	Weight decimal.Decimal `json:"weight"`
	Share  decimal.Decimal `json:"share" doc:"Its percentage of all the weights, rounded"`
}

// Option is one of the choices.
type Option struct {
	Name    string            `json:"name"`
	Pros    []string          `json:"pros"`
	Cons    []string          `json:"cons"`
	Scores  []decimal.Decimal `json:"scores" doc:"From 0 to 10, in the order of the criteria"`
	Total   decimal.Decimal   `json:"total" doc:"The weighted mean of its scores"`
	Highest bool              `json:"highest" doc:"No option has a higher total, before rounding"`
}

// submitted is the tool's arguments.
type submitted struct {
	Analysis
	Criteria []struct {
		Name   string `json:"name"`
		Weight figure `json:"weight"`
	} `json:"criteria"`
	Options []struct {
		Option
		Scores map[string]figure `json:"scores"`
	} `json:"options"`
}

// figure is a number or a string as it was written, so that it passes through no float.
type figure string

func (f *figure) UnmarshalJSON(data []byte) error {
	*f = figure(strings.Trim(string(data), `" `))
	return nil
}

// A comma before three digits could group thousands.
var plainFigure = regexp.MustCompile(`^\d{1,9}(\.\d{1,20}|,\d{1,2})?$`)

func (f figure) decimal() (decimal.Decimal, bool) {
	if !plainFigure.MatchString(string(f)) {
		return decimal.Zero, false
	}
	return decimal.RequireFromString(strings.Replace(string(f), ",", ".", 1)), true
}

func tidy(name string) string { return strings.Join(strings.Fields(norm.NFC.String(name)), " ") }

// key is a name without case and accents.
func key(name string) string { return config.Fold(tidy(name)) }

// Models fill a field that they have nothing for, which must not get a memo past the critic.
var placeholder = regexp.MustCompile(`^[\pP\s]*(n/?a|none( (known|identified))?|null|nil|not applicable|no (risks?|sources?|cons)( identified)?|` +
	`nenhuma?( (risco|fonte))?( identificad[oa])?|nao (ha|se aplica))?[\pP\s]*$`)

func meant(words string) string {
	if placeholder.MatchString(key(words)) {
		return ""
	}
	return strings.TrimSpace(words)
}

func said(items []string) []string {
	kept := []string{}
	for _, item := range items {
		if item = meant(item); item != "" {
			kept = append(kept, item)
		}
	}
	return kept
}

// names checks that each of a list's names is there, and is its own.
type names map[string]bool

func (seen names) add(field, name string) error {
	switch {
	case key(name) == "" || len(name) > longestName:
		return fault.Invalid(field+".name", "needs from 1 to %d bytes", longestName)
	case seen[key(name)]:
		return fault.Invalid(field+".name", "%q is there twice", name)
	}
	seen[key(name)] = true
	return nil
}

// analysis checks a memo, and works out its totals.
func (s submitted) analysis() (*Analysis, error) {
	a := &s.Analysis
	a.Question, a.Risks, a.Sources = strings.TrimSpace(a.Question), said(a.Risks), said(a.Sources)
	a.Rationale, a.WhyNotHighest = meant(a.Rationale), meant(a.WhyNotHighest)
	switch {
	case a.Question == "":
		return nil, fault.Invalid("question", "is empty")
	case len(s.Criteria) == 0 || len(s.Criteria) > mostCriteria:
		return nil, fault.Invalid("criteria", "give from 1 to %d", mostCriteria)
	case len(s.Options) < 2 || len(s.Options) > mostOptions:
		return nil, fault.Invalid("options", "give from 2 to %d", mostOptions)
	}
	criteria, options := names{}, names{}
	for i, c := range s.Criteria {
		field := fmt.Sprintf("criteria[%d]", i)
		weight, isNumber := figure(strings.TrimRight(string(c.Weight), "% ")).decimal()
		if err := criteria.add(field, c.Name); err != nil || !isNumber || !weight.IsPositive() {
			return nil, cmp.Or(err, fault.Invalid(field+".weight", "expected a number above 0, such as 3 or 0.25"))
		}
		a.Criteria = append(a.Criteria, Criterion{Name: tidy(c.Name), Weight: weight})
	}
	for i, o := range s.Options {
		field := fmt.Sprintf("options[%d]", i)
		scores, err := a.inOrder(field+".scores", o.Scores)
		if err = cmp.Or(options.add(field, o.Name), err); err != nil {
			return nil, err
		}
		a.Options = append(a.Options, Option{Name: tidy(o.Name), Pros: said(o.Pros), Cons: said(o.Cons), Scores: scores})
	}
	chosen := a.option(a.Recommendation)
	if chosen == nil {
		return nil, fault.Invalid("recommendation", "must be the name of one of the options")
	}
	a.Recommendation = chosen.Name
	a.total()
	return a, nil
}

func (a *Analysis) inOrder(field string, given map[string]figure) (scores []decimal.Decimal, _ error) {
	byKey := map[string]figure{}
	for name, score := range given {
		byKey[key(name)] = score
	}
	for _, c := range a.Criteria {
		score, isNumber := byKey[key(c.Name)].decimal()
		if !isNumber || score.GreaterThan(decimal.NewFromInt(10)) {
			return nil, fault.Invalid(field, "needs a score from 0 to 10 for %q", c.Name)
		}
		scores = append(scores, score)
	}
	if len(given) > len(scores) {
		return nil, fault.Invalid(field, "takes one score for each criterion and no other, but has %q", slices.Sorted(maps.Keys(given)))
	}
	return scores, nil
}

func (a *Analysis) option(name string) *Option {
	if i := slices.IndexFunc(a.Options, func(o Option) bool { return key(o.Name) == key(name) }); i >= 0 {
		return &a.Options[i]
	}
	return nil
}

func (a *Analysis) total() {
	weights, sums := decimal.Zero, make([]decimal.Decimal, len(a.Options))
	for i, c := range a.Criteria {
		weights = weights.Add(c.Weight)
		for j, o := range a.Options {
			sums[j] = sums[j].Add(o.Scores[i].Mul(c.Weight))
		}
	}
	for i, c := range a.Criteria {
		a.Criteria[i].Share = c.Weight.Shift(2).DivRound(weights, 1)
	}
	distinct := slices.CompactFunc(slices.SortedFunc(slices.Values(sums), decimal.Decimal.Cmp), decimal.Decimal.Equal)
	shown := int32(places)
	for i := 1; i < len(distinct); i++ {
		for shown < mostPlaces && distinct[i].DivRound(weights, shown).Equal(distinct[i-1].DivRound(weights, shown)) {
			shown, i = shown+1, 1
		}
	}
	for j, sum := range sums {
		a.Options[j].Total, a.Options[j].Highest = sum.DivRound(weights, shown), sum.Equal(distinct[len(distinct)-1])
	}
}
