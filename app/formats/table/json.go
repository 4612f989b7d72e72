package table

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

const deepestField = 4

// records reads a list of objects: bare, one to a line, or as members of an object. Other JSON holds no table.
func records(s string) (grids []*grid, err error) {
	var values []gjson.Result
	for decoder := jsontext.NewDecoder(strings.NewReader(s), jsontext.AllowDuplicateNames(true)); ; {
		start := decoder.InputOffset()
		if err := decoder.SkipValue(); errors.Is(err, io.EOF) {
			break
		} else if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return nil, fmt.Errorf("is not valid JSON on line %d: %w", 1+strings.Count(s[:syntax.ByteOffset], "\n"), syntax.Err)
		} else if err != nil {
			return nil, err
		}
		values = append(values, gjson.Parse(s[start:decoder.InputOffset()]))
	}
	list := func(name string, items []gjson.Result) bool {
		if len(items) > 0 && items[0].IsObject() {
			g := &grid{name: name, headed: true}
			grids, err = append(grids, g), g.addObjects(items)
		}
		return err == nil
	}
	switch {
	case len(values) != 1:
		list("", values)
	case values[0].IsArray():
		list("", values[0].Array())
	default:
		values[0].ForEach(func(key, value gjson.Result) bool { return !value.IsArray() || list(key.Str, value.Array()) })
	}
	return grids, err
}

func (g *grid) addObjects(items []gjson.Result) error {
	columns := map[string]int{}
	for i, item := range items {
		if !item.IsObject() {
			return fmt.Errorf("is a list of objects, but item %d is something else", i+1)
		}
		flatten("", item, 1, func(name string, _ gjson.Result) {
			if _, known := columns[name]; !known {
				columns[name] = len(columns)
				g.add(name)
			}
		})
	}
	if len(columns) > maxColumns {
		return errTooLarge
	}
	err, cells := g.endRow(0), make([]gjson.Result, len(columns))
	for i := 0; i < len(items) && err == nil; i++ {
		clear(cells)
		flatten("", items[i], 1, func(name string, value gjson.Result) { cells[columns[name]] = value })
		for _, value := range cells {
			g.add(cellOf(value))
		}
		err = g.endRow(i + 1)
	}
	return err
}

// flatten names a nested field by its path, as in address_city.
func flatten(prefix string, object gjson.Result, depth int, field func(string, gjson.Result)) {
	object.ForEach(func(key, value gjson.Result) bool {
		if value.IsObject() && depth < deepestField {
			flatten(prefix+key.Str+"_", value, depth+1, field)
		} else {
			field(prefix+key.Str, value)
		}
		return true
	})
}

func cellOf(value gjson.Result) string {
	switch value.Type {
	case gjson.Null:
		return ""
	case gjson.Number:
		return native + value.Raw
	case gjson.String:
		return strings.ReplaceAll(value.Str, native, "")
	}
	return value.Raw
}
