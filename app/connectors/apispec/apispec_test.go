package apispec_test

import (
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/app/connectors/apispec"
)

func load(t *testing.T, name, description string) *apispec.Spec {
	data := t.TempDir()
	t.Setenv("DESKHAND_DATA", data)
	require.NoError(t, os.Mkdir(filepath.Join(data, "api"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(data, "api", name), []byte(description), 0o600))
	return apispec.Load(t, name)
}

func send(t *testing.T, spec *apispec.Spec, method, path, body string) error {
	request := httptest.NewRequest(method, path, strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	err := spec.Request(request)
	left, _ := io.ReadAll(request.Body)
	assert.Equal(t, body, string(left))
	return err
}

func TestRequestsAreHeldToBothKindsOfJSONDescription(t *testing.T) {
	for name, description := range map[string]string{
		"openapi.json": `{"openapi":"3.0.0","servers":[{"url":"https://notes.example/v1"}],
			"paths":{"/books/{id}/notes":{"post":{"parameters":[{"$ref":"#/components/parameters/copies"}],
				"requestBody":{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/Note"}}}}}}},
			"components":{"parameters":{"copies":{"name":"copies","in":"query","required":true,"schema":{"type":"integer","maximum":3}}},
				"schemas":{"Base":{"properties":{"text":{"type":"string"}}},
				"Note":{"allOf":[{"$ref":"#/components/schemas/Base"},{"additionalProperties":false,"properties":{"kind":{"enum":["memo"]}}}]}}}}`,
		"discovery.json": `{"discoveryVersion":"v1","servicePath":"v1/","resources":{"notes":{"methods":{"insert":{"httpMethod":"POST","path":"books/{id}/notes",
				"parameters":{"copies":{"location":"query","required":true,"type":"integer","maximum":"3"}},"request":{"$ref":"Note"}}}}},
			"schemas":{"Note":{"type":"object","properties":{"text":{"type":"string"},"kind":{"type":"string","enum":["memo"]}}}}}`,
	} {
		spec := load(t, name, description)
		const path, note = "/v1/books/a%2Fb/notes", `{"text":"a","kind":"memo"}`
		assert.NoError(t, send(t, spec, "POST", path+"?copies=2", note), name)
		for _, wrong := range [][4]string{
			{"PUT", path + "?copies=2", note, "no such operation"},
			{"POST", "/v1/books/a/b/notes?copies=2", note, "no such operation"},
			{"POST", path, note, "copies is missing"},
			{"POST", path + "?copies=4", note, "maximum"},
			{"POST", path + "?copies=2&copy=1", note, "copy is unknown"},
			{"POST", path + "?copies=2", `{"text":1}`, "string"},
			{"POST", path + "?copies=2", `{"kind":"poem"}`, "enum"},
			{"POST", path + "?copies=2", `{"txet":"a"}`, "roperties"},
		} {
			assert.ErrorContains(t, send(t, spec, wrong[0], wrong[1], wrong[2]), wrong[3], name)
		}
	}
}

func TestValuesAreHeldToCSDL(t *testing.T) {
	spec := load(t, "types.xml", `<Edmx><DataServices><Schema>
		<EnumType Name="kind"><Member Name="memo"/></EnumType>
		<EntityType Name="entity"><Property Name="id" Type="Edm.String" Nullable="false"/></EntityType>
		<EntityType Name="note" BaseType="x.entity"><Property Name="kinds" Type="Collection(x.kind)"/></EntityType>
		<Action Name="copy"><Parameter Name="bindingParameter" Type="x.note"/><Parameter Name="Copies" Type="Edm.Int32"/></Action>
	</Schema></DataServices></Edmx>`)
	assert.NoError(t, spec.Value("note", []byte(`{"@odata.etag":"1","id":"a","kinds":["memo"]}`)))
	assert.NoError(t, spec.Value("copy", []byte(`{"copies":2}`)))
	for _, wrong := range [][2]string{{"note", `{"id":null}`}, {"note", `{"kinds":["poem"]}`}, {"note", `{"kind":[]}`}, {"copy", `{"copies":"2"}`}, {"poem", `{}`}} {
		assert.Error(t, spec.Value(wrong[0], []byte(wrong[1])), wrong)
	}
}

func TestWithoutDescriptionsEverythingPasses(t *testing.T) {
	t.Setenv("DESKHAND_DATA", "")
	assert.NoError(t, send(t, apispec.Load(t, "any.json"), "POST", "/", "{"))
}
