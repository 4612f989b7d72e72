package ldap

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	goldap "github.com/go-ldap/ldap/v3"

	"deskhand/app/oversight/directory/roster"
)

const (
	principalName  = "userPrincipalName"
	accountControl = "userAccountControl"
	accountExpires = "accountExpires"
	lockedTime     = "pwdAccountLockedTime"

	accountDisabled = 0x2
	// lockedForGood is how OpenLDAP's password policy marks a lock that only an administrator lifts.
	lockedForGood = "000001010000Z"
	// Windows counts tenths of microseconds from 1601.
	windowsTicks, windowsEpoch = 10_000_000, 11_644_473_600
)

// normalDN gives every spelling of a distinguished name the same one. It is empty for what is not such a name.
func normalDN(dn string) string {
	parsed, err := goldap.ParseDN(dn)
	if err != nil {
		return ""
	}
	parts := make([]string, len(parsed.RDNs))
	for i, rdn := range parsed.RDNs {
		pairs := make([]string, len(rdn.Attributes))
		for j, pair := range rdn.Attributes {
			pairs[j] = strings.ToLower(pair.Type + "=" + goldap.EscapeDN(pair.Value))
		}
		slices.Sort(pairs)
		parts[i] = strings.Join(pairs, "+")
	}
	return strings.Join(parts, ",")
}

func equals(attribute, value string) string {
	return "(" + attribute + "=" + goldap.EscapeFilter(value) + ")"
}

// narrowed is a filter for the entries that match one and any of the others.
func narrowed(filter string, anyOf ...string) string {
	return "(&" + filter + "(|" + strings.Join(anyOf, "") + "))"
}

// logins are the attributes that a person can sign in by.
func (s *session) logins() []string {
	if s.Preset == activeDirectory {
		return []string{s.Login, s.Email, principalName}
	}
	return []string{s.Login, s.Email}
}

func (s *session) findPeople(filter string) ([]*goldap.Entry, error) {
	attributes := append(s.logins(), s.IDAttribute, s.Name, "cn")
	if s.Preset == activeDirectory {
		attributes = append(attributes, accountControl, accountExpires, memberOf)
	} else {
		attributes = append(attributes, lockedTime, posixName)
	}
	return s.search("base_dn", query(s.BaseDN, filter, attributes...))
}

// person reads an entry. Its key is in hexadecimal, since Active Directory's objectGUID is binary.
func (s *session) person(entry *goldap.Entry, now time.Time) roster.Person {
	value := entry.GetEqualFoldAttributeValue
	control, _ := strconv.ParseInt(value(accountControl), 10, 64) // absent is 0
	expires, _ := strconv.ParseInt(value(accountExpires), 10, 64) // 0 is never
	expired := expires > 0 && expires/windowsTicks-windowsEpoch <= now.Unix()
	return roster.Person{
		Key: hex.EncodeToString(entry.GetEqualFoldRawAttributeValue(s.IDAttribute)), Label: entry.DN,
		Email: roster.Address(value(s.Email), value(principalName)), Name: cmp.Or(value(s.Name), value("cn")),
		Active: control&accountDisabled == 0 && !expired && value(lockedTime) != lockedForGood,
	}
}
