package index

import (
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/portuguese"
)

// language works on words that have lost their accents, so that typing them or not cannot matter.
type language struct {
	// name is also the field of its passages.
	name string
	stop map[string]bool
	stem func(word string) string
}

// languages starts with the one that is assumed when nothing tells.
var languages = [...]*language{
	{name: "en", stem: func(word string) string { return snowball(english.Stem, word) }, stop: setOf(`
		a about am an and any are as at be been being but by can could did do does for from had has have he her him his how i if in into
		is it its me my no not of on or our s she should so such t than that the their them then there these they this those to us was we
		were what when where which who whom whose why will with would you your`)},
	{name: "pt", stem: stemPortuguese, stop: setOf(`
		a ao aos as com como da das de dela dele do dos e ela elas ele eles em era essa esse esta estao este eu foi foram ha isso isto lhe
		mas me meu minha na nao nas no nos nossa nosso num numa o onde os ou para pela pelas pelo pelos por pra quais qual quando quantas
		quanto quantos que quem sao se ser seu seus sua suas tem um uma umas uns voce`)},
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func (l *language) skips(t token) bool { return t.kind == plainWord && l.stop[t.text] }

// portugueseEndings tell a text that has no stop words, such as a table or a title.
var portugueseEndings = []string{"cao", "coes", "sao", "soes", "dade", "dades", "mento", "mentos", "encia", "ario", "arios", "ados", "idos"}

// clearLead is how many more signs one language needs to leave no doubt.
const clearLead = 3

// languageOf goes by the stop words and the endings. The parts of e-mail and acme.com are no words of either.
func languageOf(texts ...[]token) (_ *language, sure bool) {
	lead := 0
	for _, tokens := range texts {
		for i, t := range tokens {
			if t.kind != plainWord || t.glue != 0 || i+1 < len(tokens) && tokens[i+1].glue != 0 {
				continue
			}
			if languages[0].stop[t.text] {
				lead--
			}
			if languages[1].stop[t.text] {
				lead++
				continue
			}
			for _, ending := range portugueseEndings {
				if strings.HasSuffix(t.text, ending) {
					lead++
					break
				}
			}
		}
	}
	if lead > 0 {
		return languages[1], lead >= clearLead
	}
	return languages[0], -lead >= clearLead
}

func snowball(stem func(*snowballstem.Env) bool, word string) string {
	env := snowballstem.NewEnv(word)
	stem(env)
	return env.Current()
}

// respellings give Snowball the accented endings that it knows, and the singular of plurals that it does not. The first that fits is used.
var respellings = [][2]string{
	{"acoes", "ação"}, {"acao", "ação"}, {"ucoes", "ução"}, {"ucao", "ução"}, {"oes", "ao"}, {"aes", "ao"},
	{"encias", "ência"}, {"encia", "ência"}, {"ancias", "ância"}, {"ancia", "ância"},
	{"aveis", "ável"}, {"avel", "ável"}, {"iveis", "ível"}, {"ivel", "ível"},
	{"ais", "al"}, {"eis", "el"}, {"ns", "m"}, {"arao", "arão"}, {"erao", "erão"}, {"irao", "irão"},
}

func stemPortuguese(word string) string {
	for _, r := range respellings {
		if root, ok := strings.CutSuffix(word, r[0]); ok && len(root) > 1 {
			word = root + r[1]
			break
		}
	}
	word = snowball(portuguese.Stem, word)
	if tokens := tokenize(word); len(tokens) == 1 {
		return tokens[0].text
	}
	return word
}

// stems remembers the stems of one batch, where most words come many times.
type stems map[stemKey]string

type stemKey struct {
	language *language
	word     string
}

func (s stems) of(l *language, word string) string {
	stem, ok := s[stemKey{l, word}]
	if !ok {
		stem = l.stem(word)
		s[stemKey{l, word}] = stem
	}
	return stem
}
