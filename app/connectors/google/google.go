// Package google talks to Google Workspace as a service account with domain-wide delegation.
package google

import (
	"cmp"
	"context"
	"encoding/json"
	"encoding/pem"
	"errors"
	"slices"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/jwt"

	"deskhand/app/connectors/rest"
)

// Google's addresses.
const (
	APIURL   = "https://www.googleapis.com"
	TokenURL = "https://oauth2.googleapis.com/token" //nolint:gosec // an address
)

// Account is a service account, and the user whom it acts as.
type Account struct {
	// Key is the account's key file, which is JSON. The address for tokens that it names is not used.
	Key     rest.Secret
	Subject string
	Scopes  []string
	// APIURL and TokenURL are those of a private endpoint, or empty.
	APIURL, TokenURL string
}

// Connect returns a client that signs in when it is first used.
func Connect(link rest.Link, account Account) *rest.Client {
	signIn := func(ctx context.Context, file string) (oauth2.TokenSource, error) {
		var key struct {
			Email string `json:"client_email"`
			ID    string `json:"private_key_id"`
			PEM   string `json:"private_key"`
		}
		err := json.Unmarshal([]byte(strings.TrimPrefix(file, "\uFEFF")), &key)
		if block, _ := pem.Decode([]byte(key.PEM)); err != nil || block == nil || key.Email == "" {
			return nil, errors.New("the secret is not a service account's key; store the whole JSON file that Google gave")
		}
		return (&jwt.Config{
			Email: key.Email, PrivateKey: []byte(key.PEM), PrivateKeyID: key.ID, Subject: account.Subject, Scopes: account.Scopes,
			TokenURL: cmp.Or(account.TokenURL, TokenURL),
		}).TokenSource(ctx), nil
	}
	return &rest.Client{Link: link, Base: cmp.Or(account.APIURL, APIURL), Credential: rest.Bearer(link, account.Key, signIn), Explain: explain}
}

type problem struct{ Reason string }

// explain knows that Google throttles with 403 too.
func explain(body []byte) (message string, throttled bool) {
	var answer struct {
		Error struct {
			Message string
			Errors  []problem
		}
	}
	_ = json.Unmarshal(body, &answer) // the status speaks for any other body
	return answer.Error.Message, slices.ContainsFunc(answer.Error.Errors, func(p problem) bool {
		return p.Reason == "rateLimitExceeded" || p.Reason == "userRateLimitExceeded"
	})
}
