package fields

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// phrase is a label's words, without case, accents, figures and words that say nothing.
type phrase []string

var (
	signs   = strings.NewReplacer("º", " ", "°", " ", "ª", " ", "#", " number ", "ß", "ss")
	idle    = strings.Fields("a as da das de del do dos e em for in o of on os the this r s us usd brl eur gbp")
	meaning = func() map[string]string {
		same := map[string]string{}
		for word, others := range map[string]string{
			"number":  "n no nr nro num numero nummer",
			"invoice": "nota fiscal nf nfe nfs nfse nfc eletronica fatura factura rechnung document documento receipt recibo",
			"amount":  "valor value vl vlr v betrag importe",
			"date":    "data dt datum fecha dated",
		} {
			for _, other := range strings.Fields(others) {
				same[other] = word
			}
		}
		for _, word := range idle {
			same[word] = ""
		}
		return same
	}()
)

func isAlnum(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}

// squeeze leaves only letters and digits, so that texts compare however they were spaced and punctuated.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if isAlnum(r) {
			return r
		}
		return -1
	}, fold(text))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func phraseOf(text string) (words phrase) {
	for _, word := range strings.FieldsFunc(fold(signs.Replace(text)), func(r rune) bool { return !isAlnum(r) }) {
		if same, known := meaning[word]; known {
			word = same
		}
		if word != "" && !hasDigit(word) {
			words = append(words, word)
		}
	}
	return slices.Compact(words)
}

// phrases reads a list that is separated by commas.
func phrases(list string) (all []phrase) {
	for text := range strings.SplitSeq(list, ",") {
		all = append(all, phraseOf(text))
	}
	return all
}

// without takes a phrase out of a label, if it is there.
func (label phrase) without(p phrase) (rest phrase, found bool) {
	for i := 0; len(p) > 0 && i+len(p) <= len(label); i++ {
		if slices.Equal(label[i:i+len(p)], p) {
			return slices.Concat(label[:i], label[i+len(p):]), true
		}
	}
	return nil, false
}

// has reports whether one of the phrases is in the label.
func (label phrase) has(list []phrase) bool {
	return slices.ContainsFunc(list, func(p phrase) bool { _, found := label.without(p); return found })
}

// only reports whether all of the label's words are among some.
func (label phrase) only(words []string) bool {
	return !slices.ContainsFunc(label, func(word string) bool { return !slices.Contains(words, word) })
}

// is reports whether the label says one of the phrases, and nothing more but neutral words.
func (label phrase) is(list []phrase, neutral []string) bool {
	return slices.ContainsFunc(list, func(p phrase) bool { rest, found := label.without(p); return found && rest.only(neutral) })
}
