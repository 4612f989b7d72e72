package appliance_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPackagesKeepToTheirLayers(t *testing.T) {
	const features = `deskhand/app/(tools|work|oversight)/`
	output, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "deskhand/...").Output()
	require.NoError(t, err)
	require.Contains(t, string(output), "deskhand/hooks/gate")
	for _, rule := range []struct{ packages, forbidden, reason string }{
		{`deskhand/app/core/`, features, "what only one feature needs lives in that feature"},
		{`deskhand/(hooks|sync)/`, features, "features join through the extension points"},
		{`deskhand/sync/`, `deskhand/(hooks|appliance)`, "a hub's ingest runs without them"},
		{`deskhand/app/`, `deskhand/(hooks|sync|appliance)`, "the runtime stands on the app, not the other way round"},
		{`deskhand/(app/formats|app/connectors|sandboxes)/`, `deskhand/app/core/|github.com/pocketbase/`, "they work without a site"},
	} {
		from, to := regexp.MustCompile(`^`+rule.packages), regexp.MustCompile(`^(`+rule.forbidden+`)`)
		for line := range strings.Lines(string(output)) {
			paths := strings.Fields(line)
			for _, imported := range paths[1:] {
				assert.False(t, from.MatchString(paths[0]) && to.MatchString(imported), "%s imports %s, but %s", paths[0], imported, rule.reason)
			}
		}
	}
}
