//go:build ollama

package eval

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "deskhand/appliance/harness"
)

// An answer is right when it has the fact, and cites at least one passage, and only passages that hold the fact.
func TestEvalPolicyQuestions(t *testing.T) {
	owner, verify := start(t)
	owner.Must("PUT", "/api/models/default", Object{"embedding_model": os.Getenv("DESKHAND_EMBEDDING_MODEL")})
	owner.Must("PUT", "/api/knowledge/sources", Object{"name": "policies"})
	for title, text := range map[string]string{
		"Travel policy":    "## Meals\n\nMeals on a business trip are reimbursed up to 85 euros a day.\n\n## Hotels\n\nA hotel on a business trip may cost up to 140 euros a night.",
		"Purchasing rules": "## Quotes\n\nA purchase above 7500 euros needs three written quotes.\n\n## Gifts\n\nStaff may accept gifts from suppliers worth up to 35 euros.",
		"Leave policy":     "## Parental leave\n\nParental leave lasts 22 weeks at full pay.\n\n## Sick leave\n\nA doctor's note is needed from the fourth day of sick leave.",
		"Política de RH":   "## Rescisão\n\nAs verbas da rescisão são pagas em até 10 dias.\n\n## Auxílio-creche\n\nO auxílio-creche é de 640 reais por mês.",
	} {
		owner.Must("POST", "/api/knowledge/sources/policies/documents", Object{"title": title, "text": text})
	}
	Until(t, func() bool {
		return owner.Get("/api/knowledge/sources/policies").Get("[pending,unembedded]").Raw == "[0,0]"
	}, func() string { return "not indexed" })
	cases := []struct{ question, fact string }{
		{"How much may a hotel cost per night under our travel policy?", "140"},
		{"How long is parental leave at our company?", "22"},
		{"What is the most that a gift from a supplier may be worth?", "35"},
		{"Qual é o valor do auxílio-creche na nossa empresa?", "640"},
	}
	right := 0
	for _, c := range cases {
		started := time.Now()
		task := owner.Assign("clerk", Object{"body": c.question, "chat": true, "limits": Object{"minutes": 8, "actions": 4}})
		view, passages := settle(owner, task), map[string]string{}
		for _, shown := range owner.Get(task + "/events").Get("items.#.citations|@flatten").Array() {
			passages[shown.Get("number").String()] = shown.Get("text").Str
		}
		answer := view.Get("result").Str
		cited := regexp.MustCompile(`\[(\d+)\]`).FindAllStringSubmatch(answer, -1)
		good := strings.Contains(answer, c.fact) && len(cited) > 0
		for _, number := range cited {
			good = good && strings.Contains(passages[number[1]], c.fact)
		}
		if good {
			right++
		}
		t.Logf("right=%t %s in %.0f s, calls %v: %s", good, view.Get("status"), time.Since(started).Seconds(),
			owner.Events(task, "result", "tool"), fmt.Sprint(answer, view.Get("error").Str))
	}
	t.Logf("%s: %d of %d right", os.Getenv("DESKHAND_MODEL"), right, len(cases))
	assert.Positive(t, right)
	verify()
}
