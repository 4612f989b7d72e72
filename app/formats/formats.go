// Package formats holds what the readers of files share: telling a file's format, opening archives,
// and the way to the parsers that are not written in Go.
package formats

import "context"

// Programs runs native parsers where a hostile file can do no harm.
type Programs interface {
	// Output runs a program with the bytes as the read-only file /input, and returns what it printed.
	// It has an empty /tmp, and nothing else of the host but its programs. The error of a program that
	// ran and failed has the method Stderr() string.
	Output(ctx context.Context, input []byte, command ...string) ([]byte, error)
}
