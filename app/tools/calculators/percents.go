package calculators

import (
	"context"
	_ "embed"
	"encoding/json/v2"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"deskhand/app/core/fault"
	"deskhand/app/core/formula"
	"deskhand/app/formats"
)

// A workbook stores 15% as 0.15, and only the cell's format tells that from a rate of 0.15%.

//go:embed percents.py
var percentsProgram string

// The ways in which a calculator takes 15%.
const asWhole, asFraction = "whole", "fraction"

// numberFormats are what a workbook's formats add to its values.
type numberFormats struct {
	// unknown marks a workbook whose formats cannot be read.
	unknown bool
	// byLine has the numbers of each row that shows a percentage, from the left. They only find a cell, and enter no calculation.
	byLine map[int][]struct {
		Value   float64 `json:"value"`
		Percent bool    `json:"percent"`
	}
}

func formatsOf(ctx context.Context, programs formats.Programs, name string, data []byte, sheet string) (found numberFormats, _ error) {
	format, err := formats.Detect(name, data)
	if format != formats.XLSX {
		return numberFormats{unknown: format == formats.XLS || format == formats.ODS || format == formats.ZIP && sheet != ""}, err
	}
	printed, err := programs.Output(ctx, data, "python", "-I", "-c", percentsProgram, sheet)
	if err != nil || json.Unmarshal(printed, &found.byLine) != nil {
		return numberFormats{unknown: true}, ctx.Err()
	}
	found.unknown = found.byLine == nil
	return found, nil
}

// showsPercent reports whether a cell is formatted as a percentage. Among a row's equal numbers, it goes by their order.
func (b binding) showsPercent(row, place int) bool {
	numbers := b.formats.byLine[b.Cells.Line(row)]
	if numbers == nil {
		return false
	}
	written, before := b.Cells.Text(row, place), 0
	for column := range place {
		if b.Cells.Text(row, column) == written {
			before++
		}
	}
	value, err := strconv.ParseFloat(written, 64)
	for i := 0; err == nil && i < len(numbers); i++ {
		if math.Abs(numbers[i].Value-value) < 1e-8 { // a residue, which the table's reader drops
			if before == 0 {
				return numbers[i].Percent
			}
			before--
		}
	}
	return false
}

func (b binding) hasPercent(place int) bool {
	for row := range b.Cells.Len() {
		if strings.ContainsAny(b.Cells.Text(row, place), "%％") || b.showsPercent(row, place) {
			return true
		}
	}
	return false
}

// looksLikeRates reports a column whose numbers are all within 1 of zero, and not all whole.
func (b binding) looksLikeRates(place int) (fractional bool) {
	read, one := b.Cells.Numbers(place), decimal.NewFromInt(1)
	for row := range b.Cells.Len() {
		value, _, _ := read(row) // what is no number counts as 0
		if value.Abs().GreaterThan(one) {
			return false
		}
		fractional = fractional || !value.IsInteger()
	}
	return fractional
}

// numbers returns what reads a column as numbers, once it is clear what its percentages stand for.
func (b binding) numbers(f feed, place int, percent string) (func(int) (formula.Value, error), error) {
	read, rates := b.Cells.Numbers(place), b.hasPercent(place)
	switch {
	case rates && percent == "":
		return nil, fault.Invalid("percent", `the column %q holds percentages. Give "whole" if %s takes 15%% as 15, or "fraction" if it takes 0.15`, f.column, f.input)
	case !rates && b.formats.unknown && percent != asFraction && b.looksLikeRates(place):
		return nil, fault.Invalid("percent", `the column %q may hold percentages, as 0.15 for 15%%, and this workbook's formats cannot be read. `+
			`Give "fraction" if %s takes the numbers as they are stored. Otherwise ask for the sheet as an XLSX or CSV file`, f.column, f.input)
	}
	return func(row int) (formula.Value, error) {
		value, isPercent, err := read(row)
		switch {
		case err != nil || !rates || value.IsZero():
		case !isPercent && !b.showsPercent(row, place):
			err = fmt.Errorf("has %.40q with no %% sign, among percentages", b.Cells.Text(row, place))
		case percent == asWhole:
			value = value.Shift(2)
		}
		return value, err
	}, nil
}
