// Package calculators gives employees numbers that must be right: formulas that a team has tested and a second person has certified.
package calculators

import (
	"cmp"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/content"
	"deskhand/app/core/portable"
	"deskhand/app/core/revision"
	"deskhand/app/core/site"
	"deskhand/app/core/tool"
	"deskhand/app/tools/files"
)

// policyKind names calculators in a hub's policy.
const policyKind = "calculators"

// Definition is one version of a calculator.
type Definition struct {
	Title          string   `json:"title" required:"false" maxLength:"200"`
	Description    string   `json:"description" required:"false" maxLength:"1000" doc:"Tells an employee when to use it"`
	Inputs         []Input  `json:"inputs" required:"false" maxItems:"50"`
	Steps          []Step   `json:"steps" required:"false" maxItems:"200"`
	Outputs        []string `json:"outputs" required:"false" maxItems:"50" doc:"Names of steps. By default the last"`
	Cases          []Case   `json:"cases" required:"false" maxItems:"200"`
	RequiresReview bool     `json:"requires_review" required:"false" doc:"A person must accept the result of any task that used it"`
}

// Input is a value that a calculator is given.
type Input struct {
	Name        string `json:"name" maxLength:"64"`
	Type        string `json:"type" required:"false" enum:"number,date,text,bool,list"`
	Description string `json:"description" required:"false" maxLength:"300"`
}

// Step names the value of a formula over the inputs and the steps above it.
type Step struct {
	Name    string `json:"name" maxLength:"64"`
	Formula string `json:"formula"`
}

// Values are JSON values by name. A number may be a string, and is one in every answer.
type Values map[string]json.RawMessage

// Case is what a calculator must give for some inputs.
type Case struct {
	Name      string          `json:"name" required:"false" maxLength:"200"`
	Inputs    Values          `json:"inputs" required:"false" maxProperties:"50"`
	Expected  Values          `json:"expected" required:"false" maxProperties:"200" doc:"By the name of an output, or of any step"`
	Tolerance json.RawMessage `json:"tolerance" required:"false" doc:"How far a number may be from the one expected. 0 by default"`
}

func tidyName(name string) string { return norm.NFC.String(strings.TrimSpace(name)) }

func (d *Definition) tidy() {
	d.Title, d.Description = strings.TrimSpace(d.Title), strings.TrimSpace(d.Description)
	for i, input := range d.Inputs {
		d.Inputs[i] = Input{tidyName(input.Name), cmp.Or(input.Type, number), strings.TrimSpace(input.Description)}
	}
	for i, step := range d.Steps {
		d.Steps[i] = Step{tidyName(step.Name), norm.NFC.String(step.Formula)}
	}
	for i, name := range d.Outputs {
		d.Outputs[i] = tidyName(name)
	}
	if len(d.Outputs) == 0 && len(d.Steps) > 0 {
		d.Outputs = []string{d.Steps[len(d.Steps)-1].Name}
	}
	for i, c := range d.Cases {
		if isBlank(c.Tolerance) {
			c.Tolerance = []byte("0")
		}
		d.Cases[i] = Case{strings.TrimSpace(c.Name), c.Inputs.tidied(), c.Expected.tidied(), quoteNumbers(c.Tolerance)}
	}
}

var kind = revision.Kind[Definition]{
	Noun: "calculator", FourEyes: true, Defaults: (*Definition).tidy, Ready: (*Definition).certifiable,
	Check: func(d *Definition) error { return compile(d).fault() },
	Export: func(d *Definition) portable.Item {
		return portable.Pick(d, "title", "outputs", "requires_review").With("formulas", audit.Digest("", portable.Encode([]any{d.Inputs, d.Steps}))[:16])
	},
}

// Services are what calculators stand on.
type Services struct {
	Base     config.Base
	Tasks    api.Tasks
	Site     *site.Settings
	Texts    *files.Texts
	Registry *tool.Registry
	Content  *content.Kinds
	API      *api.API
	Now      func() time.Time
}

type feature struct {
	Services
	shelf    *revision.Shelf[Definition]
	programs sync.Map // by a calculator's id: the certified that it last ran as
}

// Register adds a site's calculators, with their routes and tools.
func Register(services Services) (err error) {
	f := &feature{Services: services}
	f.shelf, err = revision.Open(revision.Services{Base: f.Base, Directory: f.Tasks.Access.Directory, Now: f.Now}, kind)
	if err != nil {
		return err
	}
	f.shelf.Share(policyKind)
	f.Content.Add(f.shelf.Content("/calculators/"))
	f.Content.Add(f.runsContent())
	f.registerRoutes()
	return f.registerTools()
}

// RegisterHub lets a hub write calculators and publish them.
func RegisterHub(kinds *portable.Kinds, a *api.API) {
	kinds.Publish(policyKind, kind.Policy())
	registerPreview(a)
}
