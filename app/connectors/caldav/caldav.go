// Package caldav keeps events on a CalDAV server (RFC 4791), and invites to them by mail (RFC 6047).
// It asks for no scheduling from the server, so any will do.
package caldav

import (
	"context"
	"encoding/xml"
	"net/http"
	"net/url"
	"strings"
	"time"

	"deskhand/app/connectors/rest"
)

// Account is a server, and an account that may write one calendar and read people's.
type Account struct {
	// URL is the calendar that holds the booked meetings.
	URL string
	// Homes is where a person's calendars are, on the same server, with {email} or {user} for the person.
	Homes string
	// Domains are those whose addresses have a user name here: the part before the @.
	Domains   []string
	Username  string
	Password  rest.Secret
	Organizer string
	// Zone is that of whole days, and of times without one, in a calendar that names none.
	Zone func() *time.Location
	// Mail sends an invitation. Its errors are those of package rest.
	Mail func(context.Context, Invitation) error
}

// Calendar implements booking.Calendar.
type Calendar struct {
	Account
	client *rest.Client
}

// Connect returns the account's calendar.
func Connect(link rest.Link, account Account) Calendar {
	return Calendar{account, &rest.Client{
		Link: link, Base: account.URL, Credential: rest.Basic(account.Username, account.Password), Explain: func([]byte) (string, bool) { return "", false },
	}}
}

// resource is one response of a WebDAV multistatus.
type resource struct {
	Href        string     `xml:"href"`
	Calendar    []struct{} `xml:"propstat>prop>resourcetype>calendar"`
	Transparent []struct{} `xml:"propstat>prop>schedule-calendar-transp>transparent"`
	Zone        []string   `xml:"propstat>prop>calendar-timezone"`
	Data        []string   `xml:"propstat>prop>calendar-data"`
}

// query makes a PROPFIND or a REPORT of a collection and its members, whose addresses it makes whole.
func (c Calendar) query(ctx context.Context, method, address, body string) ([]resource, error) {
	data, err := c.client.Do(ctx, rest.Request{
		Method: method, Address: address, Body: []byte(xml.Header + body), Header: http.Header{"Depth": {"1"}, "Content-Type": {"application/xml; charset=utf-8"}},
	})
	if err != nil {
		return nil, err
	}
	var answer struct {
		XMLName   xml.Name   `xml:"DAV: multistatus"`
		Resources []resource `xml:"response"`
	}
	if err := xml.Unmarshal(data, &answer); err != nil {
		return nil, rest.Refuse("the answer is not CalDAV; check the address")
	}
	base, err := url.Parse(address)
	for i := 0; err == nil && i < len(answer.Resources); i++ {
		var whole *url.URL
		if whole, err = base.Parse(strings.TrimSpace(answer.Resources[i].Href)); err == nil {
			answer.Resources[i].Href = whole.String()
		}
	}
	if err != nil {
		return nil, rest.Refuse("the answer holds an address that cannot be read")
	}
	return answer.Resources, nil
}
