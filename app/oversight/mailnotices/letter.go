package mailnotices

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"deskhand/app/connectors/smtp"
	"deskhand/app/core/audit"
	"deskhand/app/core/notify"
	"deskhand/app/core/people"
)

// linksPerKind keeps a busy day's digest short. The inbox has the rest.
const linksPerKind = 20

// phrase is a text in English and in Portuguese.
type phrase [2]string

// A message is made of these phrases, numbers and links alone. Nothing that a person or a model wrote can get in.
var (
	headings = []struct {
		kind notify.Kind
		phrase
	}{
		{notify.PasswordReset, phrase{"A link to reset your password was made. If you did not ask for that, tell an admin", "Foi criado um link para redefinir sua senha. Se você não pediu isso, avise um admin"}},
		{notify.FactorCleared, phrase{"Your second factor was cleared. If you did not ask for that, tell an admin", "Seu segundo fator foi removido. Se você não pediu isso, avise um admin"}},
		{notify.AddressChanged, phrase{"The e-mail address of your account was changed. If you did not ask for that, tell an admin", "O e-mail da sua conta foi alterado. Se você não pediu isso, avise um admin"}},
		{notify.DeputyChanged, phrase{"An admin changed your deputy or your days away", "Um admin alterou quem substitui você ou seus dias de ausência"}},
		{notify.BreakGlass, phrase{"Someone opened emergency access to your confidential project", "Alguém abriu um acesso de emergência ao seu projeto confidencial"}},
		{notify.Unconfirmed, phrase{"Someone's sign-in was changed. Confirm who they are to let them back into your project", "O acesso de alguém foi alterado. Confirme quem é a pessoa para que ela volte ao seu projeto"}},
		{notify.Escalated, phrase{"A decision was escalated to you", "Uma decisão foi escalada para você"}},
		{notify.Asked, phrase{"Your decision is needed", "Sua decisão é necessária"}},
		{notify.Reminder, phrase{"A decision is still waiting for you", "Uma decisão ainda espera por você"}},
		{notify.TooFew, phrase{"Too few people can approve your request", "Faltam pessoas para aprovar seu pedido"}},
		{notify.WorkAssigned, phrase{"There is work for you", "Há trabalho para você"}},
		{notify.WorkReview, phrase{"Someone's work waits for your approval", "O trabalho de alguém espera sua aprovação"}},
		{notify.WorkLate, phrase{"Work is past its deadline", "Há trabalho com o prazo vencido"}},
		{notify.NeedsInput, phrase{"An employee that you watch needs a person", "Um funcionário que você acompanha precisa de uma pessoa"}},
		{notify.OverBudget, phrase{"Work waits, since its project's budget is used up", "Há trabalho em espera, pois o orçamento do projeto acabou"}},
		{notify.WatcherFired, phrase{"One of your watchers fired", "Um de seus vigias disparou"}},
		{notify.Replied, phrase{"A message from outside needs a person", "Uma mensagem de fora precisa de uma pessoa"}},
		{notify.Failed, phrase{"A task failed", "Uma tarefa falhou"}},
		{notify.Declined, phrase{"A task was not approved", "Uma tarefa não foi aprovada"}},
		{notify.Expired, phrase{"A request expired", "Um pedido expirou"}},
		{notify.HandedOver, phrase{"A colleague's work was handed over to you", "O trabalho de um colega foi transferido para você"}},
		{notify.MemberLeft, phrase{"Someone has left, and their work needs handing over", "Alguém saiu, e o trabalho dessa pessoa precisa ser repassado"}},
		{notify.PolicyWaits, phrase{"A policy from the hub needs an admin", "Uma política do hub precisa de um admin"}},
		{notify.MeetingStuck, phrase{"A meeting needs you", "Uma reunião precisa de você"}},
		{notify.BriefingReady, phrase{"The briefing for a meeting is ready", "A preparação de uma reunião está pronta"}},
		{notify.MinutesReady, phrase{"The minutes of a meeting are ready", "A ata de uma reunião está pronta"}},
		{notify.Shared, phrase{"A task was shared with you", "Uma tarefa foi compartilhada com você"}},
		{notify.ProjectReport, phrase{"Your project has a new report", "Seu projeto tem um novo relatório"}},
		{notify.Joined, phrase{"You were added to a project", "Você entrou em um projeto"}},
		{notify.SignedOff, phrase{"A task was approved", "Uma tarefa foi aprovada"}},
		{notify.Done, phrase{"A task is done", "Uma tarefa foi concluída"}},
		{notify.WorkEnded, phrase{"Work that you asked for, or had, has ended", "Um trabalho que você pediu, ou que era seu, terminou"}},
		{notify.Started, phrase{"A run started", "Uma execução começou"}},
		{notify.Acted, phrase{"An employee took an action", "Um funcionário fez uma ação"}},
	}
	several      = phrase{"%d new notices", "%d novos avisos"}
	digestOf     = phrase{"Your digest: %s", "Seu resumo: %s"}
	andMore      = phrase{"and %d more: %s", "e mais %d: %s"}
	footer       = phrase{"The details stay in Deskhand. Choose what it mails you:", "Os detalhes ficam no Deskhand. Escolha o que ele envia por e-mail:"}
	testSubject  = phrase{"A test message", "Uma mensagem de teste"}
	testAnnounce = phrase{"Mail works. This link should open Deskhand:", "O e-mail funciona. Este link deve abrir o Deskhand:"}
)

const subjectPrefix = "[Deskhand] "

func (m *Mailer) speaking(to *people.Member) func(phrase) string {
	if cmp.Or(to.Language, m.Site.Only().Language) == "pt-BR" {
		return func(p phrase) string { return p[1] }
	}
	return func(p phrase) string { return p[0] }
}

func (m *Mailer) letter(server *Server, to *people.Member, notices []queued, digest bool) smtp.Message {
	say, inbox := m.speaking(to), server.PublicURL+"/inbox"
	links, seen, identity := map[notify.Kind][]string{}, map[notify.Notice]bool{}, []byte(to.ID)
	for _, n := range slices.Backward(notices) {
		link := inbox
		switch {
		case n.Task != 0:
			link = server.PublicURL + "/tasks/" + n.Task.String()
		case n.Page != "":
			link = server.PublicURL + n.Page
		case n.Kind == notify.WatcherFired:
			link = server.PublicURL + "/watchers"
		case n.Project != "":
			link = server.PublicURL + "/projects/" + n.Project
		case slices.Contains(notify.Warnings, n.Kind):
			link = server.PublicURL + "/profile"
		}
		if same := (notify.Notice{Kind: n.Kind, Task: n.Task, Project: n.Project, Page: n.Page}); !seen[same] {
			seen[same], links[n.Kind] = true, append(links[n.Kind], link)
		}
		identity = fmt.Appendf(identity, " %d", n.ID)
	}
	var text strings.Builder
	subject := fmt.Sprintf(say(several), len(notices))
	for _, heading := range headings {
		all := links[heading.kind]
		if len(all) == 0 {
			continue
		}
		if len(notices) == 1 {
			subject = say(heading.phrase)
		}
		fmt.Fprintf(&text, "%s:\n%s\n", say(heading.phrase), strings.Join(all[:min(len(all), linksPerKind)], "\n"))
		if len(all) > linksPerKind {
			fmt.Fprintf(&text, say(andMore)+"\n", len(all)-linksPerKind, inbox)
		}
		text.WriteString("\n")
	}
	if digest {
		subject = fmt.Sprintf(say(digestOf), subject)
	}
	fmt.Fprintf(&text, "%s\n%s/profile\n", say(footer), server.PublicURL)
	return smtp.Message{Key: audit.Digest(notices[0].At.String(), identity)[:32], Subject: subjectPrefix + subject, Text: text.String()}
}

func (m *Mailer) testLetter(server *Server, to *people.Member) smtp.Message {
	say := m.speaking(to)
	return smtp.Message{Key: rand.Text(), Subject: subjectPrefix + say(testSubject), Text: say(testAnnounce) + "\n" + server.PublicURL + "/inbox\n"}
}
