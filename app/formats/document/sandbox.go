package document

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"deskhand/app/formats"
)

// sandbox marks the failures that are not the file's fault, so that none of them ends as a note or a refusal.
type sandbox struct{ programs formats.Programs }

var notInstalled = regexp.MustCompile(`(?m)^sandbox: .*: command not found$|^ModuleNotFoundError`)

type sandboxError struct{ error }

func (e sandboxError) Unwrap() error { return e.error }

func isSandboxError(err error) bool { return errors.As(err, new(sandboxError)) }

// Output implements formats.Programs.
func (s sandbox) Output(ctx context.Context, input []byte, command ...string) ([]byte, error) {
	output, err := s.programs.Output(ctx, input, command...)
	if stderr, ran := complaint(err); err != nil && (!ran || notInstalled.MatchString(stderr)) {
		return nil, sandboxError{err}
	}
	return output, err
}

// parse runs a parser, and words its failure as a refusal of the file.
func (s sandbox) parse(ctx context.Context, input []byte, command ...string) ([]byte, error) {
	output, err := s.Output(ctx, input, command...)
	switch stderr, _ := complaint(err); {
	case err == nil || isSandboxError(err):
		return output, err
	case strings.Contains(stderr, "Incorrect password"):
		return nil, formats.ErrEncrypted
	}
	return nil, formats.ErrDamaged
}

// complaint returns what a program said, if it ran and failed.
func complaint(err error) (stderr string, ran bool) {
	// The error is not unwrapped, since that of a sandbox that never started may wrap the failure of its own program.
	failed, ran := err.(interface{ Stderr() string })
	if !ran {
		return "", false
	}
	return failed.Stderr(), true
}
