package scim

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	protocol "github.com/elimity-com/scim"
	"github.com/scim2/filter-parser/v2"
)

// selection is a set of attributes. A name with no selection under it stands for the whole attribute.
type selection map[string]selection

// projection is the attributes that a client asks for, or else those that it asks to be spared.
type projection struct {
	named selection
	only  bool
}

func listed(r *http.Request, parameter string) []string {
	return strings.FieldsFunc(strings.Join(r.URL.Query()[parameter], ","), func(letter rune) bool { return letter == ',' })
}

func (k *kind) asked(r *http.Request) projection {
	return k.project(listed(r, "attributes"), listed(r, "excludedAttributes"))
}

func (k *kind) project(only, without []string) projection {
	p := projection{named: selection{}, only: len(only) > 0}
	if !p.only {
		only = without
	}
	for _, name := range only {
		p.named.add(k.stepsTo(strings.TrimSpace(name)))
	}
	return p
}

// stepsTo returns the names that lead to an attribute, or none if there is no such attribute.
func (k *kind) stepsTo(name string) []string {
	for _, extension := range k.extensions {
		if strings.EqualFold(name, extension.ID) {
			return []string{extension.ID}
		}
	}
	name, _, _ = strings.Cut(name, "[")
	path, _ := filter.ParseAttrPath([]byte(name))
	attribute, extension, _ := k.attribute(path.URI(), path.AttributeName)
	if path.AttributeName == "" || attribute.Name() == "" {
		return nil
	}
	sub, _ := attribute.SubAttributes().ContainsAttribute(path.SubAttributeName())
	return slices.DeleteFunc([]string{extension, attribute.Name(), sub.Name()}, func(step string) bool { return step == "" })
}

func (s selection) add(steps []string) {
	if len(steps) == 0 {
		return
	}
	inner, named := s[steps[0]]
	switch {
	case len(steps) == 1:
		s[steps[0]] = nil
	case !named:
		s[steps[0]] = selection{}
		s[steps[0]].add(steps[1:])
	case inner != nil:
		inner.add(steps[1:])
	}
}

func (p projection) shows(name string) bool {
	inner, named := p.named[name]
	return inner != nil || named == p.only
}

func (p projection) trim(attributes object) {
	maps.DeleteFunc(attributes, func(name string, value any) bool {
		if inner := p.named[name]; inner != nil {
			for _, item := range listOf(value) {
				projection{inner, p.only}.trim(complexOf(item))
			}
		}
		return !p.shows(name)
	})
}

func (h handler) resource(r *row, shown projection) (resource protocol.Resource, err error) {
	if shown.shows(h.related) {
		err = h.addRelated(r.attributes, r.id)
	}
	shown.trim(r.attributes)
	return protocol.Resource{ID: r.id, Attributes: prune(r.attributes), Meta: protocol.Meta{Created: &r.created, LastModified: &r.modified}}, err
}

func (h handler) location(kind, id string) string { return h.base + "/" + kind + "s/" + id }

// addRelated gives a user their groups, or a group its members.
func (h handler) addRelated(attributes object, id string) error {
	references, err := h.references(h.Base.DB, id)
	values := make([]any, len(references))
	for i, r := range references {
		values[i] = object{"value": r.id, "display": r.name, "$ref": h.location(h.relatedKind, r.id)}
	}
	if len(values) > 0 {
		attributes[h.related] = values
	}
	return err
}
