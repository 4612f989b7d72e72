package identifier

var (
	numeric = [...]Kind{CPF, CNPJ, Card, Phone}

	cpfCuts  = cutsAt(3, 6, 9)
	cnpjCuts = cutsAt(2, 5, 8, 12)
	cardCuts = cutsAt(4, 8, 12, 16)
	amexCuts = cutsAt(4, 10)
)

// numbers finds what is made of digits alone. One may begin at any group, since a list can be parted as a number is.
func (s *scanner) numbers() (found []Match) {
	n := &number{digits: make([]byte, 0, mostDigits), groups: make([]group, 0, mostDigits)}
	for start, end := s.digitsFrom(0); start < end; start, end = s.digitsFrom(end) {
		groups := mostDigits
		if isDigit(s.at(start - 2)) {
			groups = mostGroups
		}
		switch more := s.read(n, start, groups); {
		case n.startsWithDate():
			end = n.groups[2].end
		case len(n.digits) < fewestDigits && !more:
			end = n.end()
		case s.isAccessKey(start):
			end = start + accessKeyLength
		case len(n.digits) >= fewestDigits:
			m := s.identify(*n)
			if m.Kind == 0 {
				continue
			}
			if !m.Unsure {
				end = m.End
			}
			if last := len(found) - 1; last < 0 || found[last].End <= m.Start {
				found = s.add(found, m)
			} else if !m.Unsure && found[last].Unsure {
				found[last] = m
			}
		}
	}
	return found
}

const accessKeyLength = 11*5 - 1

// isAccessKey knows the key of an electronic invoice, eleven groups of four, among which some four often pass for a card.
func (s *scanner) isAccessKey(start int) bool {
	for i := range accessKeyLength {
		if b := s.at(start + i); i%5 < 4 && !isDigit(b) || i%5 == 4 && b != ' ' && b != '.' {
			return false
		}
	}
	return !isDigit(s.at(start+accessKeyLength)) && !isDigit(s.at(start+accessKeyLength+1))
}

// identify prefers the longest reading that is sure.
func (s *scanner) identify(whole number) (best Match) {
	// Most are punctuated as usual, and then the words around them need not be read.
	for _, kind := range numeric {
		if len(whole.groups) > 2 && s.Kinds&kind != 0 && s.fit(kind, &whole, cue{}) == certain {
			return s.matchOf(&whole, kind, true)
		}
	}
	c := s.cueAt(whole.start)
	for n := whole; len(n.digits) >= fewestDigits; n.shorten() {
		for _, kind := range numeric {
			if s.Kinds&kind == 0 {
				continue
			}
			switch fit := s.fit(kind, &n, c); {
			case fit == none:
			case fit == certain || c.names&kind != 0 || fit == likely && !c.other && s.standsAlone(&n):
				if kind == CPF && n.cuts == 0 && c.next&s.Kinds == Phone {
					kind = Phone // one mobile number in a hundred has a CPF's check digits
				}
				return s.matchOf(&n, kind, true)
			case best.Kind == 0:
				best = s.matchOf(&n, kind, false)
			}
		}
	}
	// After its name, a telephone number is taken however it is grouped.
	for n := whole; c.next&s.Kinds&Phone != 0 && len(n.digits) >= fewestDigits; n.shorten() {
		if len(n.digits) <= 13 && n.marks('/') == 0 {
			return s.matchOf(&n, Phone, true)
		}
	}
	return best
}

// fitness is how well a number's digits and punctuation fit a kind.
type fitness int

const (
	none fitness = iota
	// possible needs the kind's name nearby, and likely only that nothing calls it something else.
	possible
	likely
	certain
)

func (s *scanner) fit(kind Kind, n *number, c cue) fitness {
	named := c.next&kind != 0
	switch {
	case kind == Phone:
		return s.fitPhone(n)
	case kind == CPF && (named && isCPF(padded(n.digits, 11)) || n.cutOnly(cpfCuts) && isCPF(n.digits)):
		if n.isDotted() && isIPAddress(n) {
			return possible
		}
	case kind == CNPJ && (named && isCNPJ(padded(n.digits, 14)) || n.cutOnly(cnpjCuts) && isCNPJ(n.digits)):
		if !named && len(n.groups) <= 2 && isMoment(n.digits) {
			return possible
		}
	case kind == Card && len(n.digits) >= 13 && (named || isIssued(n.digits) && (n.cutOnly(cardCuts) || n.cutOnly(amexCuts))) && passesLuhn(n.digits):
		if n.cuts&(1<<16) != 0 && passesLuhn(n.digits[:16]) {
			return none // the rest is a security code
		}
	default:
		return none
	}
	if len(n.groups) > 2 || n.marks('-') > 0 {
		return certain
	} else if n.isDotted() {
		return possible // an amount with its cents
	}
	return likely
}

// standsAlone reports whether the number is neither part of a word nor the decimals of another.
func (s *scanner) standsAlone(n *number) bool {
	before := s.at(n.start - 1)
	return !isLetter(before) && !isLetter(s.at(n.end())) && (before != '.' || !isDigit(s.at(n.start-2)))
}

func (s *scanner) matchOf(n *number, kind Kind, sure bool) Match {
	start := n.start
	if kind == Phone && s.at(start-1) == '+' {
		start--
	}
	if len(n.groups) > 1 && s.at(start-1) == '(' && s.at(n.groups[0].end) == ')' {
		start--
	}
	return s.match(start, n.end(), kind, sure)
}

func isIPAddress(n *number) bool {
	return len(n.digits) == 11 && max(valueOf(n.digits[:3]), valueOf(n.digits[3:6]), valueOf(n.digits[6:9])) <= 255
}
