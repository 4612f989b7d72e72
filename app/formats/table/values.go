package table

import (
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// The arrays are made from whole buffers, which takes a third of the time that Arrow's builders do.
func (c *column) array(kind arrow.DataType, buffers ...[]byte) arrow.Array {
	all := []*memory.Buffer{memory.NewBufferBytes(c.present)}
	for _, buffer := range buffers {
		all = append(all, memory.NewBufferBytes(buffer))
	}
	rows := len(c.body)
	return array.MakeFromData(array.NewData(kind, rows, all, nil, rows-bitutil.CountSetBits(c.present, 0, rows), 0))
}

func fixed[T arrow.FixedWidthType](c *column, kind arrow.DataType, value func(row int) T) arrow.Array {
	values := make([]T, len(c.body))
	for i := range values {
		if bitutil.BitIsSet(c.present, i) {
			values[i] = value(i)
		}
	}
	return c.array(kind, arrow.GetBytes(values))
}

func (c *column) at(row int) string { return c.cell(c.body[row], c.index) }

// values is the column as an Arrow array. One that is unclear has none.
func (c *column) values() arrow.Array {
	if c.kind == Text {
		return c.texts()
	}
	if c.ways == either {
		clear(c.present)
	}
	way := c.ways.index()
	switch c.kind {
	case Bool:
		bits := make([]byte, len(c.present))
		for i := range c.body {
			bitutil.SetBitTo(bits, i, truths[lower(c.at(i))])
		}
		return c.array(arrow.FixedWidthTypes.Boolean, bits)
	case Date:
		return fixed(c, arrow.FixedWidthTypes.Date32, func(i int) int32 { return c.parsed[i].ways[way] })
	case Moment:
		if c.zones {
			c.note("has times in several zones, so all are given in UTC.")
		}
		return fixed(c, &arrow.TimestampType{Unit: arrow.Microsecond}, func(i int) int64 {
			micros := int64(c.parsed[i].ways[way])*day.Microseconds() + c.parsed[i].value
			if c.zones {
				micros -= readDate(c.at(i)).offset.Microseconds()
			}
			return micros
		})
	}
	return c.numbers(way)
}

func (c *column) texts() arrow.Array {
	c.present = make([]byte, len(c.body)/8+1)
	const sample = 100
	sampled := 0
	for i := range min(len(c.body), sample) {
		sampled += min(len(c.at(i)), sample)
	}
	ends, all := make([]int32, len(c.body)+1), make([]byte, 0, (sampled/sample+1)*len(c.body))
	for i := range c.body {
		if cell := c.at(i); cell != "" {
			bitutil.SetBit(c.present, i)
			if c.mostly != 0 && isNumber(cell) {
				cell = readNumber(cell).exact(c.mostly).String()
			}
			// A space that was pasted from a web page would split a group in two that look alike.
			all = append(all, strings.ReplaceAll(shown(cell), "\u00a0", " ")...)
		}
		ends[i+1] = int32(len(all)) //nolint:gosec // input is limited far below 2 GB
	}
	return c.array(arrow.BinaryTypes.String, arrow.GetBytes(ends), all)
}

// mostPlaces is where exactness ends: a value with more is the outcome of a division, not an amount that someone set.
const mostPlaces = 12

func (c *column) numbers(way int) arrow.Array {
	switch c.unit {
	case "":
	case "%":
		c.note("holds percentages as fractions: 15%% is 0.15.")
	case marked:
		c.note("marks debits and credits: debits (D) are negative here, and credits (C) positive.")
	default:
		c.note("is in %s.", c.unit)
	}
	digits, scale := c.whole[way]+c.places[way], int32(c.places[way]) //nolint:gosec // a cell has few digits
	scaled := func(i int) int64 {
		value := c.parsed[i].value
		for range scale - c.parsed[i].ways[way] {
			value *= 10
		}
		return value
	}
	switch {
	case digits > mostDigits || scale > mostPlaces:
		return fixed(c, arrow.PrimitiveTypes.Float64, func(i int) float64 { return readNumber(c.at(i)).exact(c.ways).InexactFloat64() })
	case digits > shortDigits:
		return fixed(c, &arrow.Decimal128Type{Precision: mostDigits, Scale: scale}, func(i int) decimal128.Num {
			return decimal128.FromBigInt(readNumber(c.at(i)).exact(c.ways).Shift(scale).BigInt())
		})
	case scale == 0:
		return fixed(c, arrow.PrimitiveTypes.Int64, scaled)
	}
	return fixed(c, &arrow.Decimal128Type{Precision: shortDigits, Scale: scale}, func(i int) decimal128.Num { return decimal128.FromI64(scaled(i)) })
}
