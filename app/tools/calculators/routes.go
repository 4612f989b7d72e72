package calculators

import (
	"cmp"
	"context"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/revision"
)

// runsInDetail is how many runs come with one calculator.
const runsInDetail = 5

// View is a calculator's latest version.
type View struct {
	revision.Head
	Definition
	Results []Verdict `json:"results,omitzero" readOnly:"true" doc:"Of each case, in their order. A list leaves this out, and passed and runs"`
	Passed  *bool     `json:"passed,omitempty" readOnly:"true" doc:"It has cases, and all pass"`
	Runs    []Run     `json:"runs,omitzero" readOnly:"true" doc:"The latest in tasks that the caller can read"`
}

// Trial asks for a calculation that leaves no record.
type Trial struct {
	Inputs    Values `json:"inputs" required:"false" maxProperties:"100" doc:"Without them, only the cases run"`
	Certified bool   `json:"certified" required:"false" doc:"Try the version in use instead of the latest"`
}

// Sketch is a calculator that is being written, with values to try.
type Sketch struct {
	Calculator Definition `json:"calculator"`
	Inputs     Values     `json:"inputs" required:"false" maxProperties:"100"`
}

// Outcome is what a calculator gives for some inputs, and for its cases.
type Outcome struct {
	Outputs  Values    `json:"outputs"`
	Steps    []Worked  `json:"steps"`
	Results  []Verdict `json:"results" doc:"Of each case, in their order"`
	Passed   bool      `json:"passed" doc:"It has cases, and all pass"`
	Problems []Problem `json:"problems" doc:"In a preview, whatever keeps it from being saved or computed"`
}

func (f *feature) registerRoutes() {
	routes := api.Revised[Definition, View]{
		Shelf: f.shelf, Path: "/api/calculators", Approve: "certify", Retire: "deprecate", Detail: f.detail,
		View: func(head revision.Head, d Definition) View { return View{Head: head, Definition: d} },
	}
	routes.Register(f.API)
	api.Handle(f.API, api.Route{Pattern: "PUT /api/calculators", Summary: "Create or change the calculator that the body names"},
		func(_ context.Context, m *people.Member, in *api.Redraft[View]) (*api.Versioned[View], error) {
			var named View
			if err := in.Body.Apply(&named); err != nil {
				return nil, err
			}
			return routes.Save(m, named.Name, in)
		})
	api.Handle(f.API, api.Route{Pattern: "POST /api/calculators/{name}/test", Summary: "Run a calculator's cases, or try it on some inputs"}, f.try)
	api.Handle(f.API, api.Route{Pattern: "GET /api/calculators/{name}/runs", Summary: "List a calculator's runs in tasks that the caller can read, newest first"}, f.listRuns)
	registerPreview(f.API)
}

func (f *feature) detail(m *people.Member, item *revision.Item[Definition], v *View) (err error) {
	results, passed := compile(&item.Latest.Content).test(context.Background())
	v.Results, v.Passed = append([]Verdict{}, results...), &passed
	v.Runs, err = f.runs(m, item.ID, 0, runsInDetail)
	return err
}

func (f *feature) try(ctx context.Context, _ *people.Member, in *struct {
	api.Named
	Body *Trial
}) (*api.Body[Outcome], error) {
	item, err := f.shelf.Get(in.Name)
	if err != nil {
		return nil, err
	}
	trial, version := cmp.Or(in.Body, &Trial{}), &item.Latest
	if trial.Certified {
		if version = item.Serving; version == nil {
			return nil, fault.Conflict("This calculator has no certified version in use.")
		}
	}
	out := compile(&version.Content).outcome(ctx, trial.Inputs)
	if trial.Inputs == nil {
		out.Problems = nil
	}
	return api.Answer(out, firstFault(out.Problems))
}

func (p *program) outcome(ctx context.Context, inputs Values) Outcome {
	scope, problems := p.compute(ctx, inputs.tidied())
	out := Outcome{Outputs: pick(scope, p.Outputs), Steps: p.worked(scope), Problems: append(p.problems, problems...)}
	out.Results, out.Passed = p.test(ctx)
	return out
}

func registerPreview(a *api.API) {
	api.Handle(a, api.Route{Pattern: "POST /api/calculator-preview", Summary: "Check and compute a calculator that is not saved"},
		func(ctx context.Context, _ *people.Member, in *api.Body[Sketch]) (*api.Body[Outcome], error) {
			in.Body.Calculator.tidy()
			return api.Answer(compile(&in.Body.Calculator).outcome(ctx, in.Body.Inputs), nil)
		})
}
