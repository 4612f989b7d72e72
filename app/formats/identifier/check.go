package identifier

import (
	"bytes"
	"slices"
	"strings"
)

// modulo11 checks the two last digits of a CPF or a CNPJ. Weights run up from 2 at the right, and start again after the
// highest. A letter of a CNPJ counts as its ASCII code less 48, as a digit does.
func modulo11(code []byte, highest int) bool {
	for length := len(code) - 2; length < len(code); length++ {
		sum, weight := 0, 2
		for _, b := range slices.Backward(code[:length]) {
			sum += int(b-'0') * weight
			if weight++; weight > highest {
				weight = 2
			}
		}
		if sum*10%11%10 != int(code[length]-'0') {
			return false
		}
	}
	return bytes.Count(code, code[:1]) < len(code) // one digit repeated passes, and is never issued
}

func isCPF(digits []byte) bool { return len(digits) == 11 && modulo11(digits, 11) }
func isCNPJ(code []byte) bool  { return len(code) == 14 && modulo11(code, 9) }

// padded gives back the leading zeros that a spreadsheet drops.
func padded(digits []byte, length int) []byte {
	if missing := length - len(digits); missing > 0 && missing <= 3 {
		return append([]byte("000")[:missing], digits...)
	}
	return digits
}

func passesLuhn(digits []byte) bool {
	sum := 0
	for i, digit := range digits {
		value := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			value = value*2%10 + value/5
		}
		sum += value
	}
	return sum%10 == 0 && sum > 0
}

// isIssued reports whether a card network has numbers of this start and length.
func isIssued(digits []byte) bool {
	switch start := valueOf(digits[:4]); len(digits) {
	case 14:
		return start/100 == 30 || start/100 == 36 || start/100 == 38
	case 15:
		return start/100 == 34 || start/100 == 37
	case 16:
		return start >= 2200 && start <= 2720 || start/100 == 35 || start/100 == 38 || start >= 4000 && start < 7000
	case 19:
		return digits[0] == '4' || digits[0] == '6' || start == 3841
	}
	return false
}

func valueOf(digits []byte) (value int) {
	for _, digit := range digits {
		value = value*10 + int(digit-'0')
	}
	return value
}

func isYear(digits []byte) bool {
	return len(digits) == 4 && (valueOf(digits[:2]) == 19 || valueOf(digits[:2]) == 20)
}

// isMoment tells 20270104153000 from a CNPJ, whose branch is nearly always below 10.
func isMoment(digits []byte) bool {
	return isYear(digits[:4]) && valueOf(digits[4:6]) <= 12 && valueOf(digits[6:8]) <= 31 && valueOf(digits[8:10]) < 24 && valueOf(digits[8:12]) >= 10
}

// Accepts reports whether a CPF or a CNPJ, in capitals and without punctuation, has the right check digits.
func (k Kind) Accepts(code string) bool {
	return k&CPF != 0 && strings.Trim(code, "0123456789") == "" && isCPF([]byte(code)) ||
		k&CNPJ != 0 && strings.Trim(code, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" && isCNPJ([]byte(code))
}
