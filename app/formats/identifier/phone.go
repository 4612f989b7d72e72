package identifier

import "slices"

const brazil = "55"

// areaCodes lists, for each first digit of a Brazilian area code, the second digits that are in use.
var areaCodes = [10][]byte{
	1: []byte("123456789"), 2: []byte("12478"), 3: []byte("1234578"), 4: []byte("123456789"), 5: []byte("1345"),
	6: []byte("123456789"), 7: []byte("134579"), 8: []byte("123456789"), 9: []byte("123456789"),
}

// fitPhone knows Brazil's and North America's spellings, and any number that has its country code after a plus.
func (s *scanner) fitPhone(n *number) fitness {
	if n.marks('/') > 0 || n.isDotted() && (len(n.groups) == 2 || n.cuts&(1<<(len(n.digits)-3)) != 0) {
		return none // a decimal, or an amount in thousands
	}
	if s.at(n.start-1) == '+' && !isAlnum(s.at(n.start-2)) && s.isInternational(n) {
		return certain
	}
	fit := max(fitBrazilian(n), fitAmerican(n), fitLocal(n))
	switch mark, next := s.separator(n.end()); {
	case fit == none:
	case n.marks(')') > 0 && s.at(n.start-1) == '(':
		return certain
	case len(n.groups) > 1 && mark == n.groups[len(n.groups)-1].mark && mark == ' ' && s.isGroupOfFour(next),
		(mark == '-' || mark == '.') && next == n.end()+1 && (len(n.groups) > 1 || mark == '.' && isDigit(s.at(next+1))),
		len(n.groups) > 1 && s.at(n.start-1) == '-' && isDigit(s.at(n.start-2)):
		return possible // it is a part of something longer
	}
	return fit
}

func (s *scanner) isGroupOfFour(start int) bool {
	_, end := s.digitsFrom(start)
	return end-start == 4
}

func (s *scanner) isInternational(n *number) bool {
	switch count := len(n.digits); {
	case string(n.digits[:2]) == brazil:
		return isBrazilian(n.digits[2:])
	case n.digits[0] == '1':
		return count == 11
	default:
		cents := s.at(n.end()) == ',' && isDigit(s.at(n.end()+2)) && !isDigit(s.at(n.end()+3))
		return n.digits[0] != '0' && count <= 14 && (count >= 11 || count >= 10 && n.cuts != 0) && (!cents || n.cuts == 0)
	}
}

// isBrazilian checks an area code and the eight or nine digits after it.
func isBrazilian(digits []byte) bool {
	return (len(digits) == 10 && digits[2] >= '2' || len(digits) == 11 && digits[2] == '9') && slices.Contains(areaCodes[digits[0]-'0'], digits[1])
}

func fitBrazilian(n *number) fitness {
	prefix := 0
	if len(n.digits) >= 12 && string(n.digits[:2]) == brazil {
		prefix = 2
	} else if n.digits[0] == '0' {
		prefix = 1
	}
	digits, last := n.digits[prefix:], len(n.digits)-4
	switch {
	case !isBrazilian(digits) || n.marks(')') == 0 && !n.cutOnly(1<<prefix|1<<(prefix+2)|1<<(last-4)|1<<last):
		return none
	case isYear(n.digits[last-4:last]) && isYear(n.digits[last:]):
		return possible
	case n.cuts&(1<<last) != 0 || prefix == 2 || len(digits) == 11 && (prefix == 0 || n.cuts != 0):
		return likely
	}
	return possible
}

func fitAmerican(n *number) fitness {
	prefix := len(n.digits) - 10
	switch {
	case prefix != 0 && (prefix != 1 || n.digits[0] != '1') || n.digits[prefix] < '2' || !n.cutOnly(1<<prefix|1<<(prefix+3)|1<<(prefix+6)):
		return none
	case n.cuts>>prefix&^1 == 1<<3|1<<6:
		return likely
	}
	return possible
}

// fitLocal is for a Brazilian number with no area code.
func fitLocal(n *number) fitness {
	mobile, count := n.digits[0] == '9' && len(n.digits) == 9, len(n.digits)
	switch {
	case mobile && n.cutOnly(1<<1|1<<5) && n.marks('-') == 1:
		return likely
	case mobile && n.cutOnly(1<<1|1<<5), count == 8 && n.digits[0] >= '2' && n.cutOnly(1<<4) && !isYear(n.digits[:4]):
		return possible
	}
	return none
}
