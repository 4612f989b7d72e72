package standing

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"deskhand/app/core/api"
	"deskhand/app/core/config"
	"deskhand/app/core/employee"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

// Account is what all of an employee's standing tasks run as. Its id is the employee's.
type Account struct {
	config.Meta
	people.Grant
	Cap string `json:"monthly_cap" pattern:"^([0-9]{1,9}(\\.[0-9]{1,9})?)?$" patternDescription:"a decimal such as 50" doc:"In the site's currency. Empty means none"`
}

// AccountView is an account as a member sees it.
type AccountView struct {
	Account
	SetUp     bool          `json:"set_up" doc:"Otherwise runs use what belongs to the whole company and the employee's team"`
	Month     *Month        `json:"this_month,omitempty" doc:"Like the cap, only for those who may see costs"`
	CanChange bool          `json:"can_change" doc:"The caller may change it, and write the employee's standing tasks"`
	Folders   []NamedFolder `json:"folders" doc:"Those that the caller could have a standing task watch"`
}

func (f *feature) registerAccounts() (err error) {
	d := f.Access.Directory
	f.accounts, err = config.LoadTable(f.Base, "service_accounts", config.Kind[Account]{
		Noun: "service_account", Defaults: f.tidyAccount, Audience: func(a *Account) []string { return f.audienceOf(a.ID) },
		Summary: func(a *Account) string {
			if f.isPrivate(a.ID) {
				return ""
			}
			return fmt.Sprintf("role=%s custom_roles=%v teams=%v groups=%d", a.Role, a.Roles, a.Teams, len(a.Groups))
		},
	})
	d.GrantOf = f.grantOf
	const path = " /api/employees/{slug}/account"
	api.Handle(f.API, api.Route{Pattern: "GET" + path, Summary: "Get an employee's service account, and its use this month"},
		func(_ context.Context, m *people.Member, in *api.Slug) (*api.Versioned[AccountView], error) {
			e, err := api.VisibleEmployee(f.Access, m, in.Slug)
			if err != nil {
				return nil, err
			}
			return f.viewAccount(m, e)
		})
	for method, summary := range map[string]string{"POST": "Set up an employee's service account", "PATCH": "Change a service account, or its cap"} {
		api.Handle(f.API, api.Route{Pattern: method + path, Summary: summary}, func(_ context.Context, m *people.Member, in *struct {
			api.Slug
			api.Change[Account]
		}) (*api.Versioned[AccountView], error) {
			e, err := f.changeAccount(m, in.Slug.Slug, func(tx *store.Tx, e *employee.Employee, present *Account) error {
				if present != nil && method == "POST" {
					return fault.Conflict("This employee already has its service account. Change that one.")
				}
				return f.saveAccount(tx, m, e, present, &in.Change)
			})
			if err != nil {
				return nil, err
			}
			return f.viewAccount(m, e)
		})
	}
	api.Handle(f.API, api.Route{Pattern: "DELETE" + path, Summary: "Remove a service account. Runs then use what belongs to the company and the employee's team"},
		func(_ context.Context, m *people.Member, in *api.Slug) (*api.None, error) {
			_, err := f.changeAccount(m, in.Slug, func(tx *store.Tx, e *employee.Employee, present *Account) error {
				if present != nil && (!d.Covers(m, &present.Grant) || !d.Covers(m, usualGrant(e))) {
					return errHoldsMore
				}
				return f.accounts.Remove(tx, m.ID, e.ID)
			})
			return nil, err
		})
	return err
}

func (f *feature) tidyAccount(a *Account) {
	d := f.Access.Directory
	a.Role, a.Roles, a.Teams = cmp.Or(a.Role, people.Ordinary), d.Roles.IDs(a.Roles), d.Teams.IDs(a.Teams)
	for i, group := range a.Groups {
		a.Groups[i] = label.NormalGroup(group)
	}
}

func usualGrant(e *employee.Employee) *people.Grant {
	if e.Team == "" {
		return &people.Grant{Role: people.Ordinary}
	}
	return &people.Grant{Role: people.Ordinary, Teams: []string{e.Team}}
}

func (f *feature) grantOf(id string) *people.Grant {
	if a := f.accounts.ByID(id); a != nil {
		return &a.Grant
	}
	return usualGrant(f.Access.Employees.ByID(id))
}

var errHoldsMore = fault.Forbidden("This employee's service account holds access that you do not, so you cannot say what it does.")

// mustCover refuses a member whose words could not run with all that an account was given.
func (f *feature) mustCover(m *people.Member, employee string) error {
	if a := f.accounts.ByID(employee); a != nil && !f.Access.Directory.Covers(m, &a.Grant) {
		return errHoldsMore
	}
	return nil
}

func (f *feature) changeAccount(m *people.Member, slug string, change func(*store.Tx, *employee.Employee, *Account) error) (*employee.Employee, error) {
	e, err := api.VisibleEmployee(f.Access, m, slug)
	if err != nil {
		return nil, err
	}
	if !f.Access.May(m, people.Change, e) {
		return nil, fault.Forbidden("You can see this employee, but you cannot change its service account.")
	}
	return e, f.DB.Write(func(tx *store.Tx) error {
		present, err := f.accounts.In(tx, e.ID)
		if err != nil {
			return err
		}
		return change(tx, e, present)
	})
}

// saveAccount lets anyone who may change the employee cap its account, and change a grant only between two that they hold.
func (f *feature) saveAccount(tx *store.Tx, m *people.Member, e *employee.Employee, present *Account, change *api.Change[Account]) error {
	d, edit := f.Access.Directory, config.Edit[Account]{Actor: m.ID, Key: e.ID, IfMatch: change.IfMatch}
	edit.Apply = func(a *Account) error {
		before := usualGrant(e)
		if present != nil {
			before = &present.Grant
		} else {
			a.Grant = *usualGrant(e)
		}
		if err := change.Body.Apply(a); err != nil {
			return err
		}
		f.tidyAccount(a)
		switch same := a.Role == before.Role && slices.Equal(a.Roles, before.Roles) && slices.Equal(a.Teams, before.Teams) && slices.Equal(a.Groups, before.Groups); {
		case same && present != nil:
			return nil
		case len(d.Teams.Keys(a.Teams...)) < len(a.Teams):
			return fault.Invalid("teams", "names a team that does not exist")
		case len(d.Roles.Keys(a.Roles...)) < len(a.Roles):
			return fault.Invalid("custom_roles", "names a role that does not exist")
		case !d.Covers(m, &a.Grant):
			return fault.Forbidden("You can give only the roles, teams and groups that you hold yourself.")
		case present != nil && !d.Covers(m, before):
			return errHoldsMore
		}
		return nil
	}
	_, err := f.accounts.Put(tx, present, edit)
	return err
}

func (f *feature) viewAccount(m *people.Member, e *employee.Employee) (*api.Versioned[AccountView], error) {
	view := &AccountView{Account: Account{Grant: *usualGrant(e)}, Folders: f.watchable(m, e)}
	if a := f.accounts.ByID(e.ID); a != nil {
		view.Account, view.SetUp = *a, true
	}
	view.CanChange = f.Access.May(m, people.Change, e) && f.mustCover(m, e.ID) == nil
	var err error
	if f.Access.SeesCosts(m, e.ID) {
		view.Month, err = f.thisMonth(f.DB, e.ID)
	} else {
		view.Cap, view.Version = "", "" // a version would confirm a guess
	}
	return &api.Versioned[AccountView]{ETag: `"` + view.Version + `"`, Body: view}, err
}
