// Package templates keeps the approved wordings of messages to people outside the company.
package templates

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"deskhand/app/core/api"
	"deskhand/app/core/content"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/portable"
	"deskhand/app/core/revision"
)

// PolicyKind names the templates in a hub's policy.
const PolicyKind = "message_templates"

// Template is the wording of a message.
type Template struct {
	Description      string `json:"description" required:"false" maxLength:"300" doc:"Tells employees when to use it"`
	Subject          string `json:"subject" required:"false" maxLength:"200" doc:"Needed for e-mail"`
	Body             string `json:"body" maxLength:"20000" doc:"May hold variables, as in {{name}}"`
	Reminder         string `json:"reminder" required:"false" maxLength:"20000" doc:"The text of a reminder. Empty means a short one that quotes the message"`
	Attachments      bool   `json:"attachments" required:"false" doc:"Files may go with it. Otherwise a message with files counts as free text"`
	WhatsAppName     string `json:"whatsapp_template" required:"false" maxLength:"512" pattern:"^[a-z0-9_]*$" patternDescription:"small letters, digits and underscores" doc:"The same text as approved in WhatsApp, which gets the body's variables in order"`
	WhatsAppLanguage string `json:"whatsapp_language" required:"false" pattern:"^([a-z]{2,3}([_-][A-Z]{2,3})?)?$" patternDescription:"a code such as pt_BR"`
}

// Kind is how templates are drafted and approved.
var Kind = revision.Kind[Template]{
	Noun: "message_template", FourEyes: true, EditSuspends: true, Defaults: tidy, Check: check,
	Export: func(t *Template) portable.Item {
		return portable.Pick(t, "description", "subject", "body", "reminder", "attachments", "whatsapp_template", "whatsapp_language")
	},
}

func tidy(t *Template) {
	for _, typed := range []*string{&t.Description, &t.Subject, &t.Body, &t.Reminder, &t.WhatsAppName, &t.WhatsAppLanguage} {
		*typed = strings.TrimSpace(strings.ReplaceAll(*typed, "\r\n", "\n"))
	}
	t.Subject, t.WhatsAppLanguage = strings.Join(strings.Fields(t.Subject), " "), strings.ReplaceAll(t.WhatsAppLanguage, "-", "_")
}

var braces = regexp.MustCompile(`\{\{.{0,40}|.{0,40}\}\}`)

func check(t *Template) error {
	for _, field := range [][2]string{{"subject", t.Subject}, {"body", t.Body}, {"reminder", t.Reminder}} {
		if stray := braces.FindString(placeholder.ReplaceAllString(field[1], "")); stray != "" {
			return fault.Invalid(field[0], "%q is no variable; write one as {{due_date}}, with letters, digits and underscores", stray)
		}
	}
	switch {
	case t.Body == "":
		return fault.Invalid("body", "is empty")
	case t.WhatsAppName != "" && t.WhatsAppLanguage == "":
		return fault.Invalid("whatsapp_language", "is needed with a WhatsApp template")
	}
	return nil
}

// View is a template's latest version.
type View struct {
	revision.Head
	Template
	Variables []string `json:"variables" readOnly:"true"`
}

// Templates is the site's.
type Templates struct {
	shelf     *revision.Shelf[Template]
	directory *people.Directory
}

// Register adds the templates and their routes.
func Register(services revision.Services, kinds *content.Kinds, a *api.API) (*Templates, error) {
	shelf, err := revision.Open(services, Kind)
	if err != nil {
		return nil, err
	}
	shelf.Share(PolicyKind)
	kinds.Add(shelf.Content("/templates/"))
	routes := api.Revised[Template, View]{
		Shelf: shelf, Path: "/api/message-templates", Approve: "approve", Retire: "retire",
		View: func(head revision.Head, t Template) View { return View{head, t, t.Variables()} },
	}
	routes.Register(a)
	api.Handle(a, api.Route{Pattern: "PUT " + routes.Path, Summary: "Create a message template, or change its draft, with its name in the body"},
		func(_ context.Context, m *people.Member, in *api.Redraft[View]) (*api.Versioned[View], error) {
			var named View
			if err := in.Body.Apply(&named); err != nil {
				return nil, err
			}
			return routes.Save(m, named.Name, in)
		})
	return &Templates{shelf, services.Directory}, nil
}

// For lists the approved templates of the company and of an employee's team. A private employee has its owner's teams.
func (s *Templates) For(e *employee.Employee) []*revision.Item[Template] {
	return slices.DeleteFunc(s.shelf.InUse(), func(item *revision.Item[Template]) bool {
		return item.Team != "" && item.Team != e.Team && (e.Team != "" || !s.directory.Teams.ByID(item.Team).Has(e.Manager))
	})
}

// Serving returns the approved version of a template that an employee may use.
func (s *Templates) Serving(e *employee.Employee, name string) (*revision.Version[Template], error) {
	var names []string
	for _, item := range s.For(e) {
		if item.Name == name {
			return item.Serving, nil
		}
		names = append(names, item.Name)
	}
	return nil, fault.Invalid("template", "%.80q is no approved template of yours. You have: %s", name, cmp.Or(strings.Join(names, ", "), "none"))
}
