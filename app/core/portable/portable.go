// Package portable is how configuration leaves a site and how a hub's policy enters it.
//
// A kind that is only reported needs an Export in its config.Kind. One that a hub can also publish adds a [Policy].
package portable

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"maps"
	"net/url"
	"slices"
	"sync"
)

// Item is the fields of one value that may leave the site.
type Item map[string]jsontext.Value

// Items are a kind's values, by the names that people know them by. A kind with only one has it under "".
type Items map[string]Item

// Encode gives equal values equal bytes.
func Encode(value any) jsontext.Value {
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // configuration holds only what JSON can carry
	}
	return data
}

// Pick takes the named fields of a struct. A field that is added later stays at the site until somebody names it.
func Pick(value any, fields ...string) Item {
	var item Item
	_ = json.Unmarshal(Encode(value), &item) // an object that was just encoded
	maps.DeleteFunc(item, func(name string, _ jsontext.Value) bool { return !slices.Contains(fields, name) })
	return item
}

// With adds a field that is worked out.
func (i Item) With(field string, value any) Item {
	i[field] = Encode(value)
	return i
}

// Servers cuts addresses down to scheme and host, since a path or a query can hold a key.
func Servers(addresses ...string) (servers []string) {
	for _, address := range addresses {
		if u, err := url.Parse(address); err == nil && u.Host != "" {
			servers = append(servers, u.Scheme+"://"+u.Host)
		}
	}
	return servers
}

// Kinds knows every kind of configuration that travels.
type Kinds struct {
	mu        sync.RWMutex
	exports   map[string]func() Items
	published map[string]Published
}

// NewKinds returns an empty registry.
func NewKinds() *Kinds {
	return &Kinds{exports: map[string]func() Items{}, published: map[string]Published{}}
}

// Report has a kind reported to the hub. export gives no secret, private employee or content of a task.
func (k *Kinds) Report(name string, export func() Items) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.exports[name] = export
}

// Publish lets a hub publish a kind, and a site take it.
func (k *Kinds) Publish(name string, kind Published) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.published[name] = kind
}

// Export returns all that is reported, by kind.
func (k *Kinds) Export() map[string]Items {
	k.mu.RLock()
	defer k.mu.RUnlock()
	all := map[string]Items{}
	for name, export := range k.exports {
		all[name] = export()
	}
	return all
}

// Published returns the kinds that a policy can hold, by name.
func (k *Kinds) Published() map[string]Published {
	k.mu.RLock()
	defer k.mu.RUnlock()
	return maps.Clone(k.published)
}
