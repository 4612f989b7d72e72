package scim

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	protocol "github.com/elimity-com/scim"
	scimfilter "github.com/elimity-com/scim/filter"
	"github.com/scim2/filter-parser/v2"

	"deskhand/app/core/store"
)

// GetAll implements protocol.ResourceHandler.
func (h handler) GetAll(r *http.Request, params protocol.ListRequestParams) (protocol.Page, error) {
	return h.page(params, h.asked(r))
}

// Search implements protocol.ResourceSearcher.
func (h handler) Search(_ *http.Request, p protocol.SearchParams) (protocol.Page, error) {
	params := protocol.ListRequestParams{Count: p.Count, StartIndex: p.StartIndex, FilterValidator: p.FilterValidator}
	return h.page(params, h.project(p.Attributes, p.ExcludedAttributes))
}

// page lists in the order of creation, which stays put while a client pages.
func (h handler) page(params protocol.ListRequestParams, shown projection) (protocol.Page, error) {
	rows, total, err := h.find(params)
	page := protocol.Page{TotalResults: total, Resources: make([]protocol.Resource, len(rows))}
	for i := 0; i < len(rows) && err == nil; i++ {
		page.Resources[i], err = h.resource(&rows[i], shown)
	}
	if err != nil {
		return page, public(err)
	}
	return page, nil
}

func (h handler) find(params protocol.ListRequestParams) (rows []row, total int, err error) {
	db := h.Base.DB
	if params.FilterValidator == nil {
		if total, err = store.Value[int](db, `SELECT count(*) FROM `+h.table); err == nil {
			rows, err = store.All(db, rowFields, h.selectRows(`ORDER BY position LIMIT ? OFFSET ?`), params.Count, params.StartIndex-1)
		}
		return rows, total, err
	}
	expression := h.mend(params.FilterValidator.GetFilter())
	passes := h.matcher(expression)
	where, args := h.narrow(expression)
	candidates, err := store.All(db, rowFields, h.selectRows(where+` ORDER BY position`), args...)
	for _, r := range candidates {
		passed, err := passes(&r)
		if err != nil {
			return nil, 0, err
		}
		if !passed {
			continue
		}
		if total++; total >= params.StartIndex && len(rows) < params.Count {
			rows = append(rows, r)
		}
	}
	return rows, total, err
}

// narrow spares the look-ups that a provider makes before each write from reading every row.
func (k *kind) narrow(expression filter.Expression) (where string, args []any) {
	values := pinned(expression)
	if name, ok := values[strings.ToLower(k.unique)]; ok {
		return `WHERE name = ?`, []any{strings.ToLower(name)}
	}
	if id, ok := values["id"]; ok {
		return `WHERE id = ?`, []any{id}
	}
	if id, ok := values["externalid"]; ok {
		return `WHERE external_id = ?`, []any{id}
	}
	if list, ok := expression.(*filter.ValuePath); ok && strings.EqualFold(list.AttributePath.AttributeName, "emails") {
		if address, ok := pinned(list.ValueFilter)["value"]; ok {
			return `WHERE id IN (SELECT member FROM scim_emails WHERE address = ?)`, []any{strings.ToLower(address)}
		}
	}
	return "", nil
}

func (h handler) matcher(expression filter.Expression) func(*row) (bool, error) {
	whole := h.schema
	whole.Attributes = slices.Concat(whole.Attributes, common)
	validator := scimfilter.NewFilterValidator(expression, whole, h.extensions...)
	needsRelated := strings.Contains(strings.ToLower(fmt.Sprint(expression)), h.related)
	return func(r *row) (passed bool, err error) {
		flat := maps.Clone(r.attributes)
		flat["id"], flat["meta"] = r.id, object{
			"resourceType": h.name, "created": r.created.Format(time.RFC3339), "lastModified": r.modified.Format(time.RFC3339),
		}
		for _, extension := range h.extensions { // as the library looks for them
			for name, value := range complexOf(flat[extension.ID]) {
				flat[extension.ID+":"+name] = value
			}
		}
		if needsRelated {
			err = h.addRelated(flat, r.id)
		}
		return validator.PassesFilter(flat) == nil, err
	}
}
