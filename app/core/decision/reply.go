package decision

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"deskhand/app/core/store"
	"deskhand/app/core/task"
)

// phrases are the replies that approve. The list is fixed: no model judges what a person meant.
var phrases = []string{
	"approve", "approved", "i approve", "confirm", "confirmed", "i confirm", "yes", "yes please", "yes approve", "yes approved", "yes i approve",
	"go ahead", "yes go ahead", "proceed", "send it", "yes send it", "do it", "yes do it",
	"aprovo", "aprovado", "aprovada", "aprovar", "eu aprovo", "confirmo", "confirmado", "autorizo", "autorizado", "sim", "sim por favor", "sim aprovo",
	"sim aprovado", "pode enviar", "sim pode enviar", "pode seguir", "sim pode seguir", "pode prosseguir", "sim pode prosseguir",
}

// A question mark or an ellipsis changes the meaning, so they stay, and the reply is then no phrase.
var idlePunctuation = regexp.MustCompile(`,|(\.|!+)$`)

func isPhrase(reply string) bool {
	return slices.Contains(phrases, strings.Join(strings.Fields(idlePunctuation.ReplaceAllString(strings.ToLower(reply), " ")), " "))
}

// Reply is a person's message to a task.
type Reply struct {
	Member, Text string
	Files        []string
	// Seen is the decision that the person had before them, zero for none. When nil, it is the one that they last loaded.
	Seen *store.ID
}

// Why a reply did not approve.
const (
	unclear  = "unclear"
	unseen   = "unseen"
	notYours = "not_yours"
	others   = "others"
)

var askingAgain = map[string]string{
	unclear:  `Nothing was sent. To send exactly what is shown, reply only "approve". To change it, edit the request or give an instruction on it.`,
	unseen:   `That did not approve: this request opened after you last looked. Read it, then reply "approve".`,
	notYours: `That did not approve: only whoever asked for the task approves a write by reply. Use the request's own buttons.`,
	others:   `That did not approve: the approval that is needed must come from someone else.`,
}

type sighting struct {
	member string
	task   store.ID
}

// Shown notes that a member has loaded a task's open decision. Without that, a reply that is sent twice would approve the next write too.
func (in *Inbox) Shown(member string, t *task.Task) { in.shown.Add(sighting{member, t.ID}, t.Decision) }

// Say adds a message to a task, or takes it as the answer to the task's open decision.
func (in *Inbox) Say(e *task.Edit, r Reply) error {
	if e.Decision == 0 || e.Status != task.WaitingHuman && e.Status != task.Done {
		e.Say(r.Member, r.Text, r.Files)
		return nil
	}
	d, err := Get(e.Tx, e.Decision)
	if err != nil {
		return err
	}
	kind, panel := in.kinds[d.Kind], in.Panel(e.Task, d)
	verdict := task.Entry{Actor: r.Member, Text: r.Text, Files: r.Files, Digest: d.Digest}
	askAgain := func(why string) {
		e.Append(task.Entry{Kind: task.AskedAgain, Actor: r.Member, Decision: d.ID, Choice: why, Text: askingAgain[why]})
	}
	switch {
	case kind.Phrase != "" && len(r.Files) == 0 && isPhrase(r.Text):
		// One that does not count is no instruction either, so it is kept from the model.
		if why := in.doubt(r, e.Task, d, &panel); why != "" {
			askAgain(why)
			return nil
		}
		verdict.Choice = kind.Phrase
		return in.settle(e, d, verdict)
	case kind.Reply != "" && panel.HasSay(r.Member):
		verdict.Choice = kind.Reply
		return in.settle(e, d, verdict)
	}
	if err := in.withdrawAside(e, r.Member); err != nil {
		return err
	}
	if e.Say(r.Member, r.Text, r.Files); kind.Phrase != "" && d.Tool != "" {
		askAgain(unclear)
	}
	return nil
}

func (in *Inbox) doubt(r Reply, t *task.Task, d *Decision, panel *Panel) string {
	seen, _ := in.shown.Get(sighting{r.Member, t.ID})
	switch {
	case !panel.CanVote(r.Member):
		return others
	case d.Tool != "" && r.Member != t.Requester:
		return notYours
	case *cmp.Or(r.Seen, &seen) != d.ID:
		return unseen
	}
	return ""
}
