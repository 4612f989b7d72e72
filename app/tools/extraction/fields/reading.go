package fields

import (
	"slices"
)

// Doubt is why a value needs a person.
type Doubt string

// The doubts.
const (
	Missing     Doubt = "missing"     // it is required, and was not found
	Overlooked  Doubt = "overlooked"  // the model found nothing, though the document has its label
	NoSnippet   Doubt = "no_snippet"  // what the model quoted is not in the document
	Unsupported Doubt = "unsupported" // the value does not follow from the quote
	Mislabelled Doubt = "mislabelled" // it stands under the label of something else, or another value stands under its own
	Unlabelled  Doubt = "unlabelled"  // nothing says that it is this field
	Several     Doubt = "several"     // different values stand under its label
	Ambiguous   Doubt = "ambiguous"   // it can be read in two ways
	Invalid     Doubt = "invalid"     // its check digits are wrong
	BreaksRule  Doubt = "rule"
	Unsure      Doubt = "confidence"
	Blurred     Doubt = "ocr"
	FailsCheck  Doubt = "check"
)

// The flags of a whole document.
const (
	// Partial is for a file of which something could not be read, or not well.
	Partial = "partial"
	// RowsMissed is for a table that seems to have more rows than were taken.
	RowsMissed = "rows"
)

// Place is where a value is printed.
type Place struct {
	Page   int `json:"page" doc:"From 1"`
	Line   int `json:"line" doc:"In the page's text, from 0"`
	Column int `json:"column" doc:"In characters, from 0"`
	Length int `json:"length"`
}

// Found is a value and where it comes from.
type Found struct {
	Value   string `json:"value" doc:"Dates are ISO, and decimals have a point and no groups. Empty when there is none"`
	Snippet string `json:"snippet"`
	Place   *Place `json:"place,omitzero"`
}

// Value is what was made of one field.
type Value struct {
	Found
	Confidence float64 `json:"confidence" doc:"The model's own"`
	Doubt      Doubt   `json:"doubt,omitempty" enum:"missing,overlooked,no_snippet,unsupported,mislabelled,unlabelled,several,ambiguous,invalid,rule,confidence,ocr,check" doc:"Why it was put to a person"`
	Others     []Found `json:"others,omitempty" doc:"What else it could be"`
	Was        *string `json:"corrected_from,omitzero" doc:"Set when a person changed it"`
}

// Values go by their fields' names.
type Values map[string]*Value

// Reading is what was taken from one document.
type Reading struct {
	Fields Values   `json:"fields"`
	Lines  []Values `json:"lines"`
	Flags  []string `json:"flags" doc:"partial: some of the file was not read well. rows: line items may be missing"`
	Failed []string `json:"failed_checks" doc:"The labels of the checks that do not hold"`
	// Removed counts the line items that a person took out.
	Removed int `json:"removed_lines,omitzero"`
}

// Count counts the values that match, those of line items included.
func (r *Reading) Count(matches func(*Value) bool) (n int) {
	for _, values := range slices.Concat([]Values{r.Fields}, r.Lines) {
		for _, v := range values {
			if matches(v) {
				n++
			}
		}
	}
	return n
}

// Doubtful reports whether the value needs a person.
func (v *Value) Doubtful() bool { return v.Doubt != "" }

// Corrected reports whether a person changed the value.
func (v *Value) Corrected() bool { return v.Was != nil }

// Doubtful reports whether a person must look at the document.
func (r *Reading) Doubtful() bool {
	return len(r.Flags)+len(r.Failed)+r.Count((*Value).Doubtful) > 0
}

// doubt keeps the first reason.
func (v *Value) doubt(when bool, why Doubt) {
	if when && v.Doubt == "" {
		v.Doubt = why
	}
}
