package ldap

import (
	"context"
	"slices"

	goldap "github.com/go-ldap/ldap/v3"

	"deskhand/app/core/store"
)

const (
	memberOf = "memberOf"
	// A POSIX group lists people by name, where the others list distinguished names.
	posixMember, posixName = "memberUid", "uid"
	noAttributes           = "1.1"
	mostGroupsFound        = 50
)

// mappedGroup takes only a whole distinguished name: anyone who may add a group somewhere could copy a short one.
func mappedGroup(_ store.Querier, typed string) (string, error) {
	return normalDN(typed), checkDN("group", typed)
}

// climb returns the groups that hold an entry, directly or through other groups. Circles of groups are harmless.
func climb(direct []string, parents func(groups []string) ([]string, error)) (all []string, err error) {
	seen := map[string]bool{}
	for level := direct; err == nil; {
		known := len(all)
		for _, group := range level {
			if !seen[group] {
				seen[group], all = true, append(all, group)
			}
		}
		if len(all) == known {
			break
		}
		level, err = parents(all[known:])
	}
	return all, err
}

// groupsOf asks the server for one person's groups.
func (s *session) groupsOf(entry *goldap.Entry) ([]string, error) {
	holding := func(dns []string, filters ...string) ([]string, error) {
		for _, dn := range dns {
			filters = append(filters, equals("member", dn), equals("uniqueMember", dn))
		}
		entries, err := s.search("group_base_dn", query(s.GroupBaseDN, narrowed(s.GroupFilter, filters...), noAttributes))
		return namesOf(entries), err
	}
	var byName []string
	for _, name := range entry.GetEqualFoldAttributeValues(posixName) {
		byName = append(byName, equals(posixMember, name))
	}
	direct, err := holding([]string{entry.DN}, byName...)
	if err != nil {
		return nil, err
	}
	return climb(direct, func(groups []string) ([]string, error) { return holding(groups) })
}

func namesOf(entries []*goldap.Entry) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = normalDN(entry.DN)
	}
	return names
}

// tree is every group of the directory, for when everybody's groups are wanted.
type tree struct {
	groups map[string]bool
	// holders and posixHolders give the groups that list a distinguished name, and a person's short name.
	holders, posixHolders map[string][]string
}

// readTree goes by memberOf in Active Directory, which cuts a group's own list of members off at 1,500.
func (s *session) readTree() (*tree, error) {
	attributes := []string{"member", "uniqueMember", posixMember}
	if s.Preset == activeDirectory {
		attributes = []string{memberOf}
	}
	entries, err := s.search("group_base_dn", query(s.GroupBaseDN, s.GroupFilter, attributes...))
	t := &tree{groups: map[string]bool{}, holders: map[string][]string{}, posixHolders: map[string][]string{}}
	for _, entry := range entries {
		group, values := normalDN(entry.DN), entry.GetEqualFoldAttributeValues
		t.groups[group] = true
		t.holders[group] = append(t.holders[group], namedHolders(entry)...)
		for _, member := range slices.Concat(values("member"), values("uniqueMember")) {
			member = normalDN(member)
			t.holders[member] = append(t.holders[member], group)
		}
		for _, name := range values(posixMember) {
			t.posixHolders[name] = append(t.posixHolders[name], group)
		}
	}
	return t, err
}

func namedHolders(entry *goldap.Entry) (groups []string) {
	for _, dn := range entry.GetEqualFoldAttributeValues(memberOf) {
		groups = append(groups, normalDN(dn))
	}
	return groups
}

func (t *tree) groupsOf(entry *goldap.Entry) []string {
	// memberOf also names groups that the settings leave out, and that a sign-in would not find.
	within := func(groups []string) []string {
		return slices.DeleteFunc(groups, func(group string) bool { return !t.groups[group] })
	}
	direct := append(namedHolders(entry), t.holders[normalDN(entry.DN)]...)
	for _, name := range entry.GetEqualFoldAttributeValues(posixName) {
		direct = append(direct, t.posixHolders[name]...)
	}
	all, _ := climb(within(direct), func(groups []string) (parents []string, _ error) { // nothing here can fail
		for _, group := range groups {
			parents = append(parents, t.holders[group]...)
		}
		return within(parents), nil
	})
	return all
}

func (f *feature) findGroups(ctx context.Context, part string) ([]string, error) {
	s, err := f.connect(ctx, f.settings.Only())
	if err != nil {
		return nil, err
	}
	defer s.close()
	request := query(s.GroupBaseDN, s.GroupFilter, noAttributes)
	if part != "" {
		request.Filter = narrowed(s.GroupFilter, "(cn=*"+goldap.EscapeFilter(part)+"*)")
	}
	request.SizeLimit = mostGroupsFound
	result, err := s.conn.Search(request)
	if err != nil && !goldap.IsErrorWithCode(err, goldap.LDAPResultSizeLimitExceeded) {
		return nil, trouble("group_base_dn", "The groups cannot be read", err)
	}
	return slices.Sorted(slices.Values(namesOf(result.Entries))), nil
}
