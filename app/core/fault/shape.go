package fault

import (
	"errors"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	validation "github.com/pocketbase/ozzo-validation/v4"
	"github.com/pocketbase/pocketbase/tools/router"
)

// answer is the refusal in PocketBase's shape. The dashboard has one input for a whole list,
// so a fault in "rules[0].when" is put at "rules".
func (e *Error) answer() *router.ApiError {
	answer := &router.ApiError{Status: e.Status, Message: e.Error(), Data: map[string]any{}}
	field, message := e.Field, e.Message
	if part := strings.IndexAny(field, "[."); part > 0 {
		field, message = field[:part], e.Error()
	}
	if field != "" {
		answer.Data[field] = map[string]string{"code": "validation_invalid_value", "message": message}
	}
	return answer
}

// As lets PocketBase's own routes answer with a refusal that a record hook returned.
func (e *Error) As(target any) bool {
	answer, ok := target.(**router.ApiError)
	if ok {
		*answer = e.answer()
	}
	return ok
}

var (
	missingProperty = regexp.MustCompile(`^expected required property (\S+) to be present`)
	requestPart     = regexp.MustCompile(`^(body|query|path|header)(\.|$)`)
)

// FromValidation turns a schema's or a record's validation error into a refusal. Other errors pass through.
func FromValidation(err error) error {
	if fields, ok := errors.AsType[validation.Errors](err); ok {
		for field, cause := range fields {
			return Invalid(field, "%v", cause)
		}
	}
	detail, ok := errors.AsType[*huma.ErrorDetail](err)
	if !ok {
		return err
	}
	field, message := requestPart.ReplaceAllString(detail.Location, ""), detail.Message
	if missing := missingProperty.FindStringSubmatch(message); missing != nil {
		field, message = strings.TrimPrefix(field+"."+missing[1], "."), "is required"
	}
	if field == "" {
		field = "body"
	}
	return Invalid(field, "%s", message)
}
