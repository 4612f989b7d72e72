// Package fields takes a form's fields from a document. A model chooses each value, and code then checks the choice:
// that it stands in the document, under the right label, and can be read in only one way.
package fields

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"deskhand/app/core/fault"
	"deskhand/app/core/formula"
)

// The types of a field.
const (
	Text   = "text"
	Number = "number"
	Money  = "money"
	Date   = "date"
	CPF    = "cpf"
	CNPJ   = "cnpj"
	Email  = "email"
	Bool   = "bool"
	Enum   = "enum"
)

// Field is one thing to take from a document, or one column of its line items.
type Field struct {
	Name       string   `json:"name" pattern:"^[a-z][a-z0-9_]{0,39}$" patternDescription:"up to 40 small letters, digits and underscores, starting with a letter"`
	Label      string   `json:"label,omitempty" maxLength:"100" doc:"Its name by default"`
	Type       string   `json:"type,omitempty" enum:"text,number,money,date,cpf,cnpj,email,bool,enum" doc:"text by default"`
	Required   bool     `json:"required,omitzero"`
	Rule       string   `json:"rule,omitempty" maxLength:"500" doc:"A regular expression that the whole value must match"`
	Options    []string `json:"options,omitempty" maxItems:"100" doc:"For enum"`
	PrintedAs  []string `json:"printed_as,omitempty" maxItems:"30" doc:"More labels that documents give it"`
	Identifies bool     `json:"identifies,omitzero" doc:"Documents that agree in all such fields are likely duplicates"`
}

// Numeric reports whether the field's values are decimals.
func (f *Field) Numeric() bool { return f.Type == Number || f.Type == Money }

// Check is a condition that a document's values must meet.
type Check struct {
	Label    string `json:"label,omitempty" maxLength:"200"`
	Formula  string `json:"formula" maxLength:"4000" doc:"A column's name is the list of its values, as in sum(amount) == total"`
	EachLine bool   `json:"each_line,omitzero" doc:"It must hold for each line item, whose columns are then single values"`
}

// Form is what to take from a kind of document.
type Form struct {
	Fields        []Field `json:"fields" maxItems:"60"`
	Lines         []Field `json:"lines" maxItems:"12" doc:"The columns of its line items, if it has any"`
	Checks        []Check `json:"checks" maxItems:"30"`
	MinConfidence float64 `json:"min_confidence" minimum:"0" maximum:"1" doc:"0.8 by default"`
	DateOrder     string  `json:"date_order" enum:"unstated,day_first,month_first" doc:"For dates that the document leaves ambiguous"`
	Decimal       string  `json:"decimal" enum:"unstated,point,comma" doc:"For amounts that the document leaves ambiguous"`
}

const unstated = "unstated"

// Complete fills what was left out, and tidies what was typed.
func (form *Form) Complete() {
	form.MinConfidence, form.DateOrder, form.Decimal = cmp.Or(form.MinConfidence, 0.8), cmp.Or(form.DateOrder, unstated), cmp.Or(form.Decimal, unstated)
	for _, list := range [][]Field{form.Fields, form.Lines} {
		for i := range list {
			f := &list[i]
			f.Label, f.Type, f.Options, f.PrintedAs = cmp.Or(strings.TrimSpace(f.Label), f.Name), cmp.Or(f.Type, Text), tidied(f.Options), tidied(f.PrintedAs)
			if f.Type != Enum {
				f.Options = nil
			}
		}
	}
}

func tidied(typed []string) (kept []string) {
	for _, text := range typed {
		if text = strings.TrimSpace(text); text != "" && !slices.Contains(kept, text) {
			kept = append(kept, text)
		}
	}
	return kept
}

// Vet refuses a form that could not be used.
func (form *Form) Vet() error {
	if len(form.Fields) == 0 {
		return fault.Invalid("fields", "add at least one field")
	}
	var names []string
	for i, f := range slices.Concat(form.Fields, form.Lines) {
		at := fmt.Sprintf("fields[%d]", i)
		if i >= len(form.Fields) {
			at = fmt.Sprintf("lines[%d]", i-len(form.Fields))
		}
		_, err := regexp.Compile(f.Rule)
		switch {
		case slices.Contains(names, f.Name):
			return fault.Invalid(at+".name", "is taken by another field or column")
		case err != nil:
			return fault.Invalid(at+".rule", "is not a regular expression: %v", err)
		case f.Type == Enum && len(f.Options) == 0:
			return fault.Invalid(at+".options", "list the values that it can have")
		case slices.ContainsFunc(slices.Concat(f.Options, f.PrintedAs), func(text string) bool { return len(text) > 200 }):
			return fault.Invalid(at, "an option or a label can be at most 200 bytes long")
		}
		names = append(names, f.Name)
	}
	for i, check := range form.Checks {
		if err := form.vetCheck(check, names); err != nil {
			return fault.Invalid(fmt.Sprintf("checks[%d].formula", i), "%v", err)
		}
	}
	return nil
}

func (form *Form) vetCheck(check Check, names []string) error {
	parsed, err := formula.Parse(check.Formula)
	if err != nil {
		return err
	}
	for _, name := range parsed.Names() {
		if !slices.Contains(names, name) {
			return fmt.Errorf("the name %s is neither a field nor a column", name)
		}
	}
	// Only a mistake of types fails on every sample. A division by zero fails on some.
	for _, base := range []int{2, 7} {
		sample := Reading{Fields: sampleOf(form.Fields, base), Lines: []Values{sampleOf(form.Lines, base*base*base)}}
		var line Values
		if check.EachLine {
			line = sample.Lines[0]
		}
		if _, err = parsed.Holds(form.scope(&sample, line)); err == nil {
			return nil
		}
	}
	return err
}

func sampleOf(list []Field, base int) Values {
	values := Values{}
	for i, f := range list {
		n := base + i*i
		values[f.Name] = &Value{Found: Found{Value: cmp.Or(map[string]string{Date: fmt.Sprint(2000+n%999, "-01-31"), Bool: "true"}[f.Type], fmt.Sprint(n))}}
	}
	return values
}

// Identity is the same for documents that are likely one. It is empty when too little is known.
// Unless the form names its fields, it is the document's number with its issuer's number or name, or else every field.
func (form *Form) Identity(r *Reading) string {
	marked := slices.DeleteFunc(slices.Clone(form.Fields), func(f Field) bool { return !f.Identifies })
	all := seek(form.Fields, concepts)
	if len(marked) == 0 && slices.ContainsFunc(all, (*sought).isNumber) {
		registered := func(s *sought) bool {
			return s.party == seller && (s.Type == CNPJ || s.Type == CPF) && r.Fields[s.Name].Value != ""
		}
		byName := !slices.ContainsFunc(all, registered)
		for _, s := range all {
			if s.isNumber() || registered(s) || byName && s.party == seller && s.Type == Text && r.Fields[s.Name].Value != "" {
				marked = append(marked, s.Field)
			}
		}
	}
	if len(marked) == 1 && !marked[0].Identifies || len(marked) == 0 {
		marked = form.Fields
	}
	var parts []string
	for _, f := range marked {
		value := r.Fields[f.Name].Value
		if value == "" && (f.Identifies || f.Required) {
			return ""
		}
		parts = append(parts, keyOf(&f, value))
	}
	return strings.Trim(strings.Join(parts, "|"), "|")
}
