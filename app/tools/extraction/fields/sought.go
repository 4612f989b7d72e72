package fields

import (
	"regexp"
	"slices"
	"strings"
)

// fit is how well a label suits a field.
type fit int

const (
	unknown fit = iota
	rival       // it names something else
	loose       // it has the field's words among others
	exact
)

// sought is a field with the labels that are its own, and those that are not.
type sought struct {
	Field
	kind                 string
	own, loosely, rivals []phrase
	concept              *concept
	// party is whose name, address or identifier it is.
	party party
	// alone is set when the form has no other field of its kind.
	alone bool
	rule  *regexp.Regexp
}

func kindOf(f *Field) string {
	if f.Numeric() {
		return Money
	}
	return f.Type
}

func seek(list []Field, vocabulary []*concept) []*sought {
	all := make([]*sought, len(list))
	for i, f := range list {
		s := &sought{Field: f, kind: kindOf(&f), rule: ruleOf(&f)}
		for _, text := range append([]string{f.Label, f.Name}, f.PrintedAs...) {
			s.own = append(s.own, phraseOf(text))
		}
		s.recognise(vocabulary)
		all[i] = s
	}
	for _, s := range all {
		s.alone = true
		for _, other := range all {
			if other != s && other.kind == s.kind {
				s.alone, s.rivals = false, append(s.rivals, other.own...)
			}
		}
		for _, c := range vocabulary {
			if c != s.concept && c.kind == s.kind {
				s.rivals = slices.Concat(s.rivals, c.labels, c.loosely)
			}
		}
	}
	return all
}

func (s *sought) recognise(vocabulary []*concept) {
	for _, name := range s.own[:2] {
		for _, p := range []party{third, seller, buyer} {
			identifies := s.Type == CPF || s.Type == CNPJ || s.Type == Email
			if s.party == nobody && (identifies && name.is(parties[p], heading) || s.Type == Text && name.is(parties[p], naming)) {
				s.party = p
			}
		}
		for _, c := range vocabulary {
			if s.concept == nil && s.party == nobody && c.kind == s.kind && !c.miscellany && name.is(c.labels, neutral) {
				s.concept, s.own, s.loosely = c, append(s.own, c.labels...), c.loosely
			}
		}
		// A field that is named date, and labelled as the delivery's, is not the date of issue.
		if s.concept == nil && name.has(qualifiers(vocabulary, s.kind)) {
			return
		}
	}
}

func qualifiers(vocabulary []*concept, kind string) (all []phrase) {
	for _, c := range vocabulary {
		if c.miscellany && c.kind == kind {
			all = append(all, c.labels...)
		}
	}
	return all
}

func ruleOf(f *Field) *regexp.Regexp {
	rule, _ := regexp.Compile(`^(?:` + f.Rule + `)$`) // checked when it was saved
	if f.Rule == "" {
		return nil
	}
	return rule
}

func (s *sought) isNumber() bool { return s.concept == documentNumber }

func (s *sought) fitOf(label phrase) fit {
	if label.is(s.own, neutral) {
		return exact
	}
	for _, p := range slices.Concat(s.loosely, s.own) {
		if rest, found := label.without(p); found && !slices.DeleteFunc(rest, isNeutral).has(s.rivals) {
			return loose
		}
	}
	if slices.DeleteFunc(slices.Clone(label), isNeutral).has(s.rivals) || label.is(s.rivals, neutral) {
		return rival
	}
	return unknown
}

func isNeutral(word string) bool { return slices.Contains(neutral, word) }

// candidate is something in a document that a field could be.
type candidate struct {
	span
	// values has its readings.
	values []string
	label  string
	fit    fit
	// spare marks another cut of a text that is listed already.
	spare bool
}

// quote is the candidate with its label.
func (c *candidate) quote() string {
	return oneLine(strings.ToValidUTF8(c.label[max(len(c.label)-80, 0):], "") + " " + c.text())
}

func (c *candidate) found(value string) Found {
	return Found{Value: value, Snippet: c.quote(), Place: c.place()}
}

// weigh labels a candidate by the first of its labels that means anything.
func (d *document) weigh(s *sought, c candidate) candidate {
	labels := d.labelsOf(c.span)
	for _, l := range labels {
		if c.fit = s.fitOf(l.words); c.fit != unknown {
			c.label = l.text
			break
		}
	}
	if c.label == "" && len(labels) > 0 {
		c.label = labels[0].text
	}
	// All sorts of things have a number, and a row's figures have their meaning from the table's heading.
	if c.fit == loose && (s.isNumber() || s.kind == Money && c.line.isRow()) {
		c.fit = unknown
	}
	if s.party != nobody {
		c.fit = d.partyFit(s, &c, labels)
	}
	return c
}
