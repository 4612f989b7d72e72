package apispec

import (
	"encoding/xml"
	"slices"
	"strings"
)

type csdlField struct {
	Name     string `xml:",attr"`
	Type     string `xml:",attr"`
	Nullable string `xml:",attr"`
}

type csdlType struct {
	Name       string      `xml:",attr"`
	BaseType   string      `xml:",attr"`
	Members    []csdlField `xml:"Member"`
	Properties []csdlField `xml:"Property"`
	Links      []csdlField `xml:"NavigationProperty"`
	Parameters []csdlField `xml:"Parameter"`
}

func fromCSDL(data []byte) (*Spec, error) {
	var document struct {
		Enums    []csdlType `xml:"DataServices>Schema>EnumType"`
		Complex  []csdlType `xml:"DataServices>Schema>ComplexType"`
		Entities []csdlType `xml:"DataServices>Schema>EntityType"`
		Actions  []csdlType `xml:"DataServices>Schema>Action"`
	}
	if err := xml.Unmarshal(data, &document); err != nil { //nolint:gosec // a vendor's description, read only by tests
		return nil, err
	}
	spec, structures := &Spec{types: object{}}, map[string]csdlType{}
	for _, enum := range document.Enums {
		var names []any
		for _, member := range enum.Members {
			names = append(names, member.Name)
		}
		spec.types[enum.Name] = object{"enum": names}
	}
	for _, structure := range slices.Concat(document.Complex, document.Entities) {
		structures[structure.Name] = structure
	}
	for name, structure := range structures {
		var fields []csdlField
		for ; structure.Name != ""; structure = structures[unqualified(structure.BaseType)] {
			fields = slices.Concat(fields, structure.Properties, structure.Links)
		}
		spec.types[name] = csdlObject(fields)
	}
	for _, action := range document.Actions {
		var fields []csdlField
		for _, field := range action.Parameters[1:] { // the first is what the action is called on
			field.Name = strings.ToLower(field.Name[:1]) + field.Name[1:] // as the vendor's reference spells it
			fields = append(fields, field)
		}
		spec.types[action.Name] = csdlObject(fields)
	}
	return spec, nil
}

// csdlObject is closed even for an open type, where a misspelt name would be kept and do nothing.
func csdlObject(fields []csdlField) object {
	properties := object{}
	for _, field := range fields {
		schema := csdlSchema(field.Type)
		if field.Nullable != "false" {
			schema = object{"anyOf": []any{schema, object{"type": "null"}}}
		}
		properties[field.Name] = schema
	}
	return object{"type": "object", "properties": properties, "patternProperties": object{"@": true}, "additionalProperties": false}
}

func csdlSchema(name string) object {
	if item, ok := strings.CutPrefix(name, "Collection("); ok {
		return object{"type": "array", "items": csdlSchema(strings.TrimSuffix(item, ")"))}
	}
	switch {
	case !strings.HasPrefix(name, "Edm."):
		return reference(unqualified(name))
	case name == "Edm.Boolean":
		return object{"type": "boolean"}
	case strings.HasPrefix(name, "Edm.Int"):
		return object{"type": "integer"}
	case name == "Edm.Double", name == "Edm.Single", name == "Edm.Decimal":
		return object{"type": "number"}
	}
	return object{"type": "string"}
}

func unqualified(name string) string { return name[strings.LastIndex(name, ".")+1:] }
