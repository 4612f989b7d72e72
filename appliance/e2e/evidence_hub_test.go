package e2e

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

func TestAPackSaysHowMuchOfItTheHubWitnessed(t *testing.T) {
	s, task := withEvidence(t)
	hub := StartHub(t, "")
	s.Join(hub.Client, "lisbon")
	hubKey := s.Sync().Get("hub_key").Str
	said := func(pack string, flags ...string) string {
		output, _ := checkPack(t, pack, append(flags, "--site-key", auditKey(s))...)
		return output
	}
	pack := s.Get(task + "/evidence").Body
	assert.Contains(t, said(pack, "--hub-key", hubKey), "The hub witnessed all 15 ")
	assert.Contains(t, said(pack), "signature was NOT checked")
	assert.Contains(t, said(pack, "--hub-key", auditKey(s)), "not the hub's key")
	assert.Contains(t, said(pack, "--hub-key", auditKey(s), "--hub-key", hubKey), "The hub witnessed all")

	whole := unpack(t, pack)
	for want, edit := range map[string]func(unpacked){
		"is missing":      func(u unpacked) { delete(u, "proof/receipt.txt") },
		"not the hub's":   func(u unpacked) { u["proof/receipt.txt"] = strings.Replace(u["proof/receipt.txt"], "\n", "\n1", 1) },
		"does not extend": func(u unpacked) { u["proof/consistency.json"] = "[]" },
	} {
		changed := maps.Clone(whole)
		edit(changed)
		assert.Contains(t, said(changed.zipped(), "--hub-key", hubKey), want)
	}

	s.Sync()
	hub.Stop()
	s.Must(post, task+"/messages", Object{"text": "More."})
	s.Await(task, "done")
	assert.Contains(t, said(s.Get(task+"/evidence").Body, "--hub-key", hubKey), "ONLY 16 of the task's 19 audit entries, which cover 11 of the journal's 14")
}

func TestAHubExportsAndForwardsItsOwnLogAndEveryBranchOfItsSites(t *testing.T) {
	t.Parallel()
	hub, lisbon, paulo, siem := StartHub(t, ""), Start(t), Start(t), startRsyslog(t, false)
	lisbon.Join(hub.Client, "lisbon")
	paulo.Join(hub.Client, "São Paulo")
	lisbon.Await(lisbon.Assign("clerk", work), "done")
	lisbon.Sync()
	hub.Must(put, auditForwarding, Object{"address": siem.address, "ca": siem.ca, "site": "lisbon"})
	awaitForwarding(hub.Client, "on", "")
	assert.ElementsMatch(t, positionsBelow(auditSize(lisbon.Client)), Strings(siem.await(auditSize(lisbon.Client)).Get("#.entry.position")))
	assert.ElementsMatch(t, []string{"São Paulo", "hub", "lisbon"}, Strings(hub.Get("/api/audit/export/sites").Get("names.@values")))
	one := hub.Get(auditLines + "&site=lisbon").Body
	assert.Equal(t, positionsBelow(auditSize(lisbon.Client)), Strings(gjson.Get(one, "..#.position")))
	assert.Equal(t, "Clerk", gjson.Get(one, `..#(action=="task.turn").actor_name`).Str)

	// The other site goes back to a backup, so its history forks.
	paulo.Stop()
	backup := t.TempDir()
	require.NoError(t, os.CopyFS(backup, os.DirFS(string(paulo.Home))))
	paulo.Start()
	paulo.Must(put, "/api/secrets/lost", Object{"value": "x"})
	paulo.Sync()
	paulo.Stop()
	require.NoError(t, os.RemoveAll(string(paulo.Home)))
	require.NoError(t, os.CopyFS(string(paulo.Home), os.DirFS(backup)))
	paulo.Start()
	paulo.Must(put, "/api/secrets/kept", Object{"value": "x"})
	paulo.Must(post, "/api/sync/epoch", nil)
	paulo.Sync()

	all := hub.Get(auditLines).Body
	assert.Equal(t, []string{"secret/lost", "secret/kept"}, Strings(gjson.Get(all, `..#(action=="secret.set")#.subject`)))
	assert.Len(t, gjson.Get(all, `..#(action=="team.created")#`).Array(), 2, "what two branches share comes once")
	hub.Must(put, auditForwarding, Object{"site": ""})
	awaitForwarding(hub.Client, "on", "")
	exported := Strings(gjson.Get(hub.Get(auditLines).Body, "..#.[site,stream,position]"))
	received := siem.await(len(exported) + 1)
	assert.Len(t, received.Array(), len(exported)+1, "the last download's own entry follows it")
	for _, message := range received.Array() {
		entry := message.Get("entry")
		exported = slices.DeleteFunc(exported, func(key string) bool {
			return gjson.Get(key, "1").Str == entry.Get("stream").Str && gjson.Get(key, "2").Int() == entry.Get("position").Int()
		})
	}
	assert.Empty(t, exported)
	assert.Equal(t, "São Paulo", received.Get(`#(host=="S-o-Paulo").entry.site`).Str)
}
