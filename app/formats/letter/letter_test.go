package letter_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/formats/letter"
)

func read(t *testing.T, message string) *letter.Letter {
	l, err := letter.Read([]byte(strings.ReplaceAll(message, "\n", "\r\n")))
	require.NoError(t, err)
	return l
}

func TestLettersAreSortedByWhatWroteThem(t *testing.T) {
	report := func(action string) string {
		return "From: MAILER-DAEMON@mx.example\nContent-Type: multipart/report; report-type=delivery-status; boundary=b\n\n--b\n\nSorry.\n--b\n" +
			"Content-Type: message/delivery-status\n\nReporting-MTA: dns; mx.example\n\nAction: " + action + "\nDiagnostic-Code: smtp; 550 no such\n user\n--b--"
	}
	for message, kind := range map[string]letter.Kind{
		"From: a@b.example\nSubject: Re: invoice\n\nI am out of office on Friday.":             letter.Written,
		"From: a@b.example\nAuto-Submitted: no\nSubject: Out of office policy\n\nText":         letter.Written,
		"From: postmaster@b.example\nSubject: A question\n\nText":                              letter.Written,
		"From: a@b.example\nAuto-Submitted: Auto-Replied; owner=a\n\nAway":                     letter.AutoReply,
		"From: a@b.example\nSubject: =?iso-8859-1?Q?Resposta_autom=E1tica:_Fatura?=\n\nFérias": letter.AutoReply,
		"From: a@b.example\nList-Id: <news.b.example>\n\nNews":                                 letter.Automatic,
		"From: a@b.example\nReturn-Path: <>\n\nText":                                           letter.Automatic,
		"From: erp@b.example\nAuto-Submitted: auto-generated\n\nReport":                        letter.Automatic,
		"From: MAILER-DAEMON\nSubject: failure notice\n\nNo such user":                         letter.Bounce,
		report("failed"):  letter.Bounce,
		report("delayed"): letter.AutoReply,
	} {
		assert.Equal(t, kind, read(t, message).Kind, message)
	}
	assert.Equal(t, "550 no such user", read(t, report("failed")).Problem)
}

func TestALetterNamesOneSenderOrNone(t *testing.T) {
	assert.Equal(t, "ana@b.example", read(t, "From: \"boss@example.com\" <Ana@B.example>\n\nText").From)
	assert.Empty(t, read(t, "From: a@b.example, c@d.example\n\nText").From)
	assert.Empty(t, read(t, "From: a@b.example\nFrom: c@d.example\n\nText").From)
	assert.True(t, read(t, "Authentication-Results: mx; dmarc=fail\nAuthentication-Results: own; dmarc=pass\nFrom: a@b.example\n\nText").Forged)
}

func TestTextComesOutWhateverItsEncoding(t *testing.T) {
	for _, message := range []string{
		"Content-Type: text/plain; charset=iso-8859-1\n\nPago at\xe9 sexta, n\xe3o se preocupe.",
		"\nPago até sexta, não se preocupe.",
		"Content-Type: multipart/mixed; boundary=b\n\n--b\n\nPago até sexta, não se preocupe.\n--b--",
		"Content-Type: text/plain\n\nPago até sexta, não se preocupe.",
		"Content-Type: text/html; charset=utf-8\n\n<div>Pago at&eacute; sexta, não se preocupe.</div><blockquote>Antes</blockquote>",
	} {
		typed, _ := letter.Fold(read(t, "From: a@b.example\n"+message).Text)
		assert.Equal(t, "Pago até sexta, não se preocupe.", typed)
	}
}

func TestQuotedTextIsFoldedAway(t *testing.T) {
	for body, want := range map[string]string{
		"Yes.\n\nOn Mon, 4 Jan 2027 at 10:00, Clerk <c@example.com>\nwrote:\n\n> OLD\n":                     "Yes.",
		"Sim.\n\nEm seg., 4 de jan. de 2027 às 10:00, Clerk escreveu:\nOLD":                                 "Sim.",
		"Yes.\n\n________________________________\nFrom: Clerk <c@example.com>\nSent: Monday\nTo: A\n\nOLD": "Yes.",
		"Sim.\n\nDe: Clerk\nEnviada em: segunda-feira\n\nOLD":                                               "Sim.",
		"Em 20/10 eu pago.\nEm 04/01/2027 10:00, Clerk escreveu:\n> OLD":                                    "Em 20/10 eu pago.",
		"Yes.\n\nOn Mon, 4 Jan 2027 at 10:00, Clerk <\nc@example.com> wrote:\n\n> OLD":                      "Yes.",
		"Yes.\n-----Original Message-----\nOLD":                                                             "Yes.",
		"On 4/1/27 Clerk wrote:\n> OLD\nFirst answer\n> OLD\nSecond answer":                                 "First answer\nSecond answer",
		"On the 5th we pay.\nFrom: our bank\n\n> OLD":                                                       "On the 5th we pay.\nFrom: our bank",
	} {
		typed, quoted := letter.Fold(body)
		assert.Equal(t, want, typed)
		assert.Contains(t, quoted, "OLD")
	}
}

func TestAnAnswerInsideQuotedTextIsNoRepeat(t *testing.T) {
	for quoted, repeats := range map[string]bool{
		"On 4/1/27 Clerk wrote:\n> Olá, a fatura\n> está vencida.":                              true,
		"_____\nDe: Clerk\nEnviada em: segunda\nAssunto: Fatura\n\nOlá, a fatura está vencida.": true,
		"De: Clerk\nEnviada em: segunda\n\nOlá, a fatura está vencida. NÃO DEVO NADA":           false,
		"De: Ana\nData: 04/01/2027\nValor: 100":                                                 false,
	} {
		assert.Equal(t, repeats, letter.Repeats(quoted, []string{"Olá, a fatura está vencida."}), quoted)
	}
}
