package evidence

import (
	"bytes"
	"cmp"
	_ "embed" // the summary's template
	"fmt"
	"html/template"
	"slices"
	"time"
	"unicode/utf8"

	"deskhand/app/core/decision"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// longestQuote is how much of one text the summary shows. The journal has it all.
const longestQuote = 4000

//go:embed summary.html
var summaryText string

var summaryPage = template.Must(template.New("").Funcs(template.FuncMap{"quote": quote}).Parse(summaryText))

// summary is what the page shows.
type summary struct {
	Task                 *task.Task
	Journal              []task.Entry
	Decisions            []*decision.Decision
	Files                []savedFile
	Models               []Model
	Origin, By, Language string
	At                   time.Time
	// Witnessed counts the leaves that the hub's receipt covers.
	Leaves, Witnessed int
	HasReceipt        bool

	names map[string]string
	zone  *time.Location
}

// Model is a model that took a turn. Its digest is empty if the server gave none.
type Model struct{ Name, Digest string }

func addModel(models []Model, entry *task.Entry) []Model {
	if model := (Model{entry.Model, entry.ModelDigest}); model.Name != "" && !slices.Contains(models, model) {
		return append(models, model)
	}
	return models
}

func (p *pack) summary(by *people.Member) ([]byte, error) {
	locale := p.Site.Only().Locale
	s := summary{
		Task: p.task, Journal: p.journal, Decisions: p.decisions, Files: p.Files, Origin: p.Log.Origin(), By: by.ID, At: p.Now(),
		Leaves: len(p.Positions), HasReceipt: p.witnessed.N > 0, Language: cmp.Or(by.Language, locale.Language), names: p.Names, zone: locale.Location(),
	}
	s.Witnessed, _ = slices.BinarySearch(p.Positions, p.witnessed.N)
	for i := range p.journal {
		s.Models = addModel(s.Models, &p.journal[i])
	}
	var page bytes.Buffer
	err := summaryPage.Execute(&page, s)
	return page.Bytes(), err
}

// T chooses the reader's language.
func (s summary) T(english, portuguese string) string {
	if s.Language == "pt-BR" {
		return portuguese
	}
	return english
}

// Name gives a member's or the employee's name.
func (s summary) Name(id string) string { return cmp.Or(s.names[id], id) }

// Actor names who made an entry. What no person did is the employee's, except that an employee never decides.
func (s summary) Actor(entry task.Entry) string {
	if entry.Actor == "" && entry.Kind == task.Decided {
		return "Deskhand"
	}
	return s.Name(cmp.Or(entry.Actor, s.Task.Employee))
}

// Edited gives the arguments that a decision's vote was for, where a person changed those on its card.
func (s summary) Edited(id store.ID) string {
	for i := range s.Journal {
		if entry := &s.Journal[i]; entry.Decision == id && entry.Kind == task.Decided {
			return string(entry.Arguments)
		}
	}
	return ""
}

// Time writes a moment in the site's time zone, with its offset.
func (s summary) Time(at time.Time) string { return at.In(s.zone).Format("2006-01-02 15:04:05 -07:00") }

func quote(value any) string {
	text := fmt.Sprintf("%s", value)
	if more := utf8.RuneCountInString(text) - longestQuote; more > 0 {
		return fmt.Sprintf("%.*s… [+%d: %s]", longestQuote, text, more, journalFile)
	}
	return text
}
