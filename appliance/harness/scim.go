package harness

import (
	"maps"
	"net/http"
)

// SCIM makes the site's SCIM token, and returns a client for the service, as an identity provider would call it.
func (c *Client) SCIM() *Client {
	c.T.Helper()
	return &Client{T: c.T, URL: c.URL + "/scim/v2", Token: c.Must(http.MethodPost, "/api/scim/token", nil).Get("token").Str}
}

// SCIMUser is the body of a user whose name is also their address at example.com. more overrides its attributes.
func SCIMUser(name string, more ...Object) Object {
	user := Object{
		"schemas": []string{"urn:ietf:params:scim:schemas:core:2.0:User"}, "userName": name, "displayName": name, "active": true,
		"emails": []Object{{"type": "work", "primary": true, "value": name + "@example.com"}},
	}
	for _, attributes := range more {
		maps.Copy(user, attributes)
	}
	return user
}

// SCIMGroup is the body of a group.
func SCIMGroup(name string, members ...string) Object {
	return Object{"schemas": []string{"urn:ietf:params:scim:schemas:core:2.0:Group"}, "displayName": name, "members": SCIMValues(members...)}
}

// SCIMValues lists ids as a group does.
func SCIMValues(ids ...string) []Object {
	values := make([]Object, len(ids))
	for i, id := range ids {
		values[i] = Object{"value": id}
	}
	return values
}

// SCIMPatch is the body of a PATCH.
func SCIMPatch(operations ...Object) Object {
	return Object{"schemas": []string{"urn:ietf:params:scim:api:messages:2.0:PatchOp"}, "Operations": operations}
}
