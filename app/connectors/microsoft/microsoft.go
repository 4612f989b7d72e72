// Package microsoft talks to Microsoft Graph as an app of a tenant.
package microsoft

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"deskhand/app/connectors/rest"
)

// The addresses of the worldwide cloud.
const (
	GraphURL = "https://graph.microsoft.com/v1.0"
	LoginURL = "https://login.microsoftonline.com"
)

// atOnce is how many requests Graph takes from one app for one mailbox.
const atOnce = 4

// App is an app's registration.
type App struct {
	Tenant, ClientID string
	Secret           rest.Secret
	// GraphURL and LoginURL are a national cloud's, or empty.
	GraphURL, LoginURL string
}

// Connect returns a client that signs in when it is first used.
func Connect(link rest.Link, app App) *rest.Client {
	base := cmp.Or(app.GraphURL, GraphURL)
	signIn := func(ctx context.Context, secret string) (oauth2.TokenSource, error) {
		graph, err := url.Parse(base)
		if err != nil {
			return nil, err
		}
		return (&clientcredentials.Config{
			ClientID: app.ClientID, ClientSecret: secret, AuthStyle: oauth2.AuthStyleInParams,
			TokenURL: cmp.Or(app.LoginURL, LoginURL) + "/" + url.PathEscape(app.Tenant) + "/oauth2/v2.0/token",
			Scopes:   []string{graph.Scheme + "://" + graph.Host + "/.default"},
		}).TokenSource(ctx), nil
	}
	return &rest.Client{Link: link, Base: base, Credential: rest.Bearer(link, app.Secret, signIn), Explain: explain, Turns: make(chan struct{}, atOnce)}
}

func explain(body []byte) (message string, throttled bool) {
	var answer struct {
		Error struct{ Code, Message string }
	}
	_ = json.Unmarshal(body, &answer) // the status speaks for any other body
	return strings.Trim(answer.Error.Code+": "+answer.Error.Message, ": "), false
}

type page[T any] struct {
	Value []T    `json:"value"`
	Next  string `json:"@odata.nextLink"`
}

// Each yields a collection's items, page after page. It ends after an error.
func Each[T any](ctx context.Context, c *rest.Client, address string) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for next := address; next != ""; {
			got, err := rest.JSON[page[T]](ctx, c, rest.Request{Method: http.MethodGet, Address: next})
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range got.Value {
				if !yield(item, nil) {
					return
				}
			}
			next = got.Next
		}
	}
}
