package promise_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"deskhand/app/formats/promise"
)

// The day is a Tuesday.
var reader = promise.Reader{Today: time.Date(2027, 10, 12, 0, 0, 0, 0, time.UTC), Business: func(day time.Time) bool { return day.Weekday()%6 != 0 }}

func days(r promise.Reader, text string) string {
	var found []string
	for _, p := range r.Find(text) {
		found = append(found, p.Day.Format("06-01-02"))
	}
	return strings.Join(found, " ")
}

func TestPromisesAreReadInBothLanguages(t *testing.T) {
	for text, want := range map[string]string{
		"I’ll send it by Friday.":                          "27-10-15",
		"It will be paid by 20/10":                         "27-10-20",
		"paid by 10/20":                                    "27-10-20",
		"Pago ATÉ 20/10, sem falta.":                       "27-10-20",
		"Pago ate\u0301 o dia 5.":                          "27-11-05",
		"Não se preocupe, envio até sexta-feira.":          "27-10-15",
		"Vou pagar na segunda":                             "27-10-18",
		"Pagaremos em 3 de janeiro":                        "28-01-03",
		"We will pay on Oct. 20, 2027.":                    "27-10-20",
		"You will have it by Friday, 22/10.":               "27-10-22",
		"by Friday the 22nd":                               "27-10-22",
		"I can't pay by Friday, but I will by 2027-11-02.": "27-11-02",
		"Half by tomorrow and the rest by\nmonth end.":     "27-10-13 27-10-31",
		"Mando em 5 dias úteis.":                           "27-10-19",
		"We'll ship within two weeks":                      "27-10-26",
		"Envio na quinta da semana que vem":                "27-10-21",
		"I will pay next Tuesday":                          "27-10-19",
		"Pago até 03/11":                                   "27-11-03",
		"by 11/03":                                         "27-11-03",
		"Please note that payment will be made by Friday.": "27-10-15",
		"nao se preocupe pago ate sexta":                   "27-10-15",
		"We will pay not later than 20/10.":                "27-10-20",
		"I paid on Friday and will send proof tomorrow.":   "27-10-13",
		"Paguei metade e na sexta pago o resto":            "27-10-15",

		"Atendimento de segunda até sexta":     "",
		"We will answer Monday to Friday":      "",
		"Já está pago desde sexta.":            "",
		"Já pagamos na sexta.":                 "",
		"Pagamos na sexta-feira passada.":      "",
		"I will resend last Friday's receipt.": "",

		"Can you send the invoice by Friday?":    "",
		"Please send the invoice by Friday.":     "",
		"Não consigo pagar até sexta.":           "",
		"I will be away until Monday.":           "",
		"Vou pedir a segunda via do boleto.":     "",
		"Obrigado. Até amanhã!":                  "",
		"It was paid by 20/09.":                  "",
		"Pago até 01/10":                         "",
		"I will pay 1/2 of it":                   "",
		"Pago até 31/02":                         "",
		"We met on Friday.":                      "",
		"I will check the 15th invoice you sent": "",
	} {
		assert.Equal(t, want, days(reader, text), text)
	}
	american := reader
	american.Order = promise.MonthFirst
	assert.Equal(t, "27-12-11", days(american, "by 12/11"))
}

func TestNoTextGivesADayThatIsPastOrOverAYearAway(t *testing.T) {
	words := strings.Fields("by até will dia the 31st 0 99/99 29/02 1/1/00 9999-01-01 in 999 days semanas of may , . é next sexta 30/12 end month")
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var text strings.Builder
		for range 8 {
			text.WriteString(words[random.IntN(len(words))] + " ")
		}
		for _, p := range reader.Find(text.String()) {
			assert.WithinRange(t, p.Day, reader.Today, reader.Today.AddDate(1, 0, 0), text.String())
		}
	}
}
