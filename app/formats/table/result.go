package table

// Kind is what a column holds.
type Kind string

// The kinds, each with the one way that a [Result] spells its values.
const (
	Text    Kind = "text"
	Integer Kind = "integer" // -1234
	Decimal Kind = "decimal" // -1234.50, exact, with the column's places
	Float   Kind = "float"   // 0.3333333333333333, 1e+21, nan, inf: the outcome of a division or an average
	Date    Kind = "date"    // 2027-01-31
	Moment  Kind = "moment"  // 2027-01-31 14:05:00, perhaps with a fraction and an offset
	Bool    Kind = "bool"    // true, false
)

// Numeric reports whether values of the kind are numbers.
func (k Kind) Numeric() bool { return k == Integer || k == Decimal || k == Float }

// Column is a name and a kind.
type Column struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
}

// Result is the answer to a query. A missing value is the empty string.
type Result struct {
	Columns []Column   `json:"columns"`
	Rows    [][]string `json:"rows"`
	// Total counts every row of the answer. Rows may hold only the first ones.
	Total int `json:"total"`
}
