package fields

import (
	"slices"
	"strings"
)

// claim is what a model says of one field.
type claim struct {
	Snippet    written `json:"snippet"`
	Value      written `json:"value"`
	Confidence float64 `json:"confidence"`
}

const mostOthers = 6

// matches reports whether a value that a model wrote is one of a candidate's readings.
func (s *sought) matches(c *candidate, value string) bool {
	// A small model repeats the label in the value.
	if s.Type != Text && oneLine(c.text()) == oneLine(value) || c.label != "" && strings.EqualFold(c.quote(), oneLine(value)) {
		return true
	}
	for _, reading := range read(s.Type, value) {
		if reading != "" && slices.ContainsFunc(c.values, func(own string) bool { return keyOf(&s.Field, own) == keyOf(&s.Field, reading) }) {
			return true
		}
	}
	return false
}

// quotes reports whether a snippet is of the place where a candidate stands: of its label and itself, or of the lines around it.
func (d *document) quotes(c *candidate, snippet string) bool {
	var around strings.Builder
	for _, l := range d.lines[max(c.line.index-2, 0):min(c.line.index+4, len(d.lines))] {
		around.WriteString(squeeze(l.text))
	}
	own := squeeze(c.text())
	return strings.Contains(squeeze(c.label)+own+squeeze(c.values[0]), snippet) || strings.Contains(around.String(), snippet) && strings.Contains(snippet, own) ||
		snippet == squeeze(c.label)+squeeze(c.values[0])
}

// judge holds a claim to the document.
func (d *document) judge(s *sought, said claim) *Value {
	v := &Value{Found: Found{Snippet: oneLine(string(said.Snippet))}, Confidence: min(max(said.Confidence, 0), 1)}
	all, value, snippet := d.candidatesOf(s), strings.TrimSpace(string(said.Value)), squeeze(v.Snippet)
	best, labelled := bestOf(s, all)
	var chosen *candidate
	quoted, places := false, map[span]bool{}
	for i := 0; i < len(all) && value != ""; i++ {
		if c := &all[i]; s.matches(c, value) {
			quoted, places[c.span] = quoted || snippet != "" && d.quotes(c, snippet), true
			if chosen == nil || c.fit > chosen.fit {
				chosen = c
			}
		}
	}
	switch {
	case chosen == nil && (value == "" || snippet == "" && isBlank(value)):
		v.Snippet = ""
		v.doubt(len(labelled) > 0 || d.hasLabel(s), Overlooked)
		v.doubt(s.Required, Missing)
	case !quoted:
		v.doubt(snippet == "" || !strings.Contains(d.squeezed, snippet) && !slices.ContainsFunc(all, func(c candidate) bool { return squeeze(c.quote()) == snippet }), NoSnippet)
		v.doubt(true, Unsupported)
		if readings := d.habits[s.kind].settle(read(s.Type, value)); len(readings) == 1 && (s.Type != Enum || slices.Contains(s.Options, value)) {
			v.Value = readings[0]
		}
	}
	if chosen != nil {
		v.doubt(chosen.fit == rival || chosen.fit < best, Mislabelled)
		v.doubt(chosen.fit == unknown && !s.needsNoLabel(all) || s.isQualified(chosen), Unlabelled)
		v.doubt(s.runsOn(chosen), Unsupported)
		d.take(s, v, chosen, len(places) > 1)
		if len(labelled) > 1 && (v.Doubt == "" || v.Doubt == Blurred) {
			v.Doubt = Several
		}
	}
	for _, c := range labelled {
		for _, other := range c.values {
			listed := func(f Found) bool { return keyOf(&s.Field, f.Value) == keyOf(&s.Field, other) }
			if v.Doubtful() && len(v.Others) < mostOthers && !listed(v.Found) && !slices.ContainsFunc(v.Others, listed) {
				v.Others = append(v.Others, c.found(other))
			}
		}
	}
	return v
}

func isBlank(value string) bool {
	return slices.Contains([]string{"", "na", "none", "null", "unknown", "notfound", "notprovided", "0", "000"}, squeeze(value))
}

// take makes a candidate the value, and checks what can be checked of it alone.
// A sum of other values can vouch for what is only blurred, so that is the last doubt.
func (d *document) take(s *sought, v *Value, c *candidate, repeated bool) {
	if v.Found = c.found(c.values[0]); len(c.values) > 1 {
		v.Value, v.Others, v.Doubt = "", []Found{c.found(c.values[0]), c.found(c.values[1])}, Ambiguous
	}
	v.doubt(!isValid(s.Type, v.Value), Invalid)
	v.doubt(s.rule != nil && !s.rule.MatchString(v.Value) && !s.rule.MatchString(c.text()), BreaksRule)
	v.doubt(v.Confidence < d.form.MinConfidence, Unsure)
	if s.Type != CPF && s.Type != CNPJ && !repeated {
		words := strings.Fields(c.line.text[strings.LastIndexByte(c.line.text[:c.start], ' ')+1 : c.end+strings.IndexByte(c.line.text[c.end:]+" ", ' ')])
		v.doubt(slices.ContainsFunc(words, func(word string) bool { return slices.Contains(d.Blurred, word) && (s.Type == Text || hasDigit(word)) }), Blurred)
	}
}

// bestOf gives the best that any candidate suits a field, and one candidate for each value that suits it so well.
func bestOf(s *sought, all []candidate) (best fit, labelled []*candidate) {
	seen := map[string]bool{}
	for i := range all {
		c := &all[i]
		if c.spare || c.fit < max(best, loose) {
			continue
		}
		if c.fit > best {
			best, labelled, seen = c.fit, nil, map[string]bool{}
		}
		if key := keyOf(&s.Field, c.values[0]); !seen[key] {
			seen[key], labelled = true, append(labelled, c)
		}
	}
	return best, labelled
}

// needsNoLabel reports whether a value can only be this field, being the one of its type in both the document and the form.
func (s *sought) needsNoLabel(all []candidate) bool {
	return (s.Type == Enum && slices.ContainsFunc(all, standsOut) || s.alone && s.Required && s.party == nobody && !slices.Contains([]string{Text, Bool, Enum}, s.Type)) &&
		!slices.ContainsFunc(all, func(c candidate) bool { return !slices.Equal(c.values, all[0].values) })
}

// hasLabel finds a field's label before something that could not be read as a value of its type.
func (d *document) hasLabel(s *sought) bool {
	return s.party == nobody && slices.ContainsFunc(d.lines, func(l *line) bool {
		return !l.heads && hasDigit(l.text) && slices.ContainsFunc(l.cells, func(c *cell) bool {
			before, _, _ := strings.Cut(c.text(), ":")
			return len(c.words) > 0 && len(before) < 60 && !c.valued && phraseOf(before).is(s.own, neutral) && hasDigit(l.text[c.start+len(before):min(c.end+60, len(l.text))])
		})
	})
}
