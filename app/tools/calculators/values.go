package calculators

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"deskhand/app/core/config"
	"deskhand/app/core/formula"
	"deskhand/app/core/portable"
)

// The types of input.
const (
	number = "number"
	date   = "date"
	plain  = "text"
	truth  = "bool"
	list   = "list"
)

// mostItems and mostTextBytes bound a value, which each step could otherwise double.
const (
	mostItems     = 10_000
	mostTextBytes = 100_000
)

var (
	plainNumber = regexp.MustCompile(`^[+-]?(\d+(\.\d+)?|\.\d+)([eE][+-]?\d+)?$`)
	// listedNumber leaves 007 and 12E3 as the codes that they are.
	listedNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]\d+)?$`)
	truths       = map[string]bool{
		"true": true, "yes": true, "y": true, "1": true, "sim": true, "s": true, "verdadeiro": true,
		"false": false, "no": false, "n": false, "0": false, "nao": false, "falso": false,
	}
	errMissing  = errors.New("is missing")
	errTooLarge = fmt.Errorf("is too large: a value can hold %d items and %d bytes of text", mostItems, mostTextBytes)
)

func isBlank(raw json.RawMessage) bool {
	return len(raw) == 0 || string(raw) == "null" || string(raw) == `""`
}

// decode reads JSON with each number as its digits.
func decode(raw json.RawMessage) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // it was parsed with its request, or is absent
	return value
}

// mapLeaves puts what fn gives in place of each thing that is not a list.
func mapLeaves(value any, fn func(any) (any, error)) (_ any, err error) {
	items, ok := value.([]any)
	if !ok {
		return fn(value)
	}
	mapped := make([]any, len(items))
	for i := 0; err == nil && i < len(items); i++ {
		mapped[i], err = mapLeaves(items[i], fn)
	}
	return mapped, err
}

// quoteNumbers makes strings of numbers, which a browser or a script would round when it reads them back.
func quoteNumbers(raw json.RawMessage) json.RawMessage {
	quoted, _ := mapLeaves(decode(raw), func(leaf any) (any, error) {
		if digits, ok := leaf.(json.Number); ok {
			return string(digits), nil
		}
		return leaf, nil
	})
	return portable.Encode(quoted)
}

func (v Values) tidied() Values {
	tidy := make(Values, len(v))
	for name, raw := range v {
		tidy[tidyName(name)] = quoteNumbers(raw)
	}
	return tidy
}

// read gives a decoded value as a type of input.
func read(as string, value any) (formula.Value, error) {
	written, isText := value.(string)
	if digits, ok := value.(json.Number); ok {
		written, isText = string(digits), true
	} else if holds, ok := value.(bool); ok && as == truth {
		return holds, nil
	}
	items, isList := value.([]any)
	switch written = strings.TrimSpace(written); {
	case value == nil, isText && written == "" && as != plain:
		return nil, errMissing
	case as == list && isList:
		read, err := mapLeaves(items, readItem)
		if err != nil {
			return nil, err
		}
		return read, checkSize(read)
	case as == list:
		return nil, errors.New(`must be a list, such as ["10.50", "20"]`)
	case !isText:
		return nil, fmt.Errorf("must be one %s", as)
	}
	return readText(as, written)
}

func readText(as, written string) (formula.Value, error) {
	switch as {
	case number:
		if !plainNumber.MatchString(written) {
			return nil, fmt.Errorf("%.40q must be a plain number such as 1250.50: a point for decimals, and no other separator or symbol", written)
		}
		return formula.ParseNumber(written)
	case date:
		day, err := time.Parse(time.DateOnly, written)
		if err != nil {
			return nil, fmt.Errorf("%.40q must be a date such as 2027-01-31", written)
		}
		return formula.DateOf(day), nil
	case truth:
		if holds, known := truths[config.Fold(written)]; known {
			return holds, nil
		}
		return nil, fmt.Errorf("%.40q must be true or false", written)
	}
	return written, checkSize(written)
}

func readItem(item any) (any, error) {
	switch v := item.(type) {
	case json.Number:
		return formula.ParseNumber(string(v))
	case string:
		if v = strings.TrimSpace(v); listedNumber.MatchString(v) {
			return formula.ParseNumber(v)
		}
		return v, nil
	case bool:
		return v, nil
	}
	return nil, errors.New("can hold only numbers, dates, texts, true, false and lists")
}

func checkSize(value formula.Value) error {
	items, textBytes := mostItems, mostTextBytes
	var fits func(formula.Value) bool
	fits = func(value formula.Value) bool {
		switch v := value.(type) {
		case string:
			textBytes -= len(v)
			return textBytes >= 0
		case []formula.Value:
			items -= len(v)
			return items >= 0 && !slices.ContainsFunc(v, func(item formula.Value) bool { return !fits(item) })
		}
		return true
	}
	if !fits(value) {
		return errTooLarge
	}
	return nil
}

// spell writes a value for a cell or a sentence. An amount that had cents keeps them.
func spell(value formula.Value) string {
	switch v := value.(type) {
	case decimal.Decimal:
		digits := v.String()
		switch point := strings.IndexByte(digits, '.'); {
		case v.Exponent() > -2:
			return digits
		case point < 0:
			return digits + ".00"
		case point == len(digits)-2:
			return digits + "0"
		}
		return digits
	case bool:
		return strconv.FormatBool(v)
	case []formula.Value:
		return string(encode(v))
	}
	return fmt.Sprint(value)
}

// encode writes a value as JSON, with numbers and dates as strings.
func encode(value formula.Value) json.RawMessage {
	plain, _ := mapLeaves(value, func(leaf any) (any, error) {
		if holds, ok := leaf.(bool); ok {
			return holds, nil
		}
		return spell(leaf), nil
	})
	return portable.Encode(plain)
}
