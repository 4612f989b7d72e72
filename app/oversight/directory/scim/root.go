package scim

import (
	"net/http"

	protocol "github.com/elimity-com/scim"
	scimerrors "github.com/elimity-com/scim/errors"
)

// everything answers a search of all kinds at once: users first, and then groups.
type everything []handler

// GetAll implements protocol.RootQueryHandler.
func (all everything) GetAll(r *http.Request, p protocol.ListRequestParams) (protocol.Page, error) {
	return all.Search(r, protocol.SearchParams{
		Count: p.Count, StartIndex: p.StartIndex, Filter: r.URL.Query().Get("filter"),
		Attributes: listed(r, "attributes"), ExcludedAttributes: listed(r, "excludedAttributes"),
	})
}

// Search implements protocol.ResourceSearcher.
func (all everything) Search(r *http.Request, p protocol.SearchParams) (protocol.Page, error) {
	whole, understood := protocol.Page{Resources: []protocol.Resource{}}, false
	for _, h := range all {
		part := p
		if p.Filter != "" {
			fitting := protocol.ValidateFilterForResourceTypes(p.Filter, []protocol.ResourceType{h.resourceType()})
			if len(fitting) == 0 {
				continue
			}
			part.FilterValidator = &fitting[0].Validator
		}
		part.StartIndex, part.Count, understood = max(p.StartIndex-whole.TotalResults, 1), p.Count-len(whole.Resources), true
		page, err := h.Search(r, part)
		if err != nil {
			return whole, err
		}
		schemas := []string{h.schema.ID}
		for _, extension := range h.extensions {
			schemas = append(schemas, extension.ID)
		}
		for _, resource := range page.Resources { // here the library does not know their kind
			resource.Attributes["schemas"], resource.Attributes["meta"] = schemas, object{"resourceType": h.name, "location": h.location(h.name, resource.ID)}
		}
		whole.TotalResults, whole.Resources = whole.TotalResults+page.TotalResults, append(whole.Resources, page.Resources...)
	}
	if !understood {
		return whole, scimerrors.ScimErrorInvalidFilter
	}
	return whole, nil
}
