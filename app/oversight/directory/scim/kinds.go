package scim

import (
	"slices"

	"github.com/elimity-com/scim/optional"
	"github.com/elimity-com/scim/schema"

	"deskhand/app/core/store"
)

// object is a resource's attributes, or a complex attribute. The schemas give it its shape, and the library checks that.
type object = map[string]any

const (
	externalID = schema.CommonAttributeExternalID
	members    = "members"
)

// kind is a type of resource, and how it is stored.
type kind struct {
	name, table string
	// unique is the attribute that no two share, in any case.
	unique     string
	schema     schema.Schema
	extensions []schema.Schema
	// related is the attribute that is kept in scim_seats, and relatedQuery gives each value with its name.
	related, relatedKind, relatedQuery string
}

var (
	users = &kind{
		name: "User", table: "scim_users", unique: "userName",
		schema: userSchema(), extensions: []schema.Schema{schema.ExtensionEnterpriseUser()},
		related: "groups", relatedKind: "Group",
		relatedQuery: `SELECT g.id, g.attributes ->> 'displayName' FROM scim_seats s JOIN scim_groups g ON g.id = s.group_id WHERE s.member = ?`,
	}
	groups = &kind{
		name: "Group", table: "scim_groups", unique: "displayName", schema: groupSchema(),
		related: members, relatedKind: "User",
		relatedQuery: `SELECT u.id, u.name FROM scim_seats s JOIN users u ON u.id = s.member WHERE s.group_id = ?`,
	}
)

// userSchema has no password. Okta sends a made-up one, and the library drops what a schema lacks.
func userSchema() schema.Schema {
	s := schema.CoreUserSchema()
	s.Attributes = slices.DeleteFunc(s.Attributes, func(a schema.CoreAttribute) bool { return a.Name() == "password" })
	return s
}

// groupSchema holds users only, as a team does.
func groupSchema() schema.Schema {
	s := schema.CoreGroupSchema()
	s.Attributes = schema.Attributes{
		s.Attributes[0],
		schema.ComplexCoreAttribute(schema.ComplexParams{
			Name: members, MultiValued: true, Description: optional.NewString("The users in the group."),
			SubAttributes: []schema.SimpleParams{
				schema.SimpleStringParams(schema.StringParams{Name: "value", Mutability: schema.AttributeMutabilityImmutable()}),
				schema.SimpleReferenceParams(schema.ReferenceParams{
					Name: "$ref", Mutability: schema.AttributeMutabilityImmutable(), ReferenceTypes: []schema.AttributeReferenceType{"User"},
				}),
				schema.SimpleStringParams(schema.StringParams{Name: "display", Mutability: schema.AttributeMutabilityReadOnly()}),
			},
		}),
	}
	return s
}

var common = schema.Attributes(schema.CommonAttributes())

// attribute finds an attribute by any spelling. The extension is the id of its schema, or empty for the resource's own.
func (k *kind) attribute(uri, name string) (found schema.CoreAttribute, extension string, ok bool) {
	if uri == "" || uri == k.schema.ID {
		for _, own := range []schema.Attributes{k.schema.Attributes, common} {
			if found, ok = own.ContainsAttribute(name); ok {
				return found, "", true
			}
		}
	}
	for _, s := range k.extensions {
		if found, ok = s.Attributes.ContainsAttribute(name); ok && (uri == "" || uri == s.ID) {
			return found, s.ID, true
		}
	}
	return found, "", false
}

type reference struct{ id, name string }

func (k *kind) references(q store.Querier, id string) ([]reference, error) {
	return store.All(q, func(r *reference) []any { return []any{&r.id, &r.name} }, k.relatedQuery, id)
}

func text(value any) string {
	s, _ := value.(string)
	return s
}

func complexOf(value any) object {
	o, _ := value.(object)
	return o
}

// listOf takes a lone value as a list of one.
func listOf(value any) []any {
	if list, ok := value.([]any); ok || value == nil {
		return list
	}
	return []any{value}
}
