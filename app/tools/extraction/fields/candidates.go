package fields

import (
	"regexp"
	"slices"
	"strings"
)

var (
	codePattern = regexp.MustCompile(`(?:[\pL\d][\pL\d_./-]*)?\d(?:[\pL\d_./-]*[\pL\d])?`)
	gluedLabel  = regexp.MustCompile(`^(?i:n[º°]\.?|n[or]\.)`)
	// A label inside a cell is all that comes before the first colon, and the one word before each later one.
	colons   = regexp.MustCompile(`^[^:]{0,60}:(?: +|$)|(?: [-–·])? [\pL/.-]+:(?: +|$)`)
	segments = regexp.MustCompile(` [-–·] |,? (?:CNPJ|CPF)\b`)
)

// candidatesIn lists everything in a line that is of a field's type.
func (d *document) candidatesIn(s *sought, l *line) (all []candidate) {
	add := func(at span, spare bool, values ...string) {
		all = append(all, candidate{span: at, values: values, spare: spare})
	}
	switch s.Type {
	case Text:
		for _, c := range l.cells {
			for _, at := range codesIn(c) {
				if s.party == nobody {
					add(at, !s.isNumber(), at.text())
				}
			}
			if !s.isNumber() {
				all = append(all, d.textsIn(s, c)...)
			}
		}
	case Bool:
		for _, at := range wholeWords(l, truthPattern) {
			add(at, false, read(Bool, at.text())[0])
		}
	case Enum:
		for i, option := range s.Options {
			for _, at := range wholeWords(l, d.optionPatterns[s.Name][i]) {
				add(at, false, option)
			}
		}
		// Of "paid" and "not paid", the longer is what is printed.
		found := slices.Clone(all)
		all = slices.DeleteFunc(all, func(c candidate) bool {
			return slices.ContainsFunc(found, func(other candidate) bool { return other.overlaps(c.span) && len(other.text()) > len(c.text()) })
		})
		all = withoutUnticked(all)
	default:
		for _, t := range l.tokens {
			if t.kind != s.kind || t.percent && s.Type != Number {
				continue
			}
			values := d.habits[t.kind].settle(t.readings)
			if s.Type == Money && s.concept != discount && len(values) == 1 && values[0][0] != '-' && !isBlank(values[0]) && t.signedApart() {
				values = append(values, "-"+values[0])
			}
			add(t.span, false, values...)
		}
	}
	return all
}

func optionPattern(option string) *regexp.Regexp {
	pattern := regexp.QuoteMeta(option)
	if sign, known := currencySigns[option]; known {
		pattern += "|" + sign
	}
	return regexp.MustCompile(`(?i)` + pattern)
}

func wholeWords(l *line, pattern *regexp.Regexp) (found []span) {
	for _, match := range pattern.FindAllStringIndex(l.text, -1) {
		at := span{l, match[0], match[1]}
		if strings.ContainsAny(at.text(), "$€£") || standsAlone(l.text, at.start, at.end, Text) {
			found = append(found, at)
		}
	}
	return found
}

// codesIn finds words with a digit in them that are not plainly something else.
func codesIn(c *cell) (found []span) {
	for _, match := range codePattern.FindAllStringIndex(c.text(), -1) {
		at := span{c.line, c.start + match[0], c.start + match[1]}
		at.start += len(gluedLabel.FindString(at.text()))
		if !slices.ContainsFunc(c.line.tokens, func(t token) bool {
			return t.overlaps(at) && (t.kind == Date || t.kind == Email || t.percent || t.kind == Money && telling.MatchString(t.text()) || t.kind != Money && strings.Contains(t.text(), "."))
		}) {
			found = append(found, at)
		}
	}
	return found
}

// textsIn finds what a cell says apart from its labels.
func (d *document) textsIn(s *sought, c *cell) (all []candidate) {
	text, start := c.text(), 0
	for _, match := range append(colons.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		at := c.line.trimmed(c.start+start, c.start+match[0])
		start = match[1]
		words := phraseOf(at.text())
		if isLabel := !hasDigit(at.text()) && (words.only(heading) || words.is(s.own, neutral) || headingOf(at.text()) != nobody); isLabel || at.text()[0] == '(' {
			continue
		}
		whole := candidate{span: at, values: []string{oneLine(at.text())}}
		if cut := segments.FindStringIndex(at.text()); cut != nil && cut[0] > 0 && s.party != nobody {
			first := span{c.line, at.start, at.start + cut[0]}
			all, whole.spare = append(all, candidate{span: first, values: []string{oneLine(first.text())}}), true
		}
		all = append(all, whole)
		// It may go on in the lines below.
		for by, below := 1, c; by <= 3 && at.end == c.end && s.party == nobody; by++ {
			if below = below.over(d.near(c.line, by)); below == nil {
				break
			}
			whole.values, whole.spare = []string{whole.values[0] + " " + oneLine(below.text())}, true
			all = append(all, whole)
		}
	}
	return all
}

// partyFit weighs a name or an identifier by the section that it stands in, since the seller's and the buyer's have the same label.
func (d *document) partyFit(s *sought, c *candidate, labels []label) fit {
	p, headed := d.partyAt(c.span)
	named := false
	for _, l := range labels {
		// A heading names what is below it, and what is beside it only after a colon.
		beside := c.cell().index > 0 && c.line.cells[c.cell().index-1].text() == l.text && !strings.HasSuffix(l.text, ":")
		if own := headingOf(l.text); own != nobody && (s.Type != Text || !beside) && !named {
			p, named = own, true
		}
		named = named || l.words.only(naming)
	}
	company := legalForm.MatchString(c.text())
	switch {
	case slices.ContainsFunc(labels, func(l label) bool {
		return slices.ContainsFunc(s.PrintedAs, func(as string) bool { return l.words.is([]phrase{phraseOf(as)}, nil) })
	}):
		return exact
	case p == s.party && (s.Type != Text || named && !c.cell().valued || named && company):
		return exact
	case p == s.party && company:
		return loose
	case p != nobody && p != s.party:
		return rival
	case headed || s.party != seller:
		return unknown
	// What stands above every heading is the letterhead.
	case d.namesBuyer && (s.Type != Text || company && c.line.index < 8), s.Type == Text && c.line.index < 2 && d.hasDomain(c.text()):
		return loose
	}
	return unknown
}

var domains = regexp.MustCompile(`(?:@|www\.|//(?:www\.)?)([\pL\d-]+)\.`)

// hasDomain reports whether a company's name is that of a web or mail address in the document.
func (d *document) hasDomain(name string) bool {
	name = squeeze(legalForm.ReplaceAllString(name, ""))
	return slices.ContainsFunc(d.lines, func(l *line) bool {
		return slices.ContainsFunc(domains.FindAllStringSubmatch(l.text, -1), func(match []string) bool { return squeeze(match[1]) == name })
	})
}
