package rest

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"

	"golang.org/x/oauth2"

	"deskhand/app/formats/text"
)

// Secret reads a secret at the moment that it is needed, so that a new one takes effect at once.
type Secret func() (string, error)

// Basic signs in with a user name and a password.
func Basic(username string, password Secret) Credential {
	return func(_ context.Context, stale string) (string, error) {
		value, err := password()
		if err != nil {
			return "", Refuse("%v", err)
		}
		if stale != "" {
			return "", &Refusal{Status: http.StatusUnauthorized, Message: "the server does not accept the user name and password"}
		}
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(username+":"+value)), nil
	}
}

// Bearer signs in with OAuth 2, and keeps the token until it expires, is refused, or its secret changes.
func Bearer(link Link, secret Secret, source func(ctx context.Context, secret string) (oauth2.TokenSource, error)) Credential {
	client := *link.Reads
	client.Timeout = patience // not every flow heeds its context
	var mu sync.Mutex
	var token *oauth2.Token
	var madeWith string
	return func(ctx context.Context, stale string) (string, error) {
		mu.Lock()
		defer mu.Unlock()
		value, err := secret()
		if err != nil {
			return "", Refuse("%v", err)
		}
		if !token.Valid() || value != madeWith || stale == "Bearer "+token.AccessToken {
			tokens, err := source(context.WithValue(ctx, oauth2.HTTPClient, &client), value)
			if err != nil {
				return "", Refuse("%v", err)
			}
			if token, err = tokens.Token(); err != nil {
				return "", signInError(err, value)
			}
			madeWith = value
		}
		return "Bearer " + token.AccessToken, nil
	}
}

func signInError(err error, secret string) error {
	refused, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return Later(err)
	}
	if status := refused.Response.StatusCode; status/100 == 5 || status == http.StatusTooManyRequests {
		return Later(errors.New("signing in got " + refused.Response.Status))
	}
	var said struct {
		Error       string `json:"error"`
		Description string `json:"error_description"`
	}
	_ = json.Unmarshal(refused.Body, &said) // the status speaks for any other body
	reason, _, _ := strings.Cut(cmp.Or(said.Description, said.Error, refused.Response.Status), "\r\n")
	return Refuse("signing in was refused: %s", text.Prefix(strings.ReplaceAll(reason, secret, "[secret]"), 300))
}
