// Package fault holds the errors that are meant for the person who caused them.
// Any other error is private: it is logged, and the caller learns only that it happened.
package fault

import (
	"errors"
	"fmt"
	"net/http"
)

// Error is a refusal with its HTTP status and, for bad input, the field at fault.
type Error struct {
	Status  int
	Field   string
	Message string
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Message
	}
	return e.Field + ": " + e.Message
}

// ErrHidden stands in for a private error, once that has been logged.
var ErrHidden = New(http.StatusInternalServerError, "Something went wrong inside Deskhand; the server's log has the cause.")

// New returns a refusal that names no field.
func New(status int, format string, args ...any) error {
	return &Error{Status: status, Message: fmt.Sprintf(format, args...)}
}

// Invalid reports bad input in one field.
func Invalid(field, format string, args ...any) error {
	return &Error{Status: http.StatusBadRequest, Field: field, Message: fmt.Sprintf(format, args...)}
}

// TooLarge reports input past a stated limit.
func TooLarge(field, format string, args ...any) error {
	return &Error{Status: http.StatusRequestEntityTooLarge, Field: field, Message: fmt.Sprintf(format, args...)}
}

// NotFound is the answer both for what does not exist and for what the caller may not see.
func NotFound(what string) error {
	return New(http.StatusNotFound, "There is no such %s.", what)
}

// Forbidden refuses an act on something that the caller can see.
func Forbidden(format string, args ...any) error {
	return New(http.StatusForbidden, format, args...)
}

// Conflict refuses an act that the present state does not allow.
func Conflict(format string, args ...any) error {
	return New(http.StatusConflict, format, args...)
}

// Public returns the refusal inside err, or nil when err is private.
func Public(err error) *Error {
	refusal, _ := errors.AsType[*Error](err)
	return refusal
}

// Within places the field of a refusal under a parent, as in "files[2].name".
func Within(parent string, err error) error {
	if refusal := Public(err); refusal != nil && refusal.Field != "" {
		return &Error{Status: refusal.Status, Field: parent + "." + refusal.Field, Message: refusal.Message}
	}
	return err
}
