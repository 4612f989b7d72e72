package apispec

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

func fromOpenAPI(document object) *Spec {
	spec, components := &Spec{types: object{}}, child(document, "components")
	for name, schema := range child(components, "schemas") {
		spec.types[name] = convert(schema, false)
	}
	follow := func(node any, section string) object {
		found, _ := node.(object)
		if target := text(found, "$ref"); target != "" {
			return child(child(components, section), lastPart(target))
		}
		return found
	}
	base := ""
	if servers := list(document, "servers"); len(servers) > 0 {
		if address, err := url.Parse(text(servers[0].(object), "url")); err == nil {
			base = address.Path
		}
	}
	for path := range child(document, "paths") {
		item := child(child(document, "paths"), path)
		for _, method := range []string{"get", "post", "put", "patch", "delete"} {
			described := child(item, method)
			if described == nil {
				continue
			}
			op, template := operation{method: strings.ToUpper(method), bodies: map[string]object{}}, base+path
			for _, node := range slices.Concat(list(described, "parameters"), list(item, "parameters")) {
				p := follow(node, "parameters")
				if p["x-multi-segment"] == true {
					template = strings.Replace(template, "{"+text(p, "name")+"}", "{+"+text(p, "name")+"}", 1)
				}
				op.parameters = append(op.parameters, parameter{text(p, "name"), text(p, "in"), p["required"] == true, convert(p["schema"], false)})
			}
			content := child(follow(described["requestBody"], "requestBodies"), "content")
			for media := range content {
				op.bodies[media] = convert(child(content, media)["schema"], false)
			}
			op.path = pathPattern(template)
			spec.operations = append(spec.operations, op)
		}
	}
	return spec
}

func fromDiscovery(document object) *Spec {
	spec := &Spec{types: object{}}
	for name, schema := range child(document, "schemas") {
		spec.types[name] = convert(schema, true)
	}
	var add func(parent object)
	add = func(parent object) {
		for name := range child(parent, "methods") {
			method := child(child(parent, "methods"), name)
			op := operation{method: text(method, "httpMethod"), path: pathPattern("/" + text(document, "servicePath") + text(method, "path"))}
			for _, parameters := range []object{child(method, "parameters"), child(document, "parameters")} {
				for name := range parameters {
					p := child(parameters, name)
					op.parameters = append(op.parameters, parameter{name, text(p, "location"), p["required"] == true, convert(p, true)})
				}
			}
			if request := child(method, "request"); request != nil {
				op.bodies = map[string]object{"application/json": convert(request, true)}
			}
			spec.operations = append(spec.operations, op)
		}
		for _, resource := range child(parent, "resources") {
			add(resource.(object))
		}
	}
	add(document)
	return spec
}

var placeholder = regexp.MustCompile(`\\\{[^}]*\}`)

// pathPattern matches a template, in which {name} is one segment and {+name} several.
func pathPattern(template string) *regexp.Regexp {
	return regexp.MustCompile("^" + placeholder.ReplaceAllStringFunc(regexp.QuoteMeta(template), func(name string) string {
		if strings.Contains(name, "+") {
			return ".*"
		}
		return "[^/]+"
	}) + "$")
}

// convert turns a vendor's dialect into JSON Schema. With closed, an object has only the properties that it lists.
func convert(node any, closed bool) object {
	from, _ := node.(object)
	to := object{}
	for key, value := range from {
		switch key {
		case "$ref":
			to[key] = reference(lastPart(text(from, key)))[key]
		case "type":
			if value != "any" {
				to[key] = value
			}
		case "enum", "const", "maxLength", "minLength", "maxItems", "minItems":
			to[key] = value
		case "required":
			if names := list(from, key); names != nil {
				to[key] = names
			}
		case "minimum", "maximum":
			if bound, ok := value.(string); ok {
				value = typed(object{"type": "number"}, bound)
			}
			to[key] = value
		case "items", "additionalProperties":
			if to[key] = value; child(from, key) != nil {
				to[key] = convert(value, closed)
			}
		case "properties":
			properties := object{}
			for name, schema := range child(from, key) {
				properties[name] = convert(schema, closed)
			}
			to[key] = properties
		case "allOf", "anyOf", "oneOf":
			var parts []any
			for _, part := range list(from, key) {
				schema := convert(part, closed)
				// Vendors close one part of a whole and mean the whole. Read strictly, nothing would be valid.
				if key == "allOf" && schema["additionalProperties"] == false {
					delete(schema, "additionalProperties")
					to["unevaluatedProperties"] = false
				}
				parts = append(parts, schema)
			}
			// Their alternatives overlap too, so that a valid value often fits more than one.
			to[strings.Replace(key, "oneOf", "anyOf", 1)] = parts
		}
	}
	if closed && to["properties"] != nil && to["additionalProperties"] == nil {
		to["additionalProperties"] = false
	}
	if from["nullable"] == true {
		return object{"anyOf": []any{to, object{"type": "null"}}}
	}
	return to
}
