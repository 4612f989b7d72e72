package fields

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"deskhand/app/formats/identifier"
	"deskhand/app/formats/table"
)

// token is a date, an identifier, an address or a number, as it is printed. A number's kind is Money.
type token struct {
	span
	kind     string
	readings table.Readings
	percent  bool
}

const (
	currency = `(?:R\$|US\$|[$€£]|(?:USD|BRL|EUR|GBP) )`
	minus    = `[-−–]?`
)

// patterns are tried in this order, and what one takes is not another's.
var patterns = []struct {
	kind    string
	pattern *regexp.Regexp
}{
	{Email, regexp.MustCompile(`[\pL\d._%+'-]+@[\pL\d-]+(?:\.[\pL\d-]+)+`)},
	{CNPJ, regexp.MustCompile(`[\dA-Z]{2}\.[\dA-Z]{3}\.[\dA-Z]{3}/[\dA-Z]{4}-\d\d|[\dA-Z]{8}/?[\dA-Z]{4}-?\d\d`)},
	{CPF, regexp.MustCompile(`\d{3}\.\d{3}\.\d{3}-\d\d|\d{9}-?\d\d`)},
	{Date, regexp.MustCompile(`\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)`)},
	{Date, regexp.MustCompile(`(?i)\b\d\d?(?:st|nd|rd|th|º)?(?:(?: de |[-/ ]|\. )\pL{3,9}\.?(?: de |[-/ ]|, )\d{4}|[-/]\pL{3}[-/]\d\d)`)},
	{Date, regexp.MustCompile(`\pL{3,9}\.? \d\d?(?:st|nd|rd|th)? ?,? \d{4}`)},
	{Money, regexp.MustCompile(`\(?` + minus + `(?:` + currency + ` ?)?` + minus + `(?:\d{1,3}(?:[ ']\d{3})+[.,]\d+|\d(?:[\d.,]*\d)?)(?:\)|-$| ?[CD]R?$)?`)},
}

// scan finds a cell's tokens, in their order.
func scan(at span) (found []token) {
	text := at.text()
	if !hasDigit(text) && !strings.Contains(text, "@") {
		return nil
	}
	taken := make([]bool, len(text))
	for _, p := range patterns {
		if p.kind == Email && !strings.Contains(text, "@") || p.kind != Money && len(text) < 6 {
			continue
		}
		for _, match := range p.pattern.FindAllStringIndex(text, -1) {
			start, end := match[0], match[1]
			if opens, closes := text[start] == '(', text[end-1] == ')'; opens && !closes {
				start++
			} else if closes && !opens {
				end--
			}
			t := token{span: span{at.line, at.start + start, at.start + end}, kind: p.kind, readings: read(p.kind, text[start:end])}
			unpunctuated := (p.kind == CPF || p.kind == CNPJ) && !strings.Contains(t.text(), ".") && !isValid(p.kind, t.readings[0])
			if slices.Contains(taken[start:end], true) || t.readings == (table.Readings{}) || unpunctuated || !standsAlone(text, start, end, p.kind) {
				continue
			}
			t.percent = strings.HasPrefix(strings.TrimLeft(text[end:], " "), "%")
			found = append(found, t)
			for i := start; i < end; i++ {
				taken[i] = true
			}
		}
	}
	slices.SortFunc(found, func(a, b token) int { return a.start - b.start })
	return found
}

// standsAlone reports whether a match is not just a piece of a word or a code.
func standsAlone(text string, start, end int, kind string) bool {
	before, size := utf8.DecodeLastRuneInString(text[:start])
	earlier, _ := utf8.DecodeLastRuneInString(text[:start-size])
	after, size := utf8.DecodeRuneInString(text[end:])
	later, _ := utf8.DecodeRuneInString(text[end+size:])
	joiners := "/._"
	if kind == Money {
		joiners += "-:"
	}
	return !isAlnum(before) && (!isAlnum(after) || kind == Date && after == 'T') &&
		(!strings.ContainsRune(joiners, before) || !isAlnum(earlier) || before == ':' && !hasDigit(string(earlier))) &&
		(!strings.ContainsRune(joiners, after) || !hasDigit(string(later)))
}

// read gives the readings of a value of some kind, as a document or a model writes it.
func read(kind, written string) table.Readings {
	written = oneLine(written)
	switch kind {
	case Money, Number:
		return table.ReadNumber(strings.TrimSuffix(written, "%"))
	case Date:
		return table.ReadDate(strings.ReplaceAll(strings.ToLower(written), " ,", ","))
	case CPF, CNPJ:
		written = punctuate(kind, strings.ToUpper(squeeze(written)))
	case Email:
		written = strings.ToLower(written)
	case Bool:
		written = truths[fold(written)]
	}
	return table.Readings{written, written}
}

func punctuate(kind, code string) string {
	switch {
	case kind == CPF && len(code) == 11:
		return code[:3] + "." + code[3:6] + "." + code[6:9] + "-" + code[9:]
	case kind == CNPJ && len(code) == 14:
		return code[:2] + "." + code[2:5] + "." + code[5:8] + "/" + code[8:12] + "-" + code[12:]
	}
	return code
}

// isValid reports whether a CPF's or a CNPJ's check digits are right. Any other value has none to get wrong.
func isValid(kind, value string) bool {
	return kind != CPF && kind != CNPJ || identifier.Named(kind).Accepts(strings.ToUpper(squeeze(value)))
}

// keyOf is the same for two spellings of one value.
func keyOf(f *Field, value string) string {
	switch {
	case f.Numeric() && strings.Contains(value, "."):
		return strings.TrimSuffix(strings.TrimRight(value, "0"), ".")
	case f.Numeric() || f.Type == Email || f.Type == Enum:
		return fold(value)
	}
	key := squeeze(value)
	if bare := strings.TrimLeft(key, "0"); bare != "" {
		return bare
	}
	return key
}

// habit is how a document writes dates, or numbers: which of the two readings its unambiguous ones have.
type habit [2]bool

var telling = regexp.MustCompile(`[.,]\d\d\D*$`)

// habitOf adds what the form states to what the document shows. Where those disagree, nothing is settled.
func (s *sheet) habitOf(kind string, stated habit) habit {
	for _, l := range s.lines {
		for _, t := range l.tokens {
			if t.kind == kind && (t.readings[0] == "") != (t.readings[1] == "") && (kind == Date || telling.MatchString(t.text())) {
				stated[0], stated[1] = stated[0] || t.readings[0] != "", stated[1] || t.readings[1] != ""
			}
		}
	}
	return stated
}

// settle gives the readings that remain: one, or two for a value that is ambiguous.
func (h habit) settle(r table.Readings) []string {
	switch {
	case r[1] == "" || r[0] == r[1] || r[0] != "" && h == habit{true, false}:
		return []string{r[0]}
	case r[0] == "" || h == habit{false, true}:
		return []string{r[1]}
	}
	return []string{r[0], r[1]}
}
