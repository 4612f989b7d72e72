package decision

import (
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
	// Seen is the decision that the person had before them, zero for none. Nil when the client does not say.
	Seen *store.ID
}

// Why a reply did not approve.
const (
	unclear  = "unclear"
	unseen   = "unseen"
	notYours = "not_yours"
)

var askingAgain = map[string]string{
	unclear:  `Nothing was sent. To send exactly what is shown, reply only "approve". To change it, edit the request or give an instruction on it.`,
	unseen:   `Nothing was sent: this request opened while you were writing. Read it, then reply "approve".`,
	notYours: `Nothing was sent. A reply counts only from whoever asked for the task, while their approval is wanted.`,
}

// Say adds a message to a task, or takes it as the answer to the task's open decision.
func (in *Inbox) Say(e *task.Edit, r Reply) error {
	if err := in.withdrawAside(e, r.Member); err != nil {
		return err
	}
	if e.Status != task.WaitingHuman {
		e.Say(r.Member, r.Text, r.Files)
		return nil
	}
	d, err := Get(e.Tx, e.Decision)
	if err != nil {
		return err
	}
	choice, panel, doubt := in.kinds[d.Kind].Reply, in.Panel(e.Task, d), ""
	if choice == task.Approve {
		doubt = r.doubt(e.Task, &panel)
	}
	if choice != "" && doubt == "" && panel.HasSay(r.Member) {
		return in.settle(e, d, task.Entry{Choice: choice, Actor: r.Member, Text: r.Text, Files: r.Files, Digest: d.Digest})
	}
	if e.Say(r.Member, r.Text, r.Files); doubt != "" {
		e.Append(task.Entry{Kind: task.AskedAgain, Decision: d.ID, Choice: doubt, Text: askingAgain[doubt]})
	}
	return nil
}

func (r Reply) doubt(t *task.Task, panel *Panel) string {
	switch {
	case r.Member != t.Requester || !panel.CanVote(r.Member):
		return notYours
	case len(r.Files) > 0 || !isPhrase(r.Text):
		return unclear
	case r.Seen != nil && *r.Seen != t.Decision:
		return unseen
	}
	return ""
}
