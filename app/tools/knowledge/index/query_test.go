package index_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"

	"deskhand/app/tools/knowledge/index"
)

func marked(q index.Query, text string) (words []string) {
	for _, r := range q.Highlight(text) {
		words = append(words, text[r.Start:r.End])
	}
	return words
}

func TestAWordIsFoundAndMarkedHoweverItIsWritten(t *testing.T) {
	for _, c := range []struct{ typed, before, written, after string }{
		{"rescisao", "A ", "rescisão", " do contrato"},
		{"RESCISÃO", "A ", "rescisao", " do contrato"},
		{"rescisão", "As ", "rescisões", " de contrato"},
		{"aprovar", "A ", "aprovação", " de despesas"},
		{"funcionarios", "O ", "Funcionário", " da empresa"},
		{"contratual", "Os prazos ", "contratuais", ""},
		{"viagem", "Reembolso de ", "viagens", ""},
		{"mês", "Prazo de três ", "meses", ""},
		{"ferias", "", "Férias", ""},
		{"reembolso", "", "Reembolsos", ""},
		{"feriados", "The policy of the firm is that a ", "feriado", " is paid"},
		{"invoices", "O envio de uma ", "invoice", " para o cliente"},
		{"terminating", "The ", "termination", " of it"},
		{"policies", "The ", "policy", "'s scope"},
		{"dies", "The ", "dying", " of it"},
		{"office", "The ", "oﬃce", ""},
		{"reimbursement", "A ", "reim\u00adbursement", ""},
		{"strasse", "", "Straße", " 5"},
		{"acme", "", "Acme", "™ pumps"},
		{"iso9001", "", "ＩＳＯ９００１", "认证"},
		{"employee", "Travelling ", "employees", ": send e-mail receipts."},
		{"supply", "acme.com, bolt.com, cog.com, dyn.com: ", "supplies", ""},
		{"laptop", "Supported OS versions, managed ", "laptops", ""},
		{"backup", "Disaster scenario: restoring ", "backups", ""},
		{"viagem", "", "Viagens", " internacionais"},
		{"email", "Send an ", "e-mail", "."},
		{"wi-fi", "The ", "WiFi", ""},
		{"1500", "Up to ", "1,500", ".00 euros"},
		{"27001", "", "ISO27001", ""},
		{"11222333000181", "CNPJ ", "11.222.333/0001-81", ""},
		{"IT", "Ask ", "IT", ""},
		{"it", "Ask ", "IT", ""},
		{"4471", "PO-", "4471", "/B"},
		{"合同审批", "本公司", "合同审批", "流程"},
		{"合同", "本公司", "合\n同", "流程"},
		{"税", "增值", "税", "发票"},
		{"データ", "顧客", "ﾃﾞｰﾀ", "の管理"},
		{"계약", "근로 ", "계약", "서를 작성"},
	} {
		var texts []string
		forms := []norm.Form{norm.NFC, norm.NFD}
		for _, form := range forms {
			texts = append(texts, form.String(c.before+c.written+c.after))
		}
		x := fill(t, open(t, t.TempDir()), append(texts, "Something else, outra coisa, 其他")...)
		for _, typed := range forms {
			q := index.Query{Words: typed.String(c.typed)}
			assert.Equal(t, []int64{1, 2}, find(t, x, q), "%s in %s", c.typed, texts[0])
			for i, form := range forms {
				assert.Equal(t, []string{form.String(c.written)}, marked(q, texts[i]), c.typed)
			}
		}
	}
}

func TestTheTrueChineseHitComesBeforeThoseThatShareCharacters(t *testing.T) {
	x := fill(t, open(t, t.TempDir()), "同事合作，批评审查。合合同，审。批", "审计同意批发合格", "合同", "采购部门的所有合同审批都必须经过法务部门和财务部门", "批审同合")
	assert.EqualValues(t, 4, find(t, x, index.Query{Words: "合同审批"})[0])
}

func TestAQueryIsOnlyWords(t *testing.T) {
	x := fill(t, open(t, t.TempDir()), "travel budget", "travel", "budget", "other")
	for _, words := range []string{
		`+travel -budget`, `travel:budget`, `"travel budget`, `"budget travel"`, `travel AND budget`, `travel NOT budget`, `(travel* OR budget~2)^`, `/travel/ \budget`, "travel\x00\xffbudget",
	} {
		assert.Equal(t, []int64{1, 2, 3}, find(t, x, index.Query{Words: words}), words)
	}
	for _, words := range []string{"", " ", `*`, `+:"`, "keys:*", "_id:1"} {
		assert.Empty(t, find(t, x, index.Query{Words: words, Prefix: true}), words)
	}
}

func TestAWordIsFoundAtEveryLetterTyped(t *testing.T) {
	texts := []string{"The termination of an internationalization contract", "A indenização dos funcionários", "Theory and formalities"}
	x := fill(t, open(t, t.TempDir()), texts...)
	for word, id := range map[string]int64{"termination": 1, "internationalization": 1, "indenização": 2, "funcionários": 2, "Theory": 3, "formalities": 3} {
		for typed := []rune(word); len(typed) >= 2; typed = typed[:len(typed)-1] {
			q := index.Query{Words: string(typed), Prefix: true}
			assert.Contains(t, find(t, x, q), id, q.Words)
			assert.Contains(t, marked(q, texts[id-1]), word, q.Words)
		}
	}
	assert.Empty(t, find(t, x, index.Query{Words: "ter"}))
	assert.Empty(t, find(t, x, index.Query{Words: "ter ", Prefix: true}), "a space ends the word")
}

func TestRankingAndTheJudgementOfAnAnswer(t *testing.T) {
	x := open(t, t.TempDir())
	require.NoError(t, x.Apply(index.Batch{Put: []index.Entry{
		{ID: 1, Title: "Expenses", Text: "Staff may claim taxis, but not parking."},
		{ID: 2, Title: "Parking", Text: "Staff may use the north lot."},
		{ID: 3, Title: "Leave", Heading: "Parents", Text: "Staff get twenty weeks of parental leave."},
	}}))
	assert.Equal(t, []int64{2, 1}, find(t, x, index.Query{Words: "parking"}), "a title counts for more")
	for question, answers := range map[string]bool{"How many weeks of parental leave do I get?": true, "Can staff bring dogs to the office?": false} {
		hits, err := x.Search(t.Context(), index.Query{Words: question, Limit: 1})
		require.NoError(t, err)
		assert.Equal(t, answers, hits[0].Answers, question)
	}
}

func TestHighlightsAreWholeCharactersInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	pieces := []string{"a", "B", "é", "\u0301", "\u00ad", " ", "\n", "合", "同", "ﾃ", "ﾞ", "ᄀ", "ᅨ", "㍿", "½", "ﬃ", "1", "😀", "\u200d", "㈱", "ß"}
	text := func(n int) string {
		var b strings.Builder
		for range n {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	for range 3000 {
		q, end := index.Query{Words: text(4), Prefix: random.IntN(2) == 0}, -1
		passage := text(10) + q.Words + text(10)
		for _, r := range q.Highlight(passage) {
			require.True(t, end < r.Start && r.Start < r.End && utf8.ValidString(passage[r.Start:r.End]), "%q in %q", q.Words, passage)
			end = r.End
		}
	}
}
