package identifier

const (
	fewestDigits = 8
	mostDigits   = 19
	// mostGroups is enough for every usual spelling. Only a number that follows its name may have more.
	mostGroups = 6
)

// group is a run of digits.
type group struct {
	// end is where it ends in the text, and count how many digits the number has by then.
	end, count int
	// mark is what parts it from the group before: one of " .-/", or ')' around an area code.
	mark byte
}

// number is digits in groups, such as 529.982.247-25.
type number struct {
	start  int
	digits []byte
	groups []group
	// cuts has a bit for each count of digits after which a new group begins.
	cuts uint32
}

func cutsAt(counts ...int) (cuts uint32) {
	for _, count := range counts {
		cuts |= 1 << count
	}
	return cuts
}

func (n *number) cutOnly(allowed uint32) bool { return n.cuts&^allowed == 0 }
func (n *number) end() int                    { return n.groups[len(n.groups)-1].end }

// shorten drops the last group.
func (n *number) shorten() {
	if n.groups = n.groups[:len(n.groups)-1]; len(n.groups) == 0 {
		n.digits = nil
		return
	}
	n.digits = n.digits[:n.groups[len(n.groups)-1].count]
	n.cuts &= 1<<len(n.digits) - 1
}

func (n *number) marks(mark byte) (count int) {
	for _, g := range n.groups[1:] {
		if g.mark == mark {
			count++
		}
	}
	return count
}

// isDotted reports whether dots are its only punctuation, as in a decimal, an amount or an IP address.
func (n *number) isDotted() bool { return len(n.groups) > 1 && n.marks('.') == len(n.groups)-1 }

// startsWithDate reports whether the first three groups are a date.
func (n *number) startsWithDate() bool {
	if len(n.groups) < 3 || n.groups[1].mark != n.groups[2].mark || n.groups[1].mark == ' ' {
		return false
	}
	a, b, c := n.digits[:n.groups[0].count], n.digits[n.groups[0].count:n.groups[1].count], n.digits[n.groups[1].count:n.groups[2].count]
	isDay := func(digits []byte) bool { return len(digits) <= 2 && valueOf(digits) <= 31 }
	return isDay(b) && (isYear(a) && isDay(c) || isDay(a) && isYear(c))
}

// read takes the groups from an index on that could be one identifier. It reports whether the number goes on after them.
func (s *scanner) read(n *number, start, groups int) (more bool) {
	n.start, n.digits, n.groups, n.cuts = start, n.digits[:0], n.groups[:0], 0
	for mark := byte(0); ; {
		end, before := start, len(n.digits)
		for ; isDigit(s.at(end)); end++ {
			if len(n.digits) == mostDigits || len(n.groups) == groups {
				n.digits = n.digits[:before]
				return true
			}
			n.digits = append(n.digits, s.text[end])
		}
		n.cuts |= 1 << before &^ 1
		n.groups = append(n.groups, group{end, len(n.digits), mark})
		if mark, start = s.separator(end); mark == 0 {
			return false
		}
	}
}

// separator reads what stands between two groups, and gives the start of the second. The mark is 0 if none follows.
func (s *scanner) separator(i int) (mark byte, next int) {
	for next = i; next <= i+3; next++ {
		switch b := s.at(next); {
		case isDigit(b):
			return mark, next
		case b == '(' || b == ')':
			mark = ')'
		case (b == '.' || b == '-' || b == '/') && (mark == 0 || mark == ' '):
			mark = b
		case b == ' ' && mark == 0:
			mark = b
		case b == ' ' && mark != ' ', b == '-' && mark == ')', b == '\n' && (mark == '-' || mark == '/'):
		default:
			return 0, i
		}
	}
	return 0, i
}
