package store

import (
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"
)

// ID is the key of a plain table. It travels as a string, like a record's id.
type ID int64

func (id ID) String() string { return strconv.FormatInt(int64(id), 10) }

// MarshalText implements encoding.TextMarshaler.
func (id ID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (id *ID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil {
		return errors.New("expected an id")
	}
	*id = ID(n)
	return nil
}

// Below is the upper bound of a newest-first page that follows this id. The zero id starts at the top.
func (id ID) Below() ID {
	if id == 0 {
		return math.MaxInt64
	}
	return id
}

// JSON reads and writes a column as the JSON of what it points to.
type JSON struct{ To any }

// Value implements driver.Valuer.
func (j JSON) Value() (driver.Value, error) {
	data, err := json.Marshal(j.To)
	return string(data), err
}

// Scan implements sql.Scanner.
func (j JSON) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("expected JSON text, found %T", column)
	}
	return json.Unmarshal([]byte(text), j.To)
}

// Millis reads a column of Unix milliseconds into a time.
type Millis struct{ To *time.Time }

// Scan implements sql.Scanner.
func (m Millis) Scan(column any) error {
	n, ok := column.(int64)
	if !ok {
		return fmt.Errorf("expected milliseconds, found %T", column)
	}
	*m.To = time.UnixMilli(n).UTC()
	return nil
}
