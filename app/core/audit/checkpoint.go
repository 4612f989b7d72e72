package audit

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// Keys is the folder with the signing key, its public half and the latest checkpoint.
type Keys string

func (k Keys) private() string    { return filepath.Join(string(k), "audit.key") }
func (k Keys) public() string     { return filepath.Join(string(k), "audit.pub") }
func (k Keys) checkpoint() string { return filepath.Join(string(k), "checkpoint") }

// Checkpoint returns the latest saved checkpoint, once its signature is checked.
func (k Keys) Checkpoint() (tlog.Tree, error) {
	signed, err := os.ReadFile(k.checkpoint())
	if err != nil {
		return tlog.Tree{}, fmt.Errorf("read the signed checkpoint: %w", err)
	}
	return k.Open(signed)
}

// PublicKey is the key that checks this site's checkpoints, in the signed-note format.
func (k Keys) PublicKey() (string, error) {
	key, err := os.ReadFile(k.public())
	return strings.TrimSpace(string(key)), err
}

// Open checks a checkpoint's signature and returns the size and root that it vouches for.
func (k Keys) Open(signed []byte) (head tlog.Tree, err error) {
	key, err := k.PublicKey()
	if err != nil {
		return head, fmt.Errorf("read the public key: %w", err)
	}
	verifier, err := note.NewVerifier(key)
	if err != nil {
		return head, fmt.Errorf("read the public key: %w", err)
	}
	opened, err := note.Open(signed, note.VerifierList(verifier))
	if err != nil {
		return head, fmt.Errorf("the checkpoint does not carry this site's signature: %w", err)
	}
	_, head, err = ParseHead(opened.Text)
	return head, err
}

// ParseHead reads the origin, size and root that a checkpoint or a hub's receipt starts with. It checks no signature.
func ParseHead(text string) (origin string, head tlog.Tree, err error) {
	var root string
	if _, err = fmt.Sscanf(text, "%s\n%d\n%s\n", &origin, &head.N, &root); err == nil {
		head.Hash, err = tlog.ParseHash(root)
	}
	if err != nil {
		return "", head, fmt.Errorf("the checkpoint is malformed: %w", err)
	}
	return origin, head, nil
}

// Open returns the site's log. The first start makes the key and signs the empty log.
func Open(db *store.Store, keys Keys, now func() time.Time) (*Log, error) {
	var t tree
	if err := t.load(db); err != nil {
		return nil, err
	}
	key, err := store.ReadOrCreate(keys.private(), func() ([]byte, error) {
		if t.size > 0 {
			return nil, fmt.Errorf("the audit log has entries but %s is gone: restore the keys folder", keys.private())
		}
		private, public, err := note.GenerateKey(rand.Reader, "deskhand/"+strings.ToLower(rand.Text()[:16]))
		if err != nil {
			return nil, err
		}
		return []byte(private), store.WriteFile(keys.public(), []byte(public+"\n"))
	})
	if err != nil {
		return nil, err
	}
	l := &Log{db: db, now: now, keys: keys, grown: make(chan struct{}, 1)}
	if l.signer, err = note.NewSigner(string(key)); err != nil {
		return nil, fmt.Errorf("read %s: %w", keys.private(), err)
	}
	l.saved, err = keys.Checkpoint()
	if errors.Is(err, fs.ErrNotExist) && t.size == 0 {
		return l, l.Seal()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: restore the keys folder", err)
	}
	l.signalGrowth() // a crash may have left entries that no checkpoint covers
	return l, nil
}

// PublicKey is the key that checks this log's checkpoints.
func (l *Log) PublicKey() (string, error) { return l.keys.PublicKey() }

// Checkpoint signs the log as it is committed now.
func (l *Log) Checkpoint() ([]byte, error) {
	l.sealing.Lock()
	defer l.sealing.Unlock()
	signed, _, err := l.sign()
	return signed, err
}

// Seal signs the log and saves the checkpoint.
func (l *Log) Seal() error {
	l.sealing.Lock()
	defer l.sealing.Unlock()
	signed, head, err := l.sign()
	if err != nil || head == l.saved {
		return err
	}
	if err := store.WriteFile(l.keys.checkpoint(), signed); err != nil {
		return err
	}
	l.saved = head
	return nil
}

// sign refuses a log that does not extend the saved checkpoint. Otherwise a restart would bless a rewritten history.
func (l *Log) sign() (signed []byte, head tlog.Tree, err error) {
	var t tree
	if err = t.load(l.db); err != nil {
		return nil, head, err
	}
	if head, err = t.head(); err != nil {
		return nil, head, err
	}
	if l.saved.N > 0 {
		proof, err := tlog.ProveTree(head.N, l.saved.N, &t)
		if err != nil || !Extends(head, l.saved, proof) {
			return nil, head, fault.Conflict("The audit log does not extend its last signed checkpoint. Run `deskhand audit verify`.")
		}
	}
	signed, err = note.Sign(&note.Note{Text: fmt.Sprintf("%s\n%d\n%s\n", l.signer.Name(), head.N, head.Hash)}, l.signer)
	return signed, head, err
}

// Run seals the log as it grows, at most once a second.
func (l *Log) Run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-l.grown:
		}
		if err := l.Seal(); err != nil {
			slog.Error("cannot sign the audit log", "cause", err)
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
}
