package index

import "strings"

const digits = "0123456789"

// continues reports whether a word is written as one with the word before: Wi-Fi, 1,500 and 0001/95 are, and 12.50 is not.
func (t token) continues(before token) bool {
	numbers := t.glue != 0 && strings.Trim(t.text+before.text, digits) == ""
	return t.glue == '-' || numbers && (t.glue == '/' || (t.glue == '.' || t.glue == ',') && len(t.text) == 3)
}

// joined gives each run of such words without its signs.
func joined(tokens []token) (runs []token) {
	for i := 0; i < len(tokens); i++ {
		run := tokens[i]
		for ; i+1 < len(tokens) && len(run.text) < maxWord && tokens[i+1].continues(tokens[i]); i++ {
			run.text += tokens[i+1].text
		}
		if run.end < tokens[i].end {
			run.end, run.kind = tokens[i].end, acronym // which is never a stop word
			runs = append(runs, run)
		}
	}
	return runs
}

// otherSpellings gives what else a text's words may be typed as: joined, or a code such as ISO27001 in its two parts.
func otherSpellings(tokens []token) []token {
	others := joined(tokens)
	for _, t := range tokens {
		if letters := strings.TrimRight(t.text, digits); len(letters) >= 2 && len(t.text)-len(letters) >= 3 && !strings.ContainsAny(letters, digits) {
			for _, part := range []string{letters, t.text[len(letters):]} {
				others = append(others, token{text: part, start: t.start, end: t.end, kind: acronym})
			}
		}
	}
	return others
}
