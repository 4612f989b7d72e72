package tool

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"deskhand/app/core/fault"
)

const (
	// WishArgument is how a model asks for a person's approval of a call that would not need one.
	WishArgument = "needs_approval"

	maxArgumentBytes = 4 << 20
	maxArgumentDepth = 32
	// Servers pass numbers through floats, so one this large may already have lost its last digits.
	maxExactNumber = 1 << 53
)

// Unwrap takes an object out of the string that some servers put it in. What is not an object
// comes back as a string, so the result can always be journalled.
func Unwrap(raw []byte) jsontext.Value {
	value := jsontext.Value(bytes.TrimSpace(raw))
	if unquoted, err := jsontext.AppendUnquote(nil, value); err == nil {
		value = bytes.TrimSpace(unquoted)
	}
	if len(value) == 0 || string(value) == "null" {
		return []byte("{}")
	}
	if value.Kind() != '{' || !value.IsValid() {
		value, _ = jsontext.AppendQuote(nil, value) // invalid bytes are replaced
		return value
	}
	value = value.Clone()
	_ = value.Compact() // it is valid
	return value
}

// Arguments reads what a model or a person gave as a call's arguments: an object, or a string that holds one.
// It returns the object without blank space and without the model's wish for an approval.
func Arguments(raw []byte) (object jsontext.Value, wish bool, err error) {
	switch object = Unwrap(raw); {
	case len(object) > maxArgumentBytes:
		return nil, false, fault.TooLarge("arguments", "can be at most %d MB", maxArgumentBytes>>20)
	case object.Kind() != '{':
		return nil, false, fault.Invalid("arguments", "must be one JSON object, with each name once")
	}
	return rewrite(object)
}

func rewrite(object jsontext.Value) (_ jsontext.Value, wish bool, err error) {
	var out bytes.Buffer
	decoder, encoder := jsontext.NewDecoder(bytes.NewReader(object)), jsontext.NewEncoder(&out)
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return bytes.TrimSpace(out.Bytes()), wish, nil
		}
		if err != nil {
			return nil, false, err
		}
		if _, read := decoder.StackIndex(decoder.StackDepth()); decoder.StackDepth() == 1 && read%2 == 1 && token.String() == WishArgument {
			value, err := decoder.ReadValue()
			if wish = strings.Trim(string(value), `"`) == "true"; err != nil {
				return nil, false, err
			}
			continue
		}
		if decoder.StackDepth() > maxArgumentDepth {
			return nil, false, fault.Invalid("arguments", "can be nested at most %d deep", maxArgumentDepth)
		}
		if token.Kind() == '0' {
			if number, _ := strconv.ParseFloat(token.String(), 64); math.Abs(number) >= maxExactNumber {
				return nil, false, fault.Invalid("arguments", "the number at %s is too large to be exact; give it as a string, in quotes", decoder.StackPointer())
			}
		}
		if err := encoder.WriteToken(token); err != nil {
			return nil, false, err
		}
	}
}

// Canonical spells JSON so that the order of members and blank space make no difference.
func Canonical(raw []byte) []byte {
	value := jsontext.Value(bytes.Clone(raw))
	_ = value.Format(jsontext.ReorderRawObjects(true)) // what is not JSON stays as it is
	return value
}

var validatorNoise = strings.NewReplacer("validating root: ", "", "validating /properties/", "", "/properties/", ".")

func (t *Tool) validate(arguments []byte) error {
	var value map[string]any
	err := json.Unmarshal(arguments, &value)
	if err == nil {
		err = t.schema.Validate(value)
	}
	if err != nil {
		return fault.Invalid("arguments", "%.500s", validatorNoise.Replace(err.Error()))
	}
	return nil
}
