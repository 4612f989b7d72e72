// Package models loads model files into Ollama, which is how a site with no internet gets a model.
package models

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
)

//go:embed chatml_tools.tmpl
var chatMLWithTools string

// headerBytes covers a GGUF file's metadata, where its chat template is.
const headerBytes = 32 << 20

// pooling is where a sentence-transformers model says how its tokens make one vector.
const pooling = "1_Pooling/config.json"

// Import describes a model to load.
type Import struct {
	Path, Name, Quantize string
	// Template overrides the chat template.
	Template string
	Progress io.Writer
}

// Loaded is a model that Ollama now has.
type Loaded struct {
	Name  string
	Tools bool
	// Embeds is set for an embedding model, which holds no conversation.
	Embeds bool
}

var notInName = regexp.MustCompile(`[^a-z0-9._-]+`)

// Run uploads the files and has Ollama make a model of them.
func (im Import) Run(ctx context.Context, client *api.Client) (Loaded, error) {
	paths, err := modelFiles(im.Path)
	if err != nil {
		return Loaded{}, err
	}
	whole, err := filepath.Abs(im.Path)
	if err != nil {
		return Loaded{}, err
	}
	name := cmp.Or(im.Name, strings.Trim(notInName.ReplaceAllString(strings.TrimSuffix(strings.ToLower(filepath.Base(whole)), ".gguf"), "-"), "-._"))
	request := &api.CreateRequest{Model: name, Quantize: im.Quantize, Template: im.Template, Files: map[string]string{}}
	for _, path := range paths {
		file := filepath.Base(path)
		if path == filepath.Join(im.Path, pooling) {
			file = pooling
		}
		_, _ = fmt.Fprintf(im.Progress, "Sending %s\n", file)
		digest, hasTools, err := upload(ctx, client, path)
		if err != nil {
			return Loaded{}, err
		}
		if request.Files[file] = digest; hasTools && request.Template == "" {
			request.Template, request.Parameters = chatMLWithTools, map[string]any{"stop": []string{"<|im_start|>", "<|im_end|>"}}
		}
	}
	status := ""
	err = client.Create(ctx, request, func(progress api.ProgressResponse) error {
		if progress.Status != status && !strings.Contains(progress.Status, "sha256") {
			status = progress.Status
			_, _ = fmt.Fprintf(im.Progress, "Ollama: %s\n", status)
		}
		return nil
	})
	if err != nil {
		return Loaded{}, fmt.Errorf("ollama cannot load it: %w. Safetensors need Ollama 0.24 and an architecture that it converts; a GGUF file works anywhere", err)
	}
	return inspect(ctx, client, name)
}

func inspect(ctx context.Context, client *api.Client, name string) (Loaded, error) {
	shown, err := client.Show(ctx, &api.ShowRequest{Model: name})
	if err != nil {
		return Loaded{}, err
	}
	loaded := Loaded{Name: name, Tools: slices.Contains(shown.Capabilities, model.CapabilityTools), Embeds: slices.Contains(shown.Capabilities, model.CapabilityEmbedding)}
	if slices.Contains(shown.Capabilities, model.CapabilityCompletion) && !loaded.Tools && shown.Renderer == "" && shown.Template == "{{ .Prompt }}" {
		return loaded, fmt.Errorf("%s has no chat template that Ollama knows, so it cannot hold a conversation; import it again with --template", name)
	}
	return loaded, nil
}

// modelFiles lists what Ollama needs: one GGUF file, or safetensors with their configuration and tokeniser.
func modelFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	byType := map[string][]string{}
	for _, entry := range entries {
		if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			extension := strings.ToLower(filepath.Ext(entry.Name()))
			byType[extension] = append(byType[extension], filepath.Join(path, entry.Name()))
		}
	}
	switch ggufs := byType[".gguf"]; {
	case len(ggufs) == 1:
		return ggufs, nil
	case len(ggufs) > 1:
		return nil, fmt.Errorf("%s holds %d GGUF files; name the one to load", path, len(ggufs))
	case len(byType[".safetensors"]) == 0:
		return nil, fmt.Errorf("%s holds no .gguf or .safetensors file", path)
	case !slices.Contains(byType[".json"], filepath.Join(path, "config.json")):
		return nil, fmt.Errorf("%s lacks config.json; copy the model's whole folder", path)
	}
	if _, err := os.Stat(filepath.Join(path, pooling)); err == nil {
		byType[".json"] = append(byType[".json"], filepath.Join(path, pooling))
	}
	return slices.Concat(byType[".json"], byType[".jinja"], byType[".model"], byType[".safetensors"]), nil
}

// upload also reports whether the file holds a ChatML template with JSON tool calls. Ollama's importer drops the tools from those.
func upload(ctx context.Context, client *api.Client, path string) (digest string, hasTools bool, err error) {
	f, err := os.Open(path)
	if err != nil {
		return "", false, err
	}
	defer f.Close()
	header, err := io.ReadAll(io.LimitReader(f, headerBytes))
	if err != nil {
		return "", false, err
	}
	has := func(text string) bool { return bytes.Contains(header, []byte(text)) }
	hasTools = has("<|im_start|>") && has("<tool_call>") && has("if tools") && !has("<function=")
	hash := sha256.New()
	if _, err := io.Copy(hash, io.MultiReader(bytes.NewReader(header), f)); err != nil {
		return "", false, err
	}
	digest = fmt.Sprintf("sha256:%x", hash.Sum(nil))
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return "", false, err
	}
	return digest, hasTools, client.CreateBlob(ctx, digest, f)
}
