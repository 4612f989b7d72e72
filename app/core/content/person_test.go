package content

import (
	"encoding/json"
	"html"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/unicode/norm"
)

func TestAPersonIsFoundInEverySpellingAndNobodyElseIs(t *testing.T) {
	for query, texts := range map[string]struct{ mention, other []string }{
		"Élia D'Ávila": {
			[]string{"ELIA DAVILA", "elia.d_avila@x.com", `\u00c9lia D\u0027\u00c1vila`, `a\\nelia\\ndavila`, "&Eacute;lia&nbsp;D&#39;&Aacute;vila",
				"?q=%C3%89lia+D%27%C3%81vila", "\xc9LIA;D'\xc1VILA", "e\x00l\x00i\x00a\x00 \x00d\x00a\x00v\x00i\x00l\x00a\x00", "| Élia   | D’Ávi\u00adla |"},
			[]string{"Amélia D'Ávila", `Am\u00e9lia Davila`, "Élia D'Ávilas", "Élia Maria D'Ávila", ""},
		},
		"Nadia Nunes": {[]string{`C:\nadia\nunes`, `Nadia\nnunes`, `Nadia\nNunes`}, []string{`\nAdia Nunes`}},
		"王小明":         {[]string{"请联系王小明先生"}, []string{"王小红"}},
		"012.345.678-90": {
			[]string{"01234567890", "CPF01234567890", "1234567890,00", "012 345 678/90", "012.345.678–90", `x\n012.345.678-90`},
			[]string{"901234567890", "012.345.678-901", "012.345.678-91"},
		},
		"Ana@Example.com": {
			[]string{"<ANA@example.com>", "to ana@example.com.", "ana%40example.com", `x\nana@example.com`, `\u003cana@example.com\u003e`},
			[]string{"joana@example.com", "maria.ana@example.com", "ana@example.com.br", "a.na@example.com"},
		},
	} {
		person, err := NewPerson(query)
		require.NoError(t, err)
		for _, text := range texts.mention {
			assert.True(t, person.InAny(text), "%s in %q", query, text)
		}
		for _, text := range texts.other {
			assert.False(t, person.InAny(text), "%s in %q", query, text)
		}
	}
}

func TestAnyMixOfSpellingsAndEscapesIsFound(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	asJSON := func(text string) string { data, _ := json.Marshal(text); return string(data) }
	spellings := []func(string) string{strings.ToUpper, strings.ToLower, norm.NFD.String, norm.NFC.String}
	escapes := []func(string) string{asJSON, strconv.QuoteToASCII, html.EscapeString, url.QueryEscape, url.PathEscape}
	gaps := []string{" ", "\n", "\t", "-", ". ", "\u00a0", `","`}
	person, err := NewPerson("João Nuño Conceição")
	require.NoError(t, err)
	for range 2000 {
		text := strings.Join([]string{"see", "João", "Nuño", "Conceição", "today"}, gaps[random.IntN(len(gaps))])
		text = escapes[random.IntN(len(escapes))](spellings[random.IntN(len(spellings))](text))
		require.True(t, person.InAny(text), text)
		require.True(t, person.InAny(asJSON(text)), asJSON(text))
		person.In([]byte(text[:random.IntN(len(text))])) // which must not panic where it is cut
	}
}
