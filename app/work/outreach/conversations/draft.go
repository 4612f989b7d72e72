package conversations

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"deskhand/app/core/fault"
	"deskhand/app/core/task"
	"deskhand/app/work/outreach/templates"
)

// The limits of a message, and of the wait for its reply.
const (
	longestSubject  = 300
	longestText     = 100_000
	mostAttachments = 20
	largestFiles    = 25 << 20
	mostDays        = 60
	mostReminders   = 10
	usualReminders  = 2
	// usualDays ends a wait that has no reminders.
	usualDays = 10
)

type arguments struct {
	To           string            `json:"to" jsonschema:"One e-mail address, or a WhatsApp number with +country code"`
	Channel      string            `json:"channel,omitempty" jsonschema:"email or whatsapp"`
	Subject      string            `json:"subject,omitempty"`
	Body         string            `json:"body,omitempty" jsonschema:"Plain text. Leave out with a template"`
	Template     string            `json:"template,omitempty" jsonschema:"An approved template's name"`
	Variables    map[string]string `json:"variables,omitempty" jsonschema:"The template's"`
	Attachments  []string          `json:"attachments,omitempty" jsonschema:"Names of the task's files"`
	WaitReply    bool              `json:"wait_reply,omitempty"`
	FollowUpDays int               `json:"follow_up_days,omitempty" jsonschema:"Remind after this many business days"`
	MaxFollowUps *int              `json:"max_follow_ups,omitempty"`
	Reminder     int               `json:"reminder,omitempty" jsonschema:"Leave out"`
}

// Draft is exactly what would be sent.
type Draft struct {
	Channel string `json:"channel"`
	To      string `json:"to"`
	Body
	// WhatsApp is set for a template that WhatsApp has approved too.
	WhatsApp *WhatsAppTemplate `json:"whatsapp_template,omitempty"`
	// stock is which reminder it is, when Deskhand chose all its words.
	stock int
}

// WhatsAppTemplate is what WhatsApp gets in place of a text.
type WhatsAppTemplate struct {
	Name     string   `json:"name"`
	Language string   `json:"language"`
	Values   []string `json:"values"`
}

// facts are what the rules of authority see. Each is always there, so that no rule is left unclear.
type facts struct {
	Channel     string            `json:"channel"`
	To          string            `json:"to"`
	Domain      string            `json:"domain"`
	Template    string            `json:"template"`
	Variables   map[string]string `json:"variables"`
	Subject     string            `json:"subject"`
	Body        string            `json:"body"`
	Attachments int               `json:"attachments"`
	Reminder    int               `json:"reminder"`
	WaitReply   bool              `json:"wait_reply"`
}

// Code finds the marks of conversations in a subject.
var Code = regexp.MustCompile(`(?i)\[#H-([0-9a-f]{8})\]`)

var replyPrefix = regexp.MustCompile(`(?i)^(?:res?: *)+`)

var reminderWords = map[string]string{
	"en":    "We have not had an answer to our last message. Could you reply when you can?",
	"pt-BR": "Ainda não recebemos resposta à nossa última mensagem. Poderia responder assim que possível?",
}

// describe runs again after the approval and before each try, so what no longer holds does not go.
func (s *Conversations) describe(t *task.Task, a arguments) (effect task.Effect, err error) {
	d := &Draft{Channel: cmp.Or(strings.ReplaceAll(strings.ToLower(a.Channel), "-", ""), channelOf(a.To))}
	channel := s.channels[d.Channel]
	if channel == nil || channel.Host() == "" {
		return effect, fault.Invalid("channel", "%.40s is not set up here", d.Channel)
	}
	if d.To, err = channel.Address(a.To); err != nil {
		return effect, err
	}
	c, err := with(s.DB, t.ID, d.To)
	if err != nil {
		return effect, err
	}
	if d.Files = a.Attachments; a.Reminder != 0 {
		err = s.draftReminder(t, c, d, a)
	} else {
		d.Waits, err = a.patience()
		err = cmp.Or(err, s.draftText(t, d, a))
	}
	if d.Subject = strings.Join(strings.Fields(Code.ReplaceAllString(d.Subject, "")), " "); d.Channel != Email {
		d.Subject = ""
	}
	if err = cmp.Or(err, s.checkSizes(t, d)); d.Channel == Email && d.Subject == "" && c != nil {
		d.Subject = "Re: " + strings.TrimSpace(replyPrefix.ReplaceAllString(Code.ReplaceAllString(c.Subject, ""), ""))
	}
	if err = cmp.Or(err, channel.Vet(t.Employee, d)); err != nil {
		return effect, err
	}
	return s.effectOf(c, d, channel.Host())
}

func channelOf(address string) string {
	if strings.Contains(address, "@") {
		return Email
	}
	return WhatsApp
}

func (a arguments) patience() (*Patience, error) {
	reminders := *cmp.Or(a.MaxFollowUps, new(usualReminders))
	switch {
	case a.FollowUpDays < 0 || a.FollowUpDays > mostDays:
		return nil, fault.Invalid("follow_up_days", "expected 1 to %d", mostDays)
	case reminders < 0 || reminders > mostReminders:
		return nil, fault.Invalid("max_follow_ups", "expected 0 to %d", mostReminders)
	case a.FollowUpDays > 0:
		return &Patience{Days: a.FollowUpDays, Reminders: reminders}, nil
	case a.WaitReply:
		return &Patience{Days: usualDays}, nil
	}
	return nil, nil
}

// draftText is the only place that names a template in a new message, and only when every word is the template's or a variable's.
func (s *Conversations) draftText(t *task.Task, d *Draft, a arguments) error {
	if a.Template == "" {
		if d.Subject, d.Text = a.Subject, strings.TrimSpace(a.Body); d.Text == "" {
			return fault.Invalid("body", "write the message, or name a template")
		}
		return nil
	}
	if a.Body != "" || a.Subject != "" {
		return fault.Invalid("template", "has its own subject and body, so give either it or those")
	}
	version, err := s.Templates.Serving(s.Access.Employees.ByID(t.Employee), a.Template)
	if err != nil {
		return err
	}
	d.fill(version.Content, a.Variables)
	if len(d.Files) == 0 || version.Content.Attachments {
		d.Template, d.TemplateDigest = a.Template, version.Digest
	}
	return version.Content.Accepts(a.Variables)
}

func (d *Draft) fill(t templates.Template, values map[string]string) {
	d.Subject, d.Text, d.Variables = templates.Fill(t.Subject, values), templates.Fill(t.Body, values), values
	if d.Channel == WhatsApp && t.WhatsAppName != "" {
		d.WhatsApp = &WhatsAppTemplate{Name: t.WhatsAppName, Language: t.WhatsAppLanguage}
		for _, name := range templates.VariablesIn(t.Body) {
			d.WhatsApp.Values = append(d.WhatsApp.Values, values[name])
		}
	}
}

// draftReminder counts as its message's template only while that very version is approved.
func (s *Conversations) draftReminder(t *task.Task, c *Conversation, d *Draft, a arguments) error {
	if c == nil || !c.Awaiting {
		return fault.Invalid("reminder", "no reply from %s is awaited any more", d.To)
	}
	if a.Reminder != c.Reminded {
		return fault.Invalid("reminder", "leave it out; reminders go by themselves when they are due")
	}
	if d.Reminder, d.Waits = a.Reminder, (&Patience{Days: c.Days}); a.Body != "" || a.Template != "" {
		return s.draftText(t, d, a)
	}
	original, err := first(messagesWhere(s.DB, `conversation = ? AND `+went+` AND value ->> 'waits' IS NOT NULL AND value ->> 'reminder' IS NULL ORDER BY id DESC LIMIT 1`, c.ID))
	if original == nil {
		return cmp.Or(err, fault.Invalid("reminder", "nothing has reached %s", d.To))
	}
	own := ""
	d.Files, d.stock = nil, a.Reminder
	if version, _ := s.Templates.Serving(s.Access.Employees.ByID(t.Employee), original.Template); version != nil && version.Digest == original.TemplateDigest {
		d.fill(version.Content, original.Variables)
		d.Subject, d.Template, d.TemplateDigest, own = "", original.Template, version.Digest, templates.Fill(version.Content.Reminder, original.Variables)
	}
	switch usual := cmp.Or(reminderWords[s.Site.Only().Language], reminderWords["en"]); {
	case d.WhatsApp != nil: // whose words are fixed, so it goes again whole
		d.Files = original.Files
	case own != "" || d.Channel == WhatsApp:
		d.Text = cmp.Or(own, usual)
	default:
		d.Text = usual + "\n\n" + quote(original.Text)
	}
	return nil
}

// quote marks every line, so that nothing in a text can pass for what follows it.
func quote(text string) string {
	return "> " + strings.Join(lineBreak.Split(text, -1), "\n> ")
}

var lineBreak = regexp.MustCompile(`\r\n|[\n\r\v\f\x{85}\x{2028}\x{2029}]`)

func (s *Conversations) checkSizes(t *task.Task, d *Draft) error {
	switch {
	case utf8.RuneCountInString(d.Subject) > longestSubject:
		return fault.Invalid("subject", "can be at most %d characters long", longestSubject)
	case d.stock == 0 && utf8.RuneCountInString(d.Text) > longestText:
		return fault.Invalid("body", "can be at most %d characters long", longestText)
	case len(d.Files) > mostAttachments:
		return fault.Invalid("attachments", "can be at most %d files", mostAttachments)
	}
	var size int64
	for _, name := range d.Files {
		if f, _ := s.Files.Find(t.ID, name, 0); f != nil { // the gate names one that is missing
			size += f.Size
		}
	}
	if size > largestFiles {
		return fault.Invalid("attachments", "can be at most %d MB together", largestFiles>>20)
	}
	return nil
}

// effectOf binds an approval to the last reply so far: after another, the message may no longer be the right one.
func (s *Conversations) effectOf(c *Conversation, d *Draft, host string) (task.Effect, error) {
	effect := task.Effect{Connection: host, Target: d.To, Recipients: []string{d.To}}
	for _, name := range d.Files {
		effect.Attachments = append(effect.Attachments, task.Attachment{Name: name})
	}
	if c != nil {
		last, err := first(messagesWhere(s.DB, `conversation = ? AND kind = ? ORDER BY id DESC LIMIT 1`, c.ID, Reply))
		if err != nil {
			return effect, err
		} else if last != nil {
			effect.Binding = "reply/" + last.ID.String()
		}
	}
	f := facts{
		Channel: d.Channel, To: d.To, Template: d.Template, Variables: map[string]string{}, Subject: d.Subject, Body: d.Text,
		Attachments: len(d.Files), Reminder: d.stock, WaitReply: d.Waits != nil,
	}
	if _, f.Domain, _ = strings.Cut(d.To, "@"); d.Variables != nil {
		f.Variables = d.Variables
	}
	var contentErr, factsErr error
	effect.Content, contentErr = json.Marshal(d)
	effect.Facts, factsErr = json.Marshal(f)
	return effect, errors.Join(contentErr, factsErr)
}
