package evidence

import (
	"fmt"

	"deskhand/app/core/store"
)

// The members of a pack, beside the task's files.
const (
	summaryFile     = "summary.html"
	journalFile     = "journal.jsonl"
	decisionsFile   = "decisions.json"
	manifestFile    = "proof/manifest.json"
	leavesFile      = "proof/audit.jsonl"
	inclusionFile   = "proof/inclusion.jsonl"
	checkpointFile  = "proof/checkpoint.txt"
	receiptFile     = "proof/receipt.txt"
	consistencyFile = "proof/consistency.json"
)

const (
	format         = 1
	exportedAction = "task.exported"
	erasedAction   = "task.erased"
	savedAction    = "file.saved"
)

// The limits of a pack, the same for making and for checking one.
const (
	maxFiles     = 20_000
	maxLeaves    = 100_000
	maxFileBytes = 4 << 30
	// maxTextBytes is for each member that is not one of the task's files.
	maxTextBytes     = 256 << 20
	maxPackBytes     = maxFileBytes + 4*maxTextBytes
	maxManifestBytes = 32 << 20
	// maxNoteBytes is for a checkpoint, a receipt, one leaf or one proof.
	maxNoteBytes = 64 << 10
)

// manifest lists what a pack holds. The pack's last leaf carries its digest.
type manifest struct {
	Format int      `json:"format"`
	Task   store.ID `json:"task"`
	Title  string   `json:"title"`
	Status string   `json:"status"`
	// Salt is this task's alone.
	Salt string `json:"salt"`
	// Entries is the length of the journal, and Positions are those of the task's leaves before the export's own.
	Entries   int     `json:"entries"`
	Positions []int64 `json:"positions"`
	// Files are in the order in which they were saved, which is that of their leaves.
	Files []savedFile `json:"files"`
	// Documents has the SHA-256 of the summary, the journal, the decisions and the receipt.
	Documents map[string]string `json:"documents"`
	Names     map[string]string `json:"names"`
}

type savedFile struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	Size    int64  `json:"size"`
	SHA256  string `json:"sha256"`
}

// Path is the file's place in the pack.
func (f savedFile) Path() string { return fmt.Sprintf("files/v%d/%s", f.Version, f.Name) }
