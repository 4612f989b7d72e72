package policy

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"slices"

	"deskhand/app/core/portable"
)

// fourEyes names the kinds that take a second admin. The content of each is its items, by name.
type fourEyes []string

// parts opens an object that the hub has built. Where there is none, it has no parts.
func parts(object jsontext.Value) map[string]jsontext.Value {
	all := map[string]jsontext.Value{}
	_ = json.Unmarshal(object, &all)
	return all
}

// same looks past how the store escapes text.
func same(a, b jsontext.Value) bool { return bytes.Equal(portable.Encode(a), portable.Encode(b)) }

// widens reports whether next can reach a site that last cannot.
func widens(last, next Head) bool {
	return len(last.Groups) > 0 && (len(next.Groups) == 0 || slices.ContainsFunc(next.Groups, func(group string) bool { return !slices.Contains(last.Groups, group) }))
}

// unapproved names, by kind, the items that next would give to a site that last does not give them to.
func (f fourEyes) unapproved(last, next Policy) map[string][]string {
	names := map[string][]string{}
	for _, kind := range f {
		was, is := parts(last.Content[kind]), parts(next.Content[kind])
		for _, name := range sortedKeys(is) {
			if widens(last.Head, next.Head) || !same(was[name], is[name]) {
				names[kind] = append(names[kind], name)
			}
		}
	}
	return names
}

// fields gives all of a policy's content, where a kind's report would leave out formulas and instructions.
func (f fourEyes) fields(p Policy) configuration {
	all := configuration{}
	for kind, content := range p.Content {
		if all[kind] = (portable.Items{}); !slices.Contains(f, kind) {
			all[kind][""] = parts(content)
			continue
		}
		for name, item := range parts(content) {
			all[kind][name] = parts(item)
		}
	}
	return all
}

// follow takes into a proposal what was published while it waited, wherever the proposal changes nothing itself.
// So its approval does not undo an urgent change.
func (f fourEyes) follow(p *Policy, last, next Policy) {
	content := merge(p.Content, last.Content, next.Content)
	for _, kind := range f {
		delete(content, kind)
		if items := merge(parts(p.Content[kind]), parts(last.Content[kind]), parts(next.Content[kind])); len(items) > 0 {
			content[kind] = portable.Encode(items)
		}
	}
	p.hold(content)
	if slices.Equal(p.Groups, last.Groups) {
		if p.Groups = next.Groups; widens(last.Head, next.Head) {
			p.editedBy(next.By)
		}
	}
}

// merge gives is, with what mine changed of was.
func merge(mine, was, is map[string]jsontext.Value) map[string]jsontext.Value {
	merged := maps.Clone(is)
	for _, key := range keysOfBoth(mine, was) {
		if !same(mine[key], was[key]) {
			merged[key] = mine[key]
		}
	}
	maps.DeleteFunc(merged, func(_ string, value jsontext.Value) bool { return value == nil })
	return merged
}
