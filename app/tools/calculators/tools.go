package calculators

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"deskhand/app/core/authority"
	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/formula"
	"deskhand/app/core/tool"
	"deskhand/app/formats/text"
)

var cue = regexp.MustCompile(`(?i)c[aá]lcul|comput|how much|work out|\b(tax|fees?\b|interest|penalt|quant[oa]\b|imposto|juros|multa|reajust|adjust)|commission|comiss|provis`)

type arguments struct {
	Calculator string `json:"calculator"`
	Inputs     Values `json:"inputs"`
}

const schema = `{"type":"object","properties":{"calculator":{"type":"string"},` +
	`"inputs":{"type":"object","description":"by name, as strings: \"1250.50\", \"2027-01-31\""}},"required":["calculator"]}`

func (f *feature) registerTools() error {
	return errors.Join(
		add(f, tool.Definition[struct{}]{
			Name: "list_calculators", Description: "List the company's certified calculators and their inputs.", Schema: tool.NoArguments,
			Run: func(context.Context, tool.Call, struct{}) (tool.Result, error) {
				return tool.Result{Text: f.listing()}, nil
			},
		}),
		add(f, tool.Definition[arguments]{
			Name: "calculate", Description: "Run a certified calculator. Where one fits, use it instead of working a number out.",
			Schema: json.RawMessage(schema), Run: f.calculate,
		}),
		add(f, tool.Definition[tableArguments]{
			Name: "calculate_table", Description: "Run a certified calculator on every row of a file, and save the results.",
			Schema: json.RawMessage(tableSchema), Run: f.calculateTable,
		}),
	)
}

func add[A any](f *feature, d tool.Definition[A]) error {
	d.Group, d.Action, d.Cue = "calculators", authority.Read, cue
	d.Serves = func(*employee.Employee) bool { return f.shelf.AnyInUse() }
	return tool.Add(f.Registry, d)
}

func (d *Definition) usage(name string) string {
	inputs := make([]string, len(d.Inputs))
	for i, input := range d.Inputs {
		inputs[i] = fmt.Sprintf("%s (%s)", input.Name, strings.TrimSuffix(input.Type+": "+input.Description, ": "))
	}
	about := strings.Join(slices.DeleteFunc([]string{name, d.Title, d.Description}, func(part string) bool { return part == "" }), " - ")
	return fmt.Sprintf("%s\n  Inputs: %s\n  Gives: %s\n", about, cmp.Or(strings.Join(inputs, ", "), "none"), strings.Join(d.Outputs, ", "))
}

func (f *feature) listing() string {
	var lines strings.Builder
	for _, item := range f.shelf.InUse() {
		lines.WriteString(item.Serving.Content.usage(item.Name))
	}
	return cmp.Or(lines.String(), "No calculator is certified.")
}

// key is a name without case, accents and punctuation.
func key(name string) string { return punctuation.ReplaceAllString(config.Fold(name), "") }

var punctuation = regexp.MustCompile(`[\s_.-]+`)

// match gives the place of a name, or of the only one that differs from it just in its spelling, or -1.
func match(names []string, name string) int {
	if i := slices.Index(names, tidyName(name)); i >= 0 {
		return i
	}
	wanted := key(name)
	alike := func(other string) bool { return key(other) == wanted }
	if i := slices.IndexFunc(names, alike); i >= 0 && !slices.ContainsFunc(names[i+1:], alike) {
		return i
	}
	return -1
}

// byInput renames a model's arguments to the inputs that they mean.
func byInput[V any](c *certified, field string, given map[string]V) (map[string]V, error) {
	names, renamed := c.inputNames(), make(map[string]V, len(given))
	for name, value := range given {
		i := match(names, name)
		if i < 0 {
			return nil, c.misused(fault.Invalid(field, "%.70q is not an input", name))
		}
		if _, twice := renamed[names[i]]; twice {
			return nil, fault.Invalid(field, "%s is given twice", names[i])
		}
		renamed[names[i]] = value
	}
	return renamed, nil
}

func (c *certified) misused(err error) error {
	return fault.Invalid("", "%v.\n%s", err, c.usage(c.name))
}

// prepare finds the calculator that a model named, and checks the values that it typed.
func (f *feature) prepare(a arguments) (*certified, Values, error) {
	item := cmp.Or(f.shelf.Find(a.Calculator), f.shelf.Find(config.Slug(a.Calculator, "")))
	if item == nil || item.Serving == nil {
		return nil, nil, fault.Invalid("calculator", "no certified one is named %.70q. There are:\n%s", a.Calculator, f.listing())
	}
	c := f.certified(item)
	maps.DeleteFunc(a.Inputs, func(_ string, value json.RawMessage) bool { return decode(value) == nil })
	given, err := byInput(c, "inputs", a.Inputs)
	for _, input := range c.Inputs {
		if _, doubt := mapLeaves(decode(given[input.Name]), f.doubter(input.Type)); doubt != nil {
			return nil, nil, fault.Invalid("inputs."+input.Name, "%v", doubt)
		}
	}
	return c, given, err
}

// shortened is what a float leaves of 15.000 or 1.250.
var shortened = regexp.MustCompile(`^-?[1-9]\d{0,2}(\.\d{1,3})?$`)

// doubter refuses a number that may not be the one meant. Model servers pass bare numbers through floats, which leave
// a longer one with 16 or 17 digits. And where dots mark thousands, a model copies 1.250 from a document as it stands.
func (f *feature) doubter(as string) func(any) (any, error) {
	dotted := (as == number || as == list) && f.Site.Only().NumberFormat == "1.234,56"
	return func(leaf any) (any, error) {
		if bare, ok := leaf.(json.Number); ok {
			mantissa, _, _ := strings.Cut(strings.ToLower(string(bare)), "e")
			if digits := len(strings.Trim(strings.ReplaceAll(mantissa, ".", ""), "-0")); digits == 16 || digits == 17 {
				return nil, errors.New("has too many digits to be exact as a bare number; give it as a string, in quotes")
			}
			if dotted && shortened.MatchString(mantissa) {
				return nil, errors.New(`is a bare number, and so 15.000 would arrive as 15. Give every number as a string, in quotes, with no dot for thousands: "15000"`)
			}
		}
		written, _ := leaf.(string)
		if written = strings.TrimSpace(written); dotted && formula.IsAmbiguous(written) {
			return nil, fmt.Errorf(`%s is ambiguous: write "%s" if its dot marks thousands, or "%s0" if it marks decimals`, written, strings.Replace(written, ".", "", 1), written)
		}
		return leaf, nil
	}
}

func (f *feature) calculate(ctx context.Context, _ tool.Call, a arguments) (tool.Result, error) {
	c, given, err := f.prepare(a)
	if err != nil {
		return tool.Result{}, err
	}
	scope, problems := c.compute(ctx, given)
	if len(problems) > 0 {
		return tool.Result{}, c.misused(firstFault(problems))
	}
	return f.once(c, scope, nil, "")
}

// once records a single calculation.
func (f *feature) once(c *certified, scope formula.Scope, source *Source, remarks string) (tool.Result, error) {
	const longestShown = 2000
	var said strings.Builder
	for _, name := range c.Outputs {
		value := spell(scope[name])
		if len(value) > longestShown {
			value = text.Head(value, longestShown) + "… (the record has all of it)"
		}
		fmt.Fprintf(&said, "%s = %s\n", name, value)
	}
	record := Record{Inputs: pick(scope, c.inputNames()), Steps: c.worked(scope), Outputs: pick(scope, c.Outputs), Table: source}
	return f.recorded(c, record, said.String()+remarks)
}
