package document

import (
	"strconv"

	"github.com/beevik/etree"
)

// child follows a path of local names. Like the three functions below, it takes nil.
func child(e *etree.Element, names ...string) *etree.Element {
	for _, name := range names {
		if e == nil {
			return nil
		}
		e = e.SelectElement(name)
	}
	return e
}

func attribute(e *etree.Element, key string) string {
	if e == nil {
		return ""
	}
	return e.SelectAttrValue(key, "")
}

// descendants returns the outermost elements of a name, in the order written.
func descendants(e *etree.Element, name string) (found []*etree.Element) {
	for _, inner := range content(e) {
		if inner.Tag == name {
			found = append(found, inner)
		} else {
			found = append(found, descendants(inner, name)...)
		}
	}
	return found
}

// content returns an element's children, or only one of them where they are alternative forms of the same thing.
func content(e *etree.Element) []*etree.Element {
	if e == nil {
		return nil
	}
	children := e.ChildElements()
	if e.Tag == "AlternateContent" {
		return children[:min(1, len(children))]
	}
	return children
}

func byAttribute(parent *etree.Element, name, key string) map[string]*etree.Element {
	index := map[string]*etree.Element{}
	for _, e := range descendants(parent, name) {
		index[attribute(e, key)] = e
	}
	return index
}

// integer reads a number within bounds. Anything else is the lower bound.
func integer(s string, low, high int) int {
	n, _ := strconv.Atoi(s)
	return min(max(n, low), high)
}

func isTrue(s string) bool { return s == "1" || s == "true" || s == "on" }
