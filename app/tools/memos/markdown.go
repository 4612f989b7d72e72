package memos

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/formats/table"
)

var inPortuguese = map[string]string{
	"decision-memo": "memorando-de-decisao", "Recommendation": "Recomendação", "Confidence": "Confiança", "low": "baixa", "medium": "média", "high": "alta",
	"Criterion": "Critério", "Weight": "Peso", "Pro": "A favor", "Con": "Contra", "Risks": "Riscos", "Sources": "Fontes",
	"How did the decision go?": "Como foi a decisão?",
}

func say(language, english string) string {
	if words, known := inPortuguese[english]; known && language == "pt-BR" {
		return words
	}
	return english
}

// fileName is numbered if an older memo of the task has another question that gives the same name.
func (a *Analysis) fileName(language string, all []Memo) string {
	slug := func(question string) string { return config.Slug(question, "1") }
	name, alike := slug(a.Question), 0
	for i := 0; i < len(all) && key(all[i].Question) != key(a.Question); i++ {
		if slug(all[i].Question) == name {
			alike++
		}
	}
	if alike > 0 {
		name = fmt.Sprintf("%s_%d", name, alike+1)
	}
	return say(language, "decision-memo") + "-" + name + ".md"
}

// markdown is the memo as a file, and as the second model reads it.
func (a *Analysis) markdown(language string) string {
	in := func(english string) string { return say(language, english) }
	number := func(exact fmt.Stringer) string {
		if language == "pt-BR" {
			return strings.Replace(exact.String(), ".", ",", 1)
		}
		return exact.String()
	}
	list := func(prefix string, items []string) (lines string) {
		for _, item := range items {
			lines += "- " + prefix + tidy(item) + "\n"
		}
		return lines
	}
	head, totals := []string{in("Criterion"), in("Weight")}, []string{"Total", ""}
	for _, o := range a.Options {
		head, totals = append(head, o.Name), append(totals, number(o.Total))
	}
	rows := [][]string{head}
	for i, c := range a.Criteria {
		row := []string{c.Name, number(c.Share) + "%"}
		for _, o := range a.Options {
			row = append(row, number(o.Scores[i]))
		}
		rows = append(rows, row)
	}
	blocks := []string{
		"# " + tidy(a.Question), fmt.Sprintf("%s: %s. %s: %s.", in("Recommendation"), a.Recommendation, in("Confidence"), in(a.Confidence)),
		a.Rationale, a.WhyNotHighest, strings.TrimSpace(table.Markdown(append(rows, totals))),
	}
	section := func(title, lines string) {
		if lines != "" {
			blocks = append(blocks, "## "+title, strings.TrimSpace(lines))
		}
	}
	for _, o := range a.Options {
		section(o.Name, list(in("Pro")+": ", o.Pros)+list(in("Con")+": ", o.Cons))
	}
	section(in("Risks"), list("", a.Risks))
	section(in("Sources"), list("", a.Sources))
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n") + "\n"
}
