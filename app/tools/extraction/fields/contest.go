package fields

import (
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// A label that fits is not yet proof. This file holds what else on the page can speak against a value.

// contest raises the candidates that have as good a claim as the best labelled ones, so that a person or a check chooses.
func contest(s *sought, all []candidate) {
	best, labelled := bestOf(s, all)
	if s.party != nobody {
		// "From" can be a city and "Vendedor" a salesperson, while the letterhead has the company.
		if !slices.ContainsFunc(labelled, func(c *candidate) bool { return legalForm.MatchString(c.text()) }) {
			for i := range all {
				if all[i].fit == loose {
					all[i].fit = best
				}
			}
		}
		return
	}
	for i := 0; s.Type != Text && best >= loose && i < len(all)-1; i++ {
		if all[i].fit != best {
			continue
		}
		// One label stands before a row of sums, or a list of due dates.
		if next := &all[i+1]; next.line == all[i].line && next.label == "" {
			next.fit = best
		}
		if s.concept == grandTotal {
			contestTotal(&all[i], all[i+1:])
		}
	}
}

// totalLines is how far below a total the figures may go on to another.
const totalLines = 6

// contestTotal raises what a total leads to: a greater one, or what comes of it with the charges and discounts below it.
func contestTotal(c *candidate, later []candidate) {
	amountOf := func(of *candidate) decimal.Decimal {
		amount, _ := decimal.NewFromString(of.values[0]) // it was read as a number
		return amount
	}
	total := amountOf(c)
	running := total
	for i := 0; i < len(later) && later[i].line.index <= c.line.index+totalLines; i++ {
		other := &later[i]
		amount, words := amountOf(other), phraseOf(other.label)
		switch {
		case other.line == c.line || other.line.isRow():
		case amount.Equal(running) && !amount.Equal(total),
			amount.GreaterThan(total) && (other.fit == loose || slices.Contains(words, "total") && telling.MatchString(other.text())):
			other.fit = c.fit
		case words.has(discount.labels):
			running = running.Sub(amount.Abs())
		case amount.IsPositive():
			running = running.Add(amount)
		}
	}
}

// isQualified reports whether a label has words that code does not know beside one that labels many things, as in "Total savings" and "Service date".
func (s *sought) isQualified(c *candidate) bool {
	return c.fit == loose && (s.concept == grandTotal || s.concept != nil && s.kind == Date) && !phraseOf(c.label).is(s.loosely, neutral)
}

var (
	moreDigits = regexp.MustCompile(`^ \d+(?:$|[ .,])`)
	scaleWord  = regexp.MustCompile(`(?i)^ (?:mil|[mb]ilh\pL+|thousand|[mb]illion|mio)\b`)
)

// runsOn reports whether a candidate is only the start of what its cell says, as in "1 234", "3 items" and "No. 12 High Street".
func (s *sought) runsOn(c *candidate) bool {
	rest := c.line.text[c.end:max(c.end, c.cell().end)]
	worded := len(phraseOf(rest)) > 0
	if s.isNumber() {
		return moreDigits.MatchString(rest) || worded && !hasDigit(rest) && slices.Equal(phraseOf(c.label), phrase{"number"})
	}
	bare := s.Type == Money && hasDigit(c.text()[:1])
	return s.Numeric() && (scaleWord.MatchString(rest) || !telling.MatchString(c.text()) && (moreDigits.MatchString(rest) || bare && worded))
}

var looseMinus = regexp.MustCompile(`^(?:` + currency + ` ?)?[-−–] $`)

// signedApart reports whether a dash or a "CR" that is set off from an amount may make it negative.
func (t token) signedApart() bool {
	c := t.cell()
	return looseMinus.MatchString(t.line.text[c.start:t.start]) || c.index+1 < len(t.line.cells) && t.line.cells[c.index+1].text() == "CR"
}

var (
	boxBefore = regexp.MustCompile(`(?:[\[(][ xX]?[\])]|[☒☑☐]) *$`)
	boxAfter  = regexp.MustCompile(`^ *(?:[\[(][ xX]?[\])]|[☒☑☐])`)
)

// withoutUnticked drops a line's options that have an empty box. The boxes stand on the side on which the first option has its own.
func withoutUnticked(options []candidate) []candidate {
	if len(options) == 0 {
		return nil
	}
	first := slices.MinFunc(options, func(a, b candidate) int { return a.start - b.start })
	leading := boxBefore.MatchString(first.line.text[:first.start])
	return slices.DeleteFunc(options, func(c candidate) bool {
		box := boxAfter.FindString(c.line.text[c.end:])
		if leading {
			box = boxBefore.FindString(c.line.text[:c.start])
		}
		return box != "" && !strings.ContainsAny(box, "xX☒☑")
	})
}

// titleLines are those at the top that can say what a document is.
const titleLines = 3

// standsOut reports whether an option is more than a word in a sentence or a label: a currency, a title or a stamp.
func standsOut(c candidate) bool {
	return currencySigns[c.values[0]] != "" || c.line.index < titleLines || phraseOf(c.line.text).only(phraseOf(c.text()))
}
