package models_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/template"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"deskhand/appliance/harness"
	"deskhand/appliance/models"
)

func load(t *testing.T, files map[string]string) (created api.CreateRequest, err error) {
	folder := filepath.Join(t.TempDir(), "My Model")
	require.NoError(t, os.Mkdir(folder, 0o700))
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	server := harness.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/create" {
			assert.NoError(t, json.NewDecoder(r.Body).Decode(&created))
		}
		io.WriteString(w, `{}`)
	}))
	base, _ := url.Parse(server.URL)
	_, err = models.Import{Path: folder, Progress: io.Discard}.Run(t.Context(), api.NewClient(base, &http.Client{}))
	return created, err
}

func TestAChatMLModelWithToolsGetsATemplateThatOllamaRenders(t *testing.T) {
	created, err := load(t, map[string]string{"config.json": "{}", "model.safetensors": "", "README.md": "",
		"tokenizer_config.json": `{"chat_template": "{%- if tools %}<|im_start|> <tool_call>"}`})
	require.NoError(t, err)
	assert.Equal(t, "my-model", created.Model)
	assert.Len(t, created.Files, 3)

	var chat api.ChatRequest
	require.NoError(t, json.Unmarshal([]byte(`{"tools":[{"type":"function","function":{"name":"pay"}}],"messages":[
		{"role":"system","content":"Be brief."},{"role":"user","content":"Pay."},
		{"role":"assistant","tool_calls":[{"function":{"name":"pay","arguments":{"amount":"1"}}}]},{"role":"tool","content":"Paid."}]}`), &chat))
	parsed, err := template.Parse(created.Template)
	require.NoError(t, err)
	var prompt strings.Builder
	require.NoError(t, parsed.Execute(&prompt, template.Values{Messages: chat.Messages, Tools: chat.Tools}))
	assert.Contains(t, prompt.String(), `{"type": "function", "function": {"name":"pay"`)
	assert.True(t, strings.HasSuffix(prompt.String(), "<|im_start|>user\nPay.<|im_end|>\n<|im_start|>assistant\n<tool_call>\n"+
		`{"name": "pay", "arguments": {"amount":"1"}}`+"\n</tool_call><|im_end|>\n"+
		"<|im_start|>user\n<tool_response>\nPaid.\n</tool_response><|im_end|>\n<|im_start|>assistant\n"), prompt.String())
}

func TestAnEmbeddingModelsPoolingKeepsItsFolder(t *testing.T) {
	created, err := load(t, map[string]string{"config.json": "{}", "model.safetensors": "", "modules.json": "[]", "1_Pooling/config.json": `{"pooling_mode_mean_tokens": true}`})
	require.NoError(t, err)
	assert.Len(t, created.Files, 4)
	assert.Contains(t, created.Files, "1_Pooling/config.json")
}

func TestAFolderThatIsNotAModelIsRefusedWithTheCause(t *testing.T) {
	for want, files := range map[string]map[string]string{
		"no .gguf or .safetensors": {"notes.txt": ""}, "name the one to load": {"a.gguf": "", "b.GGUF": ""}, "lacks config.json": {"model.safetensors": ""},
	} {
		_, err := load(t, files)
		assert.ErrorContains(t, err, want)
	}
}
