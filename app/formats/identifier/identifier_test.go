package identifier_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/formats/identifier"
)

// marked writes each sure match as «kind:text».
func marked(f *identifier.Finder, text string) string {
	var out strings.Builder
	copied := 0
	for _, m := range f.Find(text) {
		if !m.Unsure {
			fmt.Fprintf(&out, "%s«%s:%s»", text[copied:m.Start], m.Kind.Names()[0], text[m.Start:m.End])
			copied = m.End
		}
	}
	return out.String() + text[copied:]
}

var marks = regexp.MustCompile(`«[a-z]+:|»`)

func all() *identifier.Finder { return &identifier.Finder{Kinds: identifier.All} }

func TestIdentifiersAreFoundAsPeopleTypeThem(t *testing.T) {
	for _, want := range []string{
		"«cpf:529.982.247-25», «cpf:52998224725»; «cpf:529982247-25» «cpf:529 982 247 25».",
		"«cpf:529.982.247/25» or «cpf:529.982.247.25» or «cpf:529.982.247 - 25» or «cpf:529. 982. 247-25»",
		"«cpf:529.982.247–25» «cpf:529\u00a0982\u00a0247\u201125» «cpf:529.982\u200b.247-25» «cpf:５２９９８２２４７２５»",
		"broken «cpf:529.982.247-\n25» by a line", "CPF«cpf:52998224725»", "report_«cpf:52998224725».pdf", "«cpf:52998224725».0",
		"CPF: «cpf:5 2 9 9 8 2 2 4 7 2 5»", "cpf «cpf:1234567890»", "CPF do pedido: «cpf:52998224725»", "order «cpf:529.982.247-25»",
		"2027-01-04 «cpf:52998224725» 300", "«cpf:52998224725»/«cpf:11144477735»", "order,12,«cpf:52998224725»", "LIKE '%«cpf:52998224725»%'",
		"«cnpj:11.222.333/0001-81» «cnpj:11222333000181» «cnpj:11222333/0001-81» «cnpj:11 222 333 0001 81»",
		"«cnpj:12.ABC.345/01DE-35», «cnpj:12ABC34501DE35», «cnpj:12.abc.345/01de-35», cnpj «cnpj:12abc34501de35»",
		`{"id":"«cnpj:11.222.333\/0001-81»","to":"a\n«email:maria\u0040example.com»"}`,
		"/find?a=«cnpj:11.222.333%2F0001-81»&b=x%20«cpf:52998224725»&c=«email:jo%C3%A3o%40example.com»",
		"«card:4111 1111 1111 1111» 1227 123", "«card:5555-5555-5555-4444»", "«card:4111111111111111»", "«card:3782 822463 10005»",
		"12 «card:4111 1111 1111 1111»", "2027 «card:4111 1111 1111 1111»", "card «card:4222222222222»", "«card:6362970000457013»",
		"<«email:maria.silva+nf@example.com.br»>, '«email:MARIA@EXAMPLE.COM»'. _«email:o'brien@example.org»_ «email:joão@exemplo-2.example».",
		"“«email:maria@example.com»” «email:maria&#64;example.com» mailto:«email:52998224725@example.com»?x",
		"«phone:(11) 98765-4321» «phone:(11)3456-7890», «phone:11 98765 4321», «phone:11987654321», «phone:11 9 8765-4321», «phone:11-3456-7890»",
		"«phone:+55 11 98765-4321» 12 times, «phone:+5511987654321», «phone:5511987654321», «phone:+55 (11) 3456-7890», «phone:(011) 3456-7890»",
		"«phone:98765-4321», «phone:(415) 555-2671», «phone:415-555-2671», «phone:+1 415 555 2671», «phone:+44 20 7946 0958», «phone:+351912345678»",
		"Telefones: «phone:1134567890», «phone:3456-7890»", "phone: «phone:020 7946 0958»", `{"phoneNumber":"«phone:1134567890»"}`,
		"«icd:F32.1», «icd:J45.909» and «icd:S72.001A».", "CID-10: «icd:F32», «icd:f411»", "CID «icd:6A70.1»", "diagnóstico «icd:I10»",
		"nome;pedido;telefone;cid\n\"Lima; A.\";52998224725;«phone:1134567890»;«icd:F32»\nReis;1134567890;«phone:2134567890»;«icd:J450»",
		"Order\n1\nCustomer\n«cpf:52998224725»", "Good morning to you, here is a new order\nok, «cpf:52998224725»",
		"| order_id | cpf |\n|---|---|\n| 11144477735 | «cpf:1234567890» |",
	} {
		assert.Equal(t, want, marked(all(), marks.ReplaceAllString(want, "")))
	}
}

func TestOrderNumbersDatesAndAmountsAreLeftAlone(t *testing.T) {
	for _, text := range []string{
		"529.982.247-26 52998224726 111.111.111-11 00000000000 11.222.333/0001-82 12.ABC.345/01DE-36, 4111 1111 1111 1112",
		"Pedido nº 52998224725, order #11987654321, PO-4111111111111111, invoice 11222333000181", `{"order_id": "52998224725"}`,
		"order 12345678901, 4500012345, 1234567890, 2027-000123, 112-3456789-1234567, 12345678, 2027-0001, 1234567890123456",
		"2027-01-04 04/01/2027 4.1.2027 20270104 2027-01-04T12:30:45-03:00 1799035200 1799035200000, 11 2026-2027, 2021 2022 2023 2024",
		"R$ 529.982.247,25 1,234,567.89 529982247.25 R$ 52998224725 11.987.654.321 +1.234.567.890,12 0.4111111111111111 1198765.4321",
		"call on 2027-01-04; phone bill 1.234.567,89", "CEP 01310-100, 192.168.100.25:8090, 7891000315507, 550e8400-e29b-41d4-a716-446655440000",
		"3527 0111 2223 3300 0181 4111 1111 1111 1111 0000 0019", "a52998224725f", "0001234-56.2027.8.26.0100",
		"cell B12, A4, Q1, H264, v12.3, V12.3.1, version V12.3, 1A23", "@maria, a@b, left-pad@1.2.3, logo@2x.png, 10 @ 2.50",
	} {
		assert.Equal(t, text, marked(all(), text))
	}
}

func TestOnlyTheChosenKindsAreFound(t *testing.T) {
	f := &identifier.Finder{Kinds: identifier.Named("cpf", "icd")}
	assert.Equal(t, "«cpf:52998224725»@example.com (11) 98765-4321 «icd:F32.1»", marked(f, "52998224725@example.com (11) 98765-4321 F32.1"))
}

func TestATablesHeadingHoldsOnItsNextPage(t *testing.T) {
	f := all()
	f.Find("order,phone\n1,\n")
	assert.Equal(t, "1134567890,«phone:1134567891»", marked(f, "1134567890,1134567891"))
}

func TestEverySpellingHasOneKey(t *testing.T) {
	for _, text := range []string{
		"012.345.678-90, 01234567890, CPF 1234567890", "12.ABC.345/01DE-35, 12.abc.345/01de-35", "Maria@Example.com, maria%40example.com",
		"+55 11 98765-4321, (011) 98765-4321, 11987654321",
	} {
		found := all().Find(text)
		require.Len(t, found, strings.Count(text, ",")+1, text)
		for _, m := range found {
			assert.Equal(t, found[0].Key(), m.Key(), text)
		}
	}
}

func draw(r *rand.Rand, alphabet string, n int) string {
	code := make([]byte, n)
	for i := range code {
		code[i] = alphabet[r.IntN(len(alphabet))]
	}
	return string(code)
}

const digits = "0123456789"

// withCheckDigits follows the Receita Federal's tables of weights.
func withCheckDigits(code string, weights ...int) string {
	for range 2 {
		sum := 0
		for i, weight := range weights[len(weights)-len(code):] {
			sum += int(code[i]-'0') * weight
		}
		if sum%11 < 2 {
			code += "0"
		} else {
			code += fmt.Sprint(11 - sum%11)
		}
	}
	return code
}

func withLuhn(code string) string {
	sum := 0
	for i := range len(code) {
		digit := int(code[len(code)-1-i] - '0')
		sum += [2][10]int{{0, 2, 4, 6, 8, 1, 3, 5, 7, 9}, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}[i%2][digit]
	}
	return code + fmt.Sprint((10-sum%10)%10)
}

func spell(pattern, code string) string {
	for i := range len(code) {
		pattern = strings.Replace(pattern, "#", code[i:i+1], 1)
	}
	return pattern
}

func TestAnyValidIdentifierIsFoundWholeAndNoneWithAWrongDigit(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 1))
	cnpjWeights := []int{6, 5, 4, 3, 2, 9, 8, 7, 6, 5, 4, 3, 2}
	around := [][2]string{{"", ""}, {"of ", "."}, {"(", ")"}, {"x,", ",y"}, {"04/01/2027 ", " 15 units"}, {"\"", "\"\n"}, {"a\n", "\tb"}}
	escapes := []func(string) string{func(s string) string { return s }, url.PathEscape, func(s string) string { b, _ := json.Marshal(s); return string(b) }}
	for range 2000 {
		for _, c := range []struct {
			kind, code string
			patterns   []string
		}{
			{"cpf", withCheckDigits(draw(r, digits, 9), 11, 10, 9, 8, 7, 6, 5, 4, 3, 2), []string{"###.###.###-##", "###########", "#########-##"}},
			{"cnpj", withCheckDigits(draw(r, digits, 8)+"0001", cnpjWeights...), []string{"##.###.###/####-##", "##############"}},
			{"cnpj", withCheckDigits(draw(r, digits+"ABCDEFGHJKLMNPRSTVWXYZ", 12), cnpjWeights...), []string{"##.###.###/####-##", "##############"}},
			{"card", withLuhn(draw(r, "45", 1) + draw(r, digits, 14)), []string{"#### #### #### ####", "####-####-####-####", "################"}},
			{"phone", "219" + draw(r, digits, 8), []string{"(##) #####-####", "+55 ## #####-####"}},
		} {
			pattern, sides := c.patterns[r.IntN(len(c.patterns))], around[r.IntN(len(around))]
			spelt := spell(pattern, c.code)
			text := escapes[r.IntN(len(escapes))](sides[0] + spelt + sides[1])
			var sure []string
			for _, m := range all().Find(text) {
				if !m.Unsure {
					sure = append(sure, m.Kind.Names()[0]+" "+m.Text)
				}
			}
			require.Equal(t, []string{c.kind + " " + spelt}, sure, text)
			if last := len(c.code) - 1; c.kind != "phone" {
				wrong := spell(pattern, c.code[:last]+fmt.Sprint((int(c.code[last]-'0')+1+r.IntN(9))%10))
				require.Empty(t, (&identifier.Finder{Kinds: identifier.Named(c.kind)}).Find(wrong), wrong)
			}
		}
	}
}

func TestAnyDateAmountOrNamedOrderIsLeftAlone(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 2))
	patterns := []string{
		"pedido ###########", "Order no. ##############", "order_id: ################", "NF ##########", "R$ ###.###.###,##", "###,###,###.##",
		"#########.##", "############.##", "##.###.###.###", "2027-01-1# 1#:3#:0#", "1#/0#/202#", "2027010#1#3#0#", "0.###########", "########",
	}
	for range 20000 {
		text := spell(patterns[r.IntN(len(patterns))], draw(r, digits, 16)) + ", " + spell(patterns[r.IntN(len(patterns))], draw(r, digits, 16))
		require.Equal(t, text, marked(all(), text))
	}
}

func TestMatchesInAnyTextAreOrderedAndSafeInJSON(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 3))
	parts := strings.Split("529.982.247-25|52998224725|11|98765|4321|4111 1111|(|)|+|55| |-|.|/|,|;|\n|@|a|F32|.1|cpf|tel|cid|\\|\\n|%|%40|&#64;|\"|\xe2|\u200b|example.com|12ABC34501DE35", "|")
	for range 30000 {
		var text string
		for range r.IntN(14) {
			text += parts[r.IntN(len(parts))]
		}
		end := 0
		for _, m := range all().Find(text) {
			require.True(t, end <= m.Start && m.Start < m.End && m.End <= len(text), "%q", text)
			require.False(t, strings.ContainsAny(m.Text, "\"\\\n\t"), "%q", text)
			end = m.End
		}
	}
}
