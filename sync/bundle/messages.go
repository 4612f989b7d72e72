package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// Path is where a hub takes bundles.
const Path = "/sync/v1/bundles"

// MaxEntries is the most that one frame holds.
const MaxEntries = 10_000

// Sections are what travels beside the audit log, by name. A reader passes over those that it does not know,
// as it does unknown fields, so sites and hubs of different versions work together.
type Sections map[string]jsontext.Value

// Digest names the content of a section.
func Digest(section []byte) string {
	sum := sha256.Sum256(section)
	return hex.EncodeToString(sum[:16])
}

// Upload is the body of a frame to the hub: this as one line of JSON, then each leaf on a line.
type Upload struct {
	Origin string `json:"origin"`
	// Epoch names the branch of the site's history.
	Epoch string `json:"epoch"`
	// From is the position of the first leaf, and Root is the log's root after the last.
	From int64     `json:"from"`
	Root tlog.Hash `json:"root"`
	// Total is how many entries the site has, sent or not.
	Total int64 `json:"total"`
	// Stamp is the site's time in milliseconds, but never the same or lower twice. It tells news from a late file.
	Stamp   int64  `json:"stamp"`
	Version string `json:"version"`
	// Damaged is the position of the first entry that fails the site's own check of its log.
	Damaged *int64 `json:"damaged,omitzero"`
	// Left is set once an owner has taken the site out of the hub. Total is then the last entry that the hub will get.
	Left bool `json:"left,omitzero"`
	// HubKey, Receipted and Revoked are what the hub last told the site. A hub that knows less has been restored.
	HubKey    string `json:"hub_key,omitempty"`
	Receipted int64  `json:"receipted,omitzero"`
	Revoked   bool   `json:"revoked,omitzero"`

	Sections Sections `json:"sections,omitempty"`
	Leaves   [][]byte `json:"-"`
}

// End is the log's size after the last leaf.
func (u *Upload) End() int64 { return u.From + int64(len(u.Leaves)) }

// Encode gives the body.
func (u *Upload) Encode() ([]byte, error) {
	head, err := json.Marshal(u)
	return bytes.Join(append([][]byte{head}, u.Leaves...), []byte("\n")), err
}

const longestName = 100

// DecodeUpload reads a body.
func DecodeUpload(body []byte) (*Upload, error) {
	lines, u := bytes.SplitN(body, []byte("\n"), MaxEntries+2), &Upload{}
	err := json.Unmarshal(lines[0], u)
	if u.Leaves = lines[1:]; err != nil || len(u.Leaves) > MaxEntries || u.From < 0 || u.From > u.End() || u.End() > u.Total {
		return nil, bad("The bundle is signed, but is not a well-formed upload.")
	}
	for _, name := range []string{u.Origin, u.Epoch, u.Version} {
		if name == "" || len(name) > longestName || bytes.ContainsFunc([]byte(name), func(r rune) bool { return r <= ' ' }) {
			return nil, bad("The bundle is signed, but does not name its log, epoch and version in plain words.")
		}
	}
	return u, nil
}

// LeftAction is that of the audit entry with which a site leaves its hub.
const LeftAction = "sync.left"

// LeftDetail is that entry's detail.
func LeftDetail(site, key string) string { return "site=" + site + " key=" + key }

// Reply is the body of a frame to a site, as JSON.
type Reply struct {
	Name string    `json:"name"`
	At   time.Time `json:"at"`
	// Key is the one that the hub has pinned for the site.
	Key string `json:"key"`
	// Stamp is the highest that the hub has had. A restored site whose clock is behind it would otherwise go unheard.
	Stamp    int64 `json:"stamp"`
	Diverged bool  `json:"diverged,omitzero"`
	// Receipt is empty until the hub has heard from the site.
	Receipt string `json:"receipt,omitempty"`
	Revoked bool   `json:"revoked,omitzero"`
	Left    bool   `json:"left,omitzero"`
	// Held has the digest of each section that the hub holds of the site, which need not be sent again.
	Held     map[string]string `json:"held,omitempty"`
	Sections Sections          `json:"sections,omitempty"`
}

// Receipt is a hub's word that it holds a site's log up to a size. It is a signed note that starts as a checkpoint does.
type Receipt struct {
	Origin string
	tlog.Tree
	Epoch string
	At    time.Time
}

const receiptText = "%s\n%d\n%s\nepoch %s\nreceived %s\n"

// Sign gives the receipt's text.
func (r Receipt) Sign(hub Identity) (string, error) {
	signer, err := note.NewSigner(hub.Private)
	if err != nil {
		return "", err
	}
	signed, err := note.Sign(&note.Note{Text: fmt.Sprintf(receiptText, r.Origin, r.N, r.Hash, r.Epoch, r.At.UTC().Format(time.RFC3339Nano))}, signer)
	return string(signed), err
}

// OpenReceipt checks a receipt against the hub's key.
func OpenReceipt(signed, hubKey string) (r Receipt, err error) {
	verifier, err := note.NewVerifier(hubKey)
	if err != nil {
		return r, err
	}
	opened, err := note.Open([]byte(signed), note.VerifierList(verifier))
	if err != nil {
		return r, err
	}
	var root, at string
	if _, err = fmt.Sscanf(opened.Text, receiptText, &r.Origin, &r.N, &root, &r.Epoch, &at); err == nil {
		r.Hash, err = tlog.ParseHash(root)
	}
	if err == nil {
		r.At, err = time.Parse(time.RFC3339Nano, at)
	}
	return r, err
}

// Names is the section that turns a site's ids into words: members, teams, and teams' employees.
const Names = "names"

// Usage is the section of [ModelUse] rows.
const Usage = "usage"

// ModelUse is what a site's models did in a month.
type ModelUse struct {
	Month        string `json:"month"`
	Calls        int64  `json:"calls"`
	InputTokens  int64  `json:"input_tokens"`
	OutputTokens int64  `json:"output_tokens"`
}
