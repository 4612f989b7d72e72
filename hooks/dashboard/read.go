package dashboard

import (
	"net/http"
	"slices"
	"strings"

	"github.com/pocketbase/pocketbase/core"
	"github.com/pocketbase/pocketbase/tools/search"

	"deskhand/app/core/fault"
)

// admitToRecords runs before PocketBase looks at a collection's rules, which never bind a superuser.
func (g Guard) admitToRecords(e *core.RequestEvent) error {
	if !e.HasSuperuserAuth() {
		return fault.Forbidden("Records are for the dashboard. Use Deskhand's API; /api/openapi.json describes it.")
	}
	collection, err := e.App.FindCachedCollectionByNameOrId(e.Request.PathValue("collection"))
	if err != nil || slices.Contains(g.Absent, collection.Name) {
		return fault.NotFound("collection")
	}
	reading := strings.HasPrefix(e.Request.Pattern, http.MethodGet)
	switch {
	// A member's form lists the company accounts that they sign in with.
	case collection.System && (!reading || collection.Name != core.CollectionNameExternalAuths):
		return fault.Forbidden("Dashboard accounts and sign-in records follow the members. Change the member instead.")
	case collection.IsView() && !reading:
		return fault.Forbidden("This view is read-only. Work on tasks in Deskhand; the audit log never changes.")
	}
	return checkSearch(e)
}

// checkSearch keeps hidden fields out of filters and sorts. A superuser could otherwise
// spell out a password's hash or a token key, one comparison at a time.
func checkSearch(e *core.RequestEvent) error {
	collections, err := e.App.FindAllCollections()
	if err != nil {
		return err
	}
	query, names := e.Request.URL.Query(), &searched{}
	if filter := query.Get(search.FilterQueryParam); len(filter) > search.MaxFilterLength {
		return fault.Invalid("filter", "can be at most %d characters long", search.MaxFilterLength)
	} else if filter != "" {
		if _, err := search.FilterData(filter).BuildExprWithLimit(names, search.DefaultFilterExprLimit); err != nil {
			return fault.Invalid("filter", "%v", err)
		}
	}
	for _, field := range search.ParseSortFromString(query.Get(search.SortQueryParam)) {
		_, _ = field.BuildExpr(names) // only to learn the name; PocketBase reports one that it cannot sort by
	}
	for _, name := range names.all {
		if strings.HasPrefix(name, "@") || slices.ContainsFunc(collections, func(c *core.Collection) bool { return hides(c, name) }) {
			return fault.Forbidden("Hidden fields, @collection and @request cannot be searched or sorted by, and %.80q is one.", name)
		}
	}
	return nil
}

// hides goes by names alone, so it holds whichever relations lead to the field.
func hides(c *core.Collection, path string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == ':' }), func(name string) bool {
		return slices.ContainsFunc(c.Fields, func(f core.Field) bool { return f.GetHidden() && strings.EqualFold(f.GetName(), name) })
	})
}

// searched gathers the fields that PocketBase's own parser finds in a search.
type searched struct {
	search.SimpleFieldResolver
	all []string
}

func (s *searched) Resolve(field string) (*search.ResolverResult, error) {
	s.all = append(s.all, field)
	return &search.ResolverResult{Identifier: "field"}, nil
}

// keepHidden hides again what PocketBase shows a superuser, in expanded records too.
// With a salt, the audit log's digests would confirm guesses at content.
func keepHidden(e *core.RecordEnrichEvent) error {
	record := e.Record
	err := e.Next()
	for _, field := range record.Collection().Fields {
		if field.GetHidden() {
			record.Hide(field.GetName())
		}
	}
	return err
}

// listOurs leaves PocketBase's own collections out of the dashboard's menu.
func (g Guard) listOurs(e *core.CollectionsListRequestEvent) error {
	e.Collections = slices.DeleteFunc(e.Collections, func(c *core.Collection) bool { return c.System || slices.Contains(g.Absent, c.Name) })
	e.Result.Items = e.Collections
	return e.Next()
}
