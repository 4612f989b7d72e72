package scim

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	protocol "github.com/elimity-com/scim"
	scimerrors "github.com/elimity-com/scim/errors"
	scimfilter "github.com/elimity-com/scim/filter"
	"github.com/elimity-com/scim/schema"
	"github.com/scim2/filter-parser/v2"
)

// operation is one step of a PATCH, with its names spelt as the schema has them. The library checks these, and applies none.
type operation struct {
	op        string
	attribute schema.CoreAttribute
	filter    filter.Expression
	sub       string
	value     any
}

// patch applies the operations, and returns those that are about a group's members.
func (k *kind) patch(attributes object, operations []protocol.PatchOperation) (seats []operation, err error) {
	for _, step := range operations {
		if step.Path == nil {
			return nil, scimerrors.ScimErrorInvalidPath // standardise gives every other operation one
		}
		path := step.Path.AttributePath
		attribute, extension, _ := k.attribute(path.URI(), path.AttributeName)
		sub, _ := attribute.SubAttributes().ContainsAttribute(cmp.Or(path.SubAttributeName(), step.Path.SubAttributeName()))
		o := operation{op: step.Op, attribute: attribute, filter: k.mend(step.Path.ValueExpression), sub: sub.Name(), value: step.Value}
		switch {
		case attribute.Name() == members:
			seats = append(seats, o)
		case attribute.Name() == k.related, o.op == protocol.PatchOperationRemove && attribute.Required():
			return nil, explain(scimerrors.ScimErrorMutability, "%s cannot be changed in this way.", attribute.Name())
		case extension != "":
			holder := orEmpty(attributes[extension])
			attributes[extension], holder[attribute.Name()] = holder, o.applyTo(holder[attribute.Name()])
		default:
			attributes[attribute.Name()] = o.applyTo(attributes[attribute.Name()])
		}
	}
	prune(attributes)
	return seats, nil
}

func orEmpty(value any) object {
	if o := complexOf(value); o != nil {
		return o
	}
	return object{}
}

// prune drops what is unassigned, which the standard takes as the same as absent.
func prune(attributes object) object {
	maps.DeleteFunc(attributes, func(_ string, value any) bool {
		if inner, ok := value.(object); ok {
			return len(prune(inner)) == 0
		}
		return len(listOf(value)) == 0
	})
	return attributes
}

// applyTo returns an attribute's next value.
func (o operation) applyTo(present any) any {
	switch remove := o.op == protocol.PatchOperationRemove; {
	case o.attribute.MultiValued() && (o.filter != nil || o.sub != ""):
		return o.applyToSelected(listOf(present))
	case o.attribute.MultiValued():
		return o.applyToList(listOf(present))
	case remove && o.sub == "":
		return nil
	case o.attribute.HasSubAttributes():
		return o.applyToComplex(orEmpty(present))
	}
	return o.value
}

func (o operation) applyToComplex(present object) object {
	switch {
	case o.op == protocol.PatchOperationRemove:
		delete(present, o.sub)
	case o.sub != "":
		present[o.sub] = o.value
	default:
		for _, value := range listOf(o.value) {
			maps.Copy(present, complexOf(value))
		}
	}
	return present
}

func (o operation) applyToList(present []any) []any {
	given, listed := o.value.([]any)
	if o.op == protocol.PatchOperationReplace || !listed {
		return given
	}
	present = slices.DeleteFunc(present, func(item any) bool {
		return slices.ContainsFunc(given, func(other any) bool {
			value := complexOf(other)["value"]
			return reflect.DeepEqual(item, other) || o.op == protocol.PatchOperationRemove && value != nil && value == complexOf(item)["value"]
		})
	})
	if o.op == protocol.PatchOperationRemove {
		return present
	}
	return withPrimaryOf(given, append(present, given...))
}

func (o operation) applyToSelected(present []any) []any {
	var all, selected []any
	for _, item := range present {
		switch value := orEmpty(item); {
		case !o.selects(value):
			all = append(all, item)
		case o.op != protocol.PatchOperationRemove || o.sub != "":
			all, selected = append(all, o.applyToComplex(value)), append(selected, value)
		}
	}
	// Entra sets emails[type eq "work"].value whether or not there is such an address yet.
	if selected == nil && o.op != protocol.PatchOperationRemove {
		described := object{}
		for _, e := range comparisons(o.filter) {
			described[e.AttributePath.AttributeName] = e.CompareValue
		}
		valid, _ := o.attribute.ValidateSingular(described) // a filter that describes no value starts an empty one
		selected = []any{o.applyToComplex(orEmpty(valid))}
		all = append(all, selected...)
	}
	return withPrimaryOf(selected, all)
}

// withPrimaryOf leaves one primary value: a changed one that is marked so displaces the others.
func withPrimaryOf(changed, all []any) []any {
	i := slices.IndexFunc(changed, func(item any) bool { return complexOf(item)["primary"] == true })
	for _, item := range all {
		if value := complexOf(item); i >= 0 && value["primary"] == true && !reflect.DeepEqual(item, changed[i]) {
			value["primary"] = false
		}
	}
	return all
}

func (o operation) selects(value object) bool {
	return o.filter == nil || scimfilter.NewFilterValidator(o.filter, schema.Schema{Attributes: o.attribute.SubAttributes()}).PassesFilter(value) == nil
}
