package identifier

import (
	"strings"
	"unicode/utf8"
)

// cueReach is how many bytes before a value are read for its name.
const cueReach = 48

// cue is what the words before a value call it.
type cue struct {
	// names is every kind that is named nearby, and next the kind that is named right before the value.
	names, next Kind
	// other is set right after a word such as order or total.
	other bool
}

type meaning struct {
	kind          Kind
	other, filler bool
}

// spelling is a word's ASCII letters in lower case, five bits each, so that case and accents make no difference.
type spelling uint64

var vocabulary = func() map[spelling]meaning {
	all := map[spelling]meaning{0: {filler: true}}
	for words, m := range map[string]meaning{
		"cpf cpfs":                     {kind: CPF},
		"cnpj cnpjs":                   {kind: CNPJ},
		"documento doc tax taxpayer":   {kind: CPF | CNPJ},
		"card cards cartão cartao pan": {kind: Card},
		"cid cids icd diagnosis diagnoses diagnosed diagnóstico diagnostico diagnósticos diagnosticos dx": {kind: ICD},
		"tel telefone telefones fone fones cel celular celulares fixo fax whatsapp whats zap ligue ligar contato " +
			"telephone phone phones mobile landline call": {kind: Phone},
		"order orders ord po pedido pedidos invoice invoices inv fatura nf nfe nota fiscal protocolo protocol ticket chamado processo " +
			"contrato contract ref reference referência referencia sku ean gtin lote batch serial tracking rastreio boleto " +
			"version versão versao total amount valor saldo balance price preço preco brl usd eur date timestamp": {other: true},
		"n nº no nr nro num número numero number id code código codigo cod de do da is at me my meu para mf value": {filler: true},
	} {
		for word := range strings.FieldsSeq(words) {
			spelt, _ := wordBefore(word, len(word))
			all[spelt] = m
		}
	}
	return all
}()

func inWord(b byte) bool { return isLetter(b) || b >= utf8.RuneSelf }

// wordBefore reads back over one word, or one part of a word in camelCase.
func wordBefore(text string, end int) (spelt spelling, start int) {
	for start = end; start > 0 && inWord(text[start-1]); {
		if start--; isLetter(text[start]) {
			spelt = spelt<<5 | spelling(text[start]&31)
		}
		if isUpper(text[start]) && start > 0 && isLetter(text[start-1]) && !isUpper(text[start-1]) {
			break
		}
	}
	return spelt, start
}

// cueOf reads a text from its end. A name reaches over other values, as in a list, and a word such as order does not.
func cueOf(before string) (c cue) {
	adjacent := true
	for i := len(before); i > 0; {
		if b := before[i-1]; !inWord(b) {
			if i--; isDigit(b) && c.other {
				break
			}
			c.other = c.other || adjacent && (b == '$' || b == '#')
			adjacent = adjacent && !isDigit(b) && b != ',' && b != ';' && b != '|' && (b != '\n' || i > 0 && before[i-1] == ':')
			continue
		}
		var spelt spelling
		spelt, i = wordBefore(before, i)
		m := vocabulary[spelt]
		if c.names |= m.kind; adjacent {
			c.next, c.other, adjacent = m.kind, c.other || m.other, m.filler
		}
	}
	return c
}

func (s *scanner) cueAt(start int) cue {
	if c, inTable := s.columnAt(start); inTable {
		return c
	}
	return cueOf(s.text[max(0, start-cueReach):start])
}
