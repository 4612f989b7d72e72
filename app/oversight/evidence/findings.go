package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// String says what was proved, on whose word, and what was not. Whatever people or models wrote is quoted.
func (f *Findings) String() string {
	var out strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	export := f.leaves[len(f.leaves)-1]
	say("The pack is intact: task %s, %q, of the site %s.", f.Task, f.Title, f.origin)
	say("Exported at %s by %s, with the status %q.", export.At.Format(time.RFC3339), f.who(export.Actor), f.Status)
	for _, leaf := range f.leaves {
		if leaf.Action == erasedAction {
			say("Its content was erased at %s (%q). Of the time before, the pack holds only the audit log's entries.", leaf.At.Format(time.RFC3339), leaf.Detail)
		}
	}
	say("Journal entries: %d. Files: %d. Each is as the audit log recorded it, under the site's signature.", f.Entries, len(f.Files))
	for _, model := range f.models {
		say("Model %q, digest %q.", model.Name, cmp.Or(model.Digest, "none given"))
	}
	for _, entry := range f.decided {
		say("Decision %s: %q by %s.", entry.Decision, entry.Choice, f.who(entry.Actor))
		for _, vote := range entry.Votes {
			say("  Approved by %s at %s.", f.who(vote.Member), vote.At.Format(time.RFC3339))
		}
	}
	say("\n%s", f.witness())
	say("\nThe summary, the decisions' cards, the names and the list of contents are as the site exported them, on its word alone.")
	say("This does not prove that the task did nothing after the export, that the site's clock was right, or that what anyone wrote is true.")
	say("Whoever holds the site's key could have left out entries, or rewritten those that no hub has witnessed.")
	return out.String()
}

func (f *Findings) who(id string) string {
	if name, known := f.Names[id]; known {
		return fmt.Sprintf("%q (%s)", name, strings.Trim(strconv.Quote(id), `"`))
	}
	return strconv.Quote(cmp.Or(id, "system"))
}

func (f *Findings) witness() string {
	covered, _ := slices.BinarySearch(f.Positions, f.witnessed)
	switch {
	case f.uncheckedWitness:
		return "The pack holds a hub's receipt, whose signature was NOT checked. Give the hub's key with --hub-key."
	case f.witnessed == 0:
		return "No hub has witnessed this: the pack holds no receipt."
	case covered == len(f.Positions):
		return fmt.Sprintf("The hub witnessed all %d of the task's audit entries before this export.", covered)
	}
	return fmt.Sprintf("The hub witnessed ONLY %d of the task's %d audit entries, which cover %d of the journal's %d entries. The rest have the site's signature alone.",
		covered, len(f.Positions), f.witnessedSeq, f.Entries)
}
