package knowledge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
)

const (
	mostPages     = 5000
	mostRedirects = 5
	pageTimeout   = 2 * time.Minute
)

func webKind(guard *egress.Guard) Kind {
	client := guard.Client(egress.Options{})
	client.CheckRedirect = stayOnHost
	return Kind{Check: checkWeb, Every: 24 * time.Hour, Open: func(c Config, _ func()) Origin { return web{client, c} }}
}

// stayOnHost keeps a page from sending the sync to another listed host, such as a company system, and having that indexed.
func stayOnHost(next *http.Request, before []*http.Request) error {
	from, to := before[0].URL, next.URL
	upgrade := to.Scheme == "https" && to.Port() == "" && strings.EqualFold(to.Hostname(), from.Hostname())
	if len(before) > mostRedirects || egress.HostOf(to) != egress.HostOf(from) && !upgrade {
		return http.ErrUseLastResponse
	}
	return nil
}

func checkWeb(c *Config) error {
	if c.Path != "" || len(c.URLs) == 0 {
		return fault.Invalid("urls", "a web source takes the addresses of its pages, and no path")
	}
	for i, address := range c.URLs {
		u, err := egress.ParseURL(fmt.Sprintf("urls[%d]", i), strings.TrimSpace(address))
		if err != nil {
			return err
		}
		c.URLs[i] = pageAddress(u)
	}
	return nil
}

func pageAddress(u *url.URL) string {
	bare := *u
	bare.Fragment, bare.RawFragment, bare.Path = "", "", cmp.Or(u.Path, "/")
	return bare.String()
}

// web is some pages, and those that they link to.
type web struct {
	client *http.Client
	Config
}

// visit is a page to fetch. Its links are followed if they start with scope.
type visit struct {
	address, scope string
	depth          int
}

func (w web) List(ctx context.Context, to *Listing) error {
	var queue []visit
	queued := map[string]bool{}
	add := func(v visit) {
		if !queued[v.address] {
			queued[v.address], queue = true, append(queue, v)
		}
	}
	for _, address := range w.URLs {
		add(visit{address: address, depth: w.Depth})
	}
	var failure error
	var linking []string // the starting pages that lead on
	reached, incomplete := false, false
	for i := 0; i < len(queue) && ctx.Err() == nil; i++ {
		if i == mostPages {
			return fmt.Errorf("there are more than %d pages; lower the depth, or start further down", mostPages)
		}
		v := queue[i]
		item, page, err := w.fetch(ctx, v, to.Version(v.address))
		scope, links := v.follow(page)
		if start := v.scope == "" && v.depth > 0; start && len(links) > 0 {
			linking = append(linking, v.address)
		} else if start && err == nil && slices.Contains(strings.Fields(to.Mark), v.address) {
			// Such as a page that asks to sign in. Taken at its word, it would delete all that it used to lead to.
			err, item.Refused = errors.New(cmp.Or(item.Refused, "no longer links to any page")+"; if that is right, change the source's addresses or depth"), ""
			item.Version = ""
		}
		if reached = reached || err == nil; err != nil {
			failure, incomplete = cmp.Or(failure, fmt.Errorf("%s %w", v.address, err)), incomplete || v.depth > 0
			item.Read = failing(err)
		}
		to.Found(item)
		for _, address := range links {
			add(visit{address: address, scope: scope, depth: v.depth - 1})
		}
	}
	to.Mark = strings.Join(linking, " ")
	if !reached || incomplete {
		return cmp.Or(ctx.Err(), failure)
	}
	return ctx.Err()
}

// follow gives the links of a page, which may be nil, that the sync goes on to.
func (v visit) follow(page *htmlPage) (scope string, addresses []string) {
	if page == nil || v.depth == 0 {
		return "", nil
	}
	scope = cmp.Or(v.scope, page.address.ResolveReference(&url.URL{Path: "./"}).String())
	for _, link := range page.links {
		if address := pageAddress(link); address != v.address && strings.HasPrefix(address, scope) && !isPicture(link.Path) {
			addresses = append(addresses, address)
		}
	}
	return scope, addresses
}

func isPicture(name string) bool {
	return slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico"}, strings.ToLower(path.Ext(name)))
}

// fetch gets a page, unless the version that is held is still its own. Its errors are phrases that follow the address.
func (w web) fetch(ctx context.Context, v visit, held string) (Item, *htmlPage, error) {
	item := Item{Key: v.address, Location: v.address, Link: v.address, Title: v.address}
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, v.address, nil)
	if err != nil {
		return item, nil, err
	}
	request.Header.Set("User-Agent", "Deskhand")
	if condition, value, ok := strings.Cut(held, ": "); ok && v.depth == 0 { // a page that is not sent shows no links
		request.Header.Set(condition, value)
	}
	response, err := w.client.Do(request)
	if err != nil {
		return item, nil, fmt.Errorf("cannot be reached: %w", errors.Unwrap(err))
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusNotModified && held != "":
		item.Version = held
	case status == http.StatusNotFound || status == http.StatusGone:
		item.Refused = fmt.Sprintf("is not there (HTTP %d)", status)
	case response.ContentLength > maxBytes:
		item.Refused = tooLarge
	case status == http.StatusOK:
		page, err := readPage(&item, response)
		return item, page, err
	case response.Header.Get("Location") != "":
		return item, nil, fmt.Errorf("leads on to %.200s; name that address instead", response.Header.Get("Location"))
	default:
		return item, nil, fmt.Errorf("answered HTTP %d", status)
	}
	return item, nil, nil
}

func readPage(item *Item, response *http.Response) (page *htmlPage, err error) {
	data, err := io.ReadAll(io.LimitReader(response.Body, maxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("was broken off: %w", err)
	}
	if len(data) > maxBytes {
		item.Refused = tooLarge
		return nil, nil
	}
	header := response.Header
	item.Modified, _ = http.ParseTime(header.Get("Last-Modified")) // without one, it dates from when it was seen to change
	if tag := header.Get("ETag"); tag != "" {
		item.Version = "If-None-Match: " + tag
	} else if !item.Modified.IsZero() {
		item.Version = "If-Modified-Since: " + header.Get("Last-Modified")
	}
	kind, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // the content tells what this does not
	if encoding, name := charset.Lookup(parameters["charset"]); encoding != nil && name != "utf-8" && strings.HasPrefix(kind, "text/") && !utf8.Valid(data) {
		if data, err = encoding.NewDecoder().Bytes(data); err != nil {
			return nil, err
		}
	}
	if item.Name = path.Base(response.Request.URL.Path); strings.Contains(kind, "html") {
		page = scanPage(response.Request.URL, data)
		item.Name, item.Title, data = "page.html", cmp.Or(page.title, item.Title), page.content
	} else if path.Ext(item.Name) != "" {
		item.Title = titleOf(item.Name)
	}
	item.Read = func(context.Context) ([]byte, error) { return data, nil }
	return page, nil
}
