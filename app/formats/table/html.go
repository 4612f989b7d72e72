package table

import (
	"errors"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"deskhand/app/formats"
	"deskhand/app/formats/text"
)

// webTables reads the web page that many systems export under the name of a workbook.
func webTables(data []byte) (grids []*grid, err error) {
	decoded, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	page, err := html.Parse(strings.NewReader(decoded))
	if err != nil {
		return nil, formats.ErrDamaged
	}
	var g *grid
	for node := range page.Descendants() {
		switch {
		case node.DataAtom == atom.Table:
			g = &grid{name: strconv.Itoa(len(grids) + 1)}
			grids = append(grids, g)
		case node.DataAtom == atom.Tr && g != nil:
			if err := g.addWebRow(node); err != nil {
				return nil, err
			}
		}
	}
	return grids, nil
}

func (g *grid) addWebRow(tr *html.Node) error {
	for cell := range tr.ChildNodes() {
		if cell.Type != html.ElementNode {
			continue
		}
		var words strings.Builder
		for node := range cell.Descendants() {
			switch {
			case node.DataAtom == atom.Table:
				return g.endRow(len(g.rows) + 1) // it only lays out the table inside
			case node.Type == html.TextNode:
				words.WriteString(node.Data)
			case node.DataAtom == atom.Br:
				words.WriteByte(' ')
			}
		}
		g.add(strings.Join(strings.Fields(words.String()), " "))
		for _, attribute := range cell.Attr {
			if span, _ := strconv.Atoi(attribute.Val); attribute.Key == "colspan" {
				for range min(span, maxColumns) - 1 {
					g.add("")
				}
			} else if attribute.Key == "rowspan" && span > 1 {
				return errRowSpan
			}
		}
	}
	return g.endRow(len(g.rows) + 1)
}

var errRowSpan = errors.New("is a web page whose table has cells that span rows; open it in a spreadsheet, save it as XLSX and attach that")
