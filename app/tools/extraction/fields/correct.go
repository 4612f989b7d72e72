package fields

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/core/fault"
)

// Row is a line item as a person leaves it.
type Row struct {
	From   *int              `json:"from,omitzero" doc:"The line item that it was, from 0. Left out for one that is added"`
	Values map[string]string `json:"values"`
}

// Correction is a person's word on a reading. What it leaves out stays.
type Correction struct {
	Values map[string]string `json:"values,omitempty"`
	// Lines, when it is not nil, is all of them.
	Lines         []Row `json:"lines,omitzero"`
	DespiteChecks bool  `json:"despite_checks,omitzero"`
}

const mostRows = 10_000

var (
	plainNumber = regexp.MustCompile(`^-?\d{1,30}(\.\d{1,12})?$`)
	address     = regexp.MustCompile(`^[^@\s]+@[^@\s]+\.[^@\s]+$`)
)

// Correct returns a reading as a person confirms it, or says which value cannot stand.
func (form *Form) Correct(r Reading, c Correction) (_ Reading, err error) {
	before := r
	if r.Fields, err = corrected(form.Fields, r.Fields, c.Values); err != nil {
		return r, fault.Within("values", err)
	}
	if c.Lines == nil {
		for i := range r.Lines {
			c.Lines = append(c.Lines, Row{From: &i})
		}
	}
	if len(c.Lines) > mostRows || len(c.Lines) > 0 && len(form.Lines) == 0 {
		return r, fault.Invalid("lines", "are more than the schema takes")
	}
	r.Lines = make([]Values, len(c.Lines))
	kept := map[int]bool{}
	for i, row := range c.Lines {
		var was Values
		if row.From != nil {
			if *row.From < 0 || *row.From >= len(before.Lines) || kept[*row.From] {
				return r, fault.Invalid(fmt.Sprintf("lines[%d].from", i), "is no line item, or is named twice")
			}
			was, kept[*row.From] = before.Lines[*row.From], true
		}
		if r.Lines[i], err = corrected(form.Lines, was, row.Values); err != nil {
			return r, fault.Within(fmt.Sprintf("lines[%d].values", i), err)
		}
	}
	r.Removed = len(before.Lines) - len(kept)
	// A check that failed as shown has been seen. One that fails after changes may point to a value that nobody doubted.
	if form.fail(&r); len(r.Failed) > 0 && !c.DespiteChecks && r.Removed+r.Count((*Value).Corrected) > 0 {
		return r, fault.Invalid("despite_checks", "%s", strings.Join(r.Failed, "; "))
	}
	return r, nil
}

func corrected(list []Field, was Values, typed map[string]string) (Values, error) {
	for _, name := range slices.Sorted(maps.Keys(typed)) {
		if !slices.ContainsFunc(list, func(f Field) bool { return f.Name == name }) {
			return nil, fault.Invalid(name, "there is no such field")
		}
	}
	values := Values{}
	for _, f := range list {
		v := *cmp.Or(was[f.Name], &Value{})
		value, given := typed[f.Name]
		if !given {
			value = v.Value
		}
		value, problem := canonical(&f, value)
		switch rule := ruleOf(&f); {
		case value == "" && v.Doubt == Ambiguous:
			problem = "choose one of its two readings"
		case problem == "" && value != "" && rule != nil && !rule.MatchString(value) && (value != v.Value || v.Doubtful()):
			problem = "does not fit the rule " + f.Rule
		}
		if problem != "" {
			return nil, fault.Invalid(f.Name, "%s", problem)
		}
		if value != v.Value && (!f.Numeric() || keyOf(&f, value) != keyOf(&f, v.Value)) {
			v.Was, v.Found = new(v.Value), Found{Value: value}
			if i := slices.IndexFunc(v.Others, func(other Found) bool { return keyOf(&f, other.Value) == keyOf(&f, value) }); i >= 0 {
				v.Snippet, v.Place = v.Others[i].Snippet, v.Others[i].Place
			}
		}
		values[f.Name] = &v
	}
	return values, nil
}

func canonical(f *Field, typed string) (value, problem string) {
	value = norm.NFC.String(strings.TrimSpace(typed))
	_, dateErr := time.Parse(time.DateOnly, value)
	switch {
	case value == "" && f.Required:
		return "", "is required"
	case value == "":
		return "", ""
	case len(value) > 2000:
		return value, "can be at most 2000 bytes long"
	case f.Numeric() && !plainNumber.MatchString(value):
		return value, "expected a decimal such as 1234.56"
	case f.Type == Date && dateErr != nil:
		return value, "expected a date such as 2027-01-31"
	case !isValid(f.Type, value):
		return value, "its check digits are wrong"
	case f.Type == Email && !address.MatchString(value):
		return value, "is not an e-mail address"
	case f.Type == Bool && value != "true" && value != "false":
		return value, "expected true or false"
	case f.Type == Enum && !slices.Contains(f.Options, value):
		return value, "expected one of " + strings.Join(f.Options, ", ")
	case f.Type == CPF || f.Type == CNPJ || f.Type == Email:
		return read(f.Type, value)[0], ""
	}
	return value, ""
}
