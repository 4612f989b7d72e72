package knowledge

import (
	"bytes"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"deskhand/app/formats/text"
)

// htmlPage is what a sync needs of a web page.
type htmlPage struct {
	address *url.URL
	title   string
	links   []*url.URL
	// content is the page without its menus, which would make every page of a site match their words.
	content []byte
}

// scanPage copies tokens as they were written, so that reading the content later can still tell its character set.
func scanPage(address *url.URL, data []byte) *htmlPage {
	page, base := &htmlPage{address: address}, address
	tokens, menus, inTitle := html.NewTokenizer(bytes.NewReader(data)), 0, false
	for tokens.Next() != html.ErrorToken {
		raw := bytes.Clone(tokens.Raw())
		token := tokens.Token()
		opens := token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
		switch {
		case token.Type == html.TextToken && inTitle && page.title == "":
			title, _ := text.Decode(raw) // a page with no title goes by its address
			page.title = strings.TrimSpace(html.UnescapeString(title))
		case token.Type == html.StartTagToken && token.Data == "nav":
			menus++
		case token.Type == html.EndTagToken && token.Data == "nav":
			menus = max(menus-1, 0)
		case opens && token.Data == "base":
			if link := href(base, token); link != nil {
				base = link
			}
		case opens && token.Data == "a":
			if link := href(base, token); link != nil {
				page.links = append(page.links, link)
			}
		}
		if inTitle = opens && token.Data == "title"; menus == 0 {
			page.content = append(page.content, raw...)
		}
	}
	if menus > 0 { // one was never closed
		page.content = data
	}
	return page
}

func href(base *url.URL, tag html.Token) *url.URL {
	for _, attribute := range tag.Attr {
		if attribute.Key == "href" {
			link, _ := base.Parse(strings.TrimSpace(attribute.Val)) // a broken link leads nowhere
			return link
		}
	}
	return nil
}
