package identifier

import "strings"

// codes finds what mixes letters and digits: ICD codes, and the CNPJs that are issued from July 2026.
func (s *scanner) codes() (found []Match) {
	for start, end := s.digitsFrom(0); start < end; start, end = s.digitsFrom(end) {
		var m Match
		if s.Kinds&CNPJ != 0 && end-start >= 2 && !isLetter(s.at(end)) && s.mayEndCode(start, end) {
			m = s.cnpjBefore(end)
		}
		if m.Kind == 0 && s.Kinds&ICD != 0 && isLetter(s.at(start-1)) && end-start <= 3 {
			m = s.icdAround(start, end)
		}
		if m.Kind != 0 {
			for len(found) > 0 && found[len(found)-1].End > m.Start {
				found = found[:len(found)-1] // a part of this CNPJ looked like a code
			}
			found, end = s.add(found, m), max(end, m.End)
		}
	}
	return found
}

// mayEndCode passes over most numbers: the last digits of a CNPJ with letters follow more of it.
func (s *scanner) mayEndCode(start, end int) bool {
	before := s.at(start - 1)
	return isLetter(before) || (before == '-' || before == '/' || before == '.') && isAlnum(s.at(start-2)) && isAlnum(s.at(start-4)) && end-start < 13
}

func (s *scanner) cnpjBefore(end int) Match {
	var code [14]byte
	start, marks, letters, lower := end, 0, false, false
	for place := len(code) - 1; place >= 0; place-- {
		if b := s.at(start - 1); (b == '.' || b == '/' || b == '-') && cnpjCuts&(2<<place) != 0 {
			start, marks = start-1, marks+1
		}
		start--
		if code[place] = s.at(start); isLetter(code[place]) {
			letters, lower = true, lower || !isUpper(code[place])
			code[place] &^= 'a' - 'A'
		} else if !isDigit(code[place]) {
			return Match{}
		}
	}
	if !letters || isAlnum(s.at(start-1)) || !isCNPJ(code[:]) {
		return Match{}
	}
	c := s.cueAt(start)
	return s.match(start, end, CNPJ, marks >= 2 || c.names&CNPJ != 0 || !lower && !c.other)
}

// icdAround looks at digits that follow a letter. Only ICD-10's F32.1 speaks for itself.
// F32 and F321 are also cells and sizes, and ICD-11's 6A70 and BA00 could be any code.
func (s *scanner) icdAround(digits, end int) Match {
	start, eleventh := digits-1, isAlnum(s.at(digits-2))
	if eleventh {
		start, end = digits-2, digits+2
	}
	if isAlnum(s.at(start-1)) || end-digits < 2 || !isAlnum(s.at(end-1)) || eleventh && s.text[start:end] != strings.ToUpper(s.text[start:end]) {
		return Match{}
	}
	stem := end
	if s.at(end) == '.' && end-digits == 2 && isDigit(s.at(end+1)) {
		for end += 2; end < stem+5 && (isDigit(s.at(end)) || isUpper(s.at(end))); {
			end++
		}
	}
	if isAlnum(s.at(end)) || s.at(end) == '.' && isDigit(s.at(end+1)) {
		return Match{}
	}
	c := s.cueAt(start)
	return s.match(start, end, ICD, c.names&ICD != 0 || end > stem && !eleventh && isUpper(s.text[start]) && !c.other)
}
