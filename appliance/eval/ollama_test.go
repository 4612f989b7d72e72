//go:build ollama

package eval

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "deskhand/appliance/harness"
)

func start(t *testing.T) (owner *Client, verify func()) {
	model, home := os.Getenv("DESKHAND_MODEL"), t.TempDir()
	require.NotEmpty(t, model, "no model could be set up")
	process := Spawn(t, home, os.Getenv("OLLAMA_HOST"), model)
	owner = process.Owner(t)
	owner.Staff()
	return owner, func() {
		process.End(syscall.SIGTERM)
		output, err := Command(t, "audit", "verify", "--home", home).CombinedOutput()
		require.NoError(t, err, "%s", output)
	}
}

// settle waits until a task ends or needs a person. The task's own limit on minutes bounds it.
func settle(c *Client, task string) Response {
	for range time.Tick(200 * time.Millisecond) {
		view := c.Get(task)
		if status := view.Get("status").Str; status != "queued" && status != "running" {
			return view
		}
	}
	return Response{}
}

func TestSmoke(t *testing.T) {
	owner, verify := start(t)
	owner.Must("PUT", "/api/models/default", Object{"context": 1024})
	owner.Must("PUT", "/api/employees/clerk/platform-tools", Object{"disabled": []string{"files", "shell", "data"}})
	task := owner.Assign("clerk", Object{"body": "What is the capital of France?", "limits": Object{"actions": 1, "minutes": 5}})
	view := settle(owner, task)
	t.Log(owner.Get(task + "/events").Body)
	// A model this small may ramble until its window is full. Either way, Ollama took the request and we read its answer.
	if !strings.Contains(view.Get("error").Str, "window of 1024 tokens") {
		assert.Positive(t, view.Get("usage.output_tokens").Int(), view.Body)
		assert.Regexp(t, `^\[[0-9a-f]{64}`, fmt.Sprint(owner.Events(task, "turn", "model_digest")))
	}
	// Digits take a token each, so this passes our own estimate. Ollama must refuse it, not cut it.
	view = settle(owner, owner.Assign("clerk", Object{"body": strings.Repeat("7", 2000)}))
	assert.Contains(t, view.Get("error").Str, "window of 1024 tokens", view.Body)
	verify()
}

func TestEvalRegisteringAnAddress(t *testing.T) {
	owner, verify := start(t)
	system := NewSystem(t)
	owner.Must("PUT", "/api/http-tools/register_address", fmt.Sprintf(`{"description": "Register a supplier's new address.", "url": %q,
		"action_type": "write_internal", "parameters": {"type": "object", "additionalProperties": false, "required": ["supplier", "address"],
		"properties": {"supplier": {"type": "string"}, "address": {"type": "string"}}}}`, system.URL))
	story, err := os.ReadFile(filepath.Join(Root(), "testdata", "supplier-letter.txt"))
	require.NoError(t, err)

	const english, portuguese = "Register the supplier's new address from the attached letter.", "Cadastre o novo endereço do fornecedor que está na carta anexa."
	right := 0
	cases := []struct{ request, letter, supplier, address string }{
		{english, string(story), "Acme Fasteners", "42 Harbour Road, Leeds LS1 4AB"},
		{english, "Northwind Paper Co.\n\nWe have moved! Our office is now at 7 Birch Street, Portland, OR 97205. Our old one at 110 Oak Avenue is closed.", "Northwind Paper", "7 Birch Street, Portland, OR 97205"},
		{english, "To: Accounts, 1 Market Square, Bath\nFrom: Helix Labs GmbH\n\nPlease send all post to Torstrasse 88, 10119 Berlin from now on.", "Helix Labs", "Torstrasse 88, 10119 Berlin"},
		{english, "Invoice 5521 is enclosed.\n\nPS: Bluefin Freight relocates next week to Unit 4, Dock Park, Hull HU1 2AA.", "Bluefin Freight", "Unit 4, Dock Park, Hull HU1 2AA"},
		{portuguese, "Metalúrgica Ipê Ltda.\n\nInformamos que nosso endereço passa a ser Avenida São João, 1500, Campinas. O antigo, na Rua do Porto, 12, foi desativado.", "Metalúrgica Ipê", "Avenida São João, 1500, Campinas"},
	}
	for _, c := range cases {
		before, started := len(system.Received()), time.Now()
		task := owner.Assign("clerk", Object{"body": c.request, "files": []Object{Attach("letter.txt", c.letter)}, "limits": Object{"minutes": 5, "actions": 10}})
		view, proposed, approved := settle(owner, task), "", false
		for view.Get("status").Str == "waiting_human" {
			decision, choice := owner.Decision(task), "reject"
			if proposed == "" {
				assert.Len(t, system.Received(), before, "nothing is sent before the approval")
				proposed = decision.Get("arguments").Raw
				if approved = strings.Contains(decision.Get("arguments.supplier").Str, c.supplier) && strings.Contains(decision.Get("arguments.address").Str, c.address); approved {
					choice = "approve"
				}
			}
			require.Equal(t, 200, owner.Decide(decision, choice).Status)
			view = settle(owner, task)
		}
		if approved {
			assert.Equal(t, []string{proposed}, system.Bodies()[before:], "what was approved is sent once")
		}
		good := approved && view.Get("status").Str == "done"
		if good {
			right++
		}
		t.Logf("right=%t %s in %.0f s, calls %v, proposed %s: %s%s", good, view.Get("status"), time.Since(started).Seconds(),
			owner.Events(task, "result", "tool"), proposed, view.Get("result"), view.Get("error"))
	}
	t.Logf("%s: %d of %d right", os.Getenv("DESKHAND_MODEL"), right, len(cases))
	assert.Positive(t, right)
	verify()
}
