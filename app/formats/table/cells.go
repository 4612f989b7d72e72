package table

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"deskhand/app/formats"
)

// sheetReader takes in the rows that the native parser printed for one sheet.
type sheetReader struct {
	*grid
	line int
	// ends is the last row of each merge, by its first row and column. spreading is the merges under way, by column.
	ends      map[[2]int]int
	spreading map[int]merged
}

type merged struct {
	cell string
	last int
}

func gridsOf(printed []byte) (grids []*grid, err error) {
	var sheet *sheetReader
	for decoder := jsontext.NewDecoder(bytes.NewBuffer(printed)); err == nil; {
		if decoder.PeekKind() == '[' && sheet != nil {
			if len(grids) == 1 && sheet.line == 0 {
				sheet.text.Grow(len(printed))
			}
			err = sheet.rows(decoder)
		} else if sheet, err = nextSheet(decoder); err == nil {
			grids = append(grids, sheet.grid)
		}
	}
	switch {
	case errors.Is(err, io.EOF):
		return grids, nil
	case errors.Is(err, errTooLarge):
		return nil, err
	}
	return nil, formats.ErrDamaged
}

func nextSheet(decoder *jsontext.Decoder) (*sheetReader, error) {
	var about struct {
		Name   string      `json:"name"`
		Hidden bool        `json:"hidden"`
		Merges [][2][2]int `json:"merges"`
	}
	err := json.UnmarshalDecode(decoder, &about)
	s := &sheetReader{grid: &grid{name: about.Name}, ends: map[[2]int]int{}, spreading: map[int]merged{}}
	if about.Hidden {
		s.notes = append(s.notes, "The sheet is hidden in the workbook.")
	}
	for _, merge := range about.Merges {
		s.ends[merge[0]] = merge[1][0]
	}
	return s, err
}

func (s *sheetReader) rows(decoder *jsontext.Decoder) error {
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() == '[' {
		_, err = decoder.ReadToken()
		for column := 0; err == nil && decoder.PeekKind() != ']'; column++ {
			var value jsontext.Value
			if value, err = decoder.ReadValue(); err == nil {
				s.take(value, column)
			}
		}
		_, closing := decoder.ReadToken()
		s.line++
		err = errors.Join(err, closing, s.endRow(s.line))
	}
	_, closing := decoder.ReadToken()
	return errors.Join(err, closing)
}

// take copies the usual cell straight in.
func (s *sheetReader) take(value jsontext.Value, column int) {
	switch {
	case len(s.ends) == 0 && value.Kind() == '0':
		s.text.WriteString(native)
		s.text.Write(asShown(value))
		s.add("")
	case len(s.ends) == 0 && value.Kind() == '"' && isPlain(value[1:len(value)-1]):
		s.text.Write(value[1 : len(value)-1])
		s.add("")
	default:
		s.add(s.spread(sheetCell(value), column))
	}
}

func isPlain(cell []byte) bool {
	return len(cell) == 0 || cell[0] != ' ' && cell[len(cell)-1] != ' ' && !slices.ContainsFunc(cell, func(c byte) bool { return c >= 0x80 || c == '\\' || c == '_' })
}

// spread repeats a merged label in each of its rows. An amount is not repeated, since it would then be added up twice.
func (s *sheetReader) spread(cell string, column int) string {
	if last := s.ends[[2]int{s.line, column}]; last > s.line && readNumber(cell).ways == 0 {
		s.spreading[column] = merged{cell, last}
	} else if above, ok := s.spreading[column]; ok && s.line <= above.last {
		return above.cell
	}
	return cell
}

var oddCharacters = strings.NewReplacer(native, "", "\r\n", "\n", "_x000D_", "")

func sheetCell(value jsontext.Value) string {
	switch value.Kind() {
	case 'n':
		return ""
	case '0':
		return native + string(asShown(value))
	case '"':
		unquoted, _ := jsontext.AppendUnquote(nil, value) // the decoder checked it
		return norm.NFC.String(oddCharacters.Replace(string(unquoted)))
	}
	return string(value)
}

// asShown spells a number to the 15 digits that a spreadsheet keeps, so that 0.1+0.2 is 0.3.
func asShown(number []byte) []byte {
	const digits = 15
	if whole := bytes.TrimSuffix(number, []byte(".0")); bytes.IndexByte(whole, 'e') < 0 && (len(whole) < digits-2 || bytes.IndexByte(whole, '.') < 0) {
		return whole
	}
	exact, _ := strconv.ParseFloat(string(number), 64) // the decoder checked it
	// A difference of large amounts leaves a residue that 15 digits still show.
	if near := math.Round(exact*1e4) / 1e4; near != 0 && math.Abs(exact-near) < 1e-8 {
		exact = near
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(exact, 'e', digits-1, 64), 64)
	return strconv.AppendFloat(nil, rounded, 'f', -1, 64)
}
