package bundle

import (
	"crypto/rand"
	"net/http"
	"slices"

	"golang.org/x/mod/sumdb/note"

	"deskhand/app/core/fault"
)

// Link is one key of a party, in the signed-note format, vouched for by the key before it.
type Link struct {
	Key       string `json:"key"`
	Signature []byte `json:"signature,omitempty"`
}

// Lineage is all the keys that a party has had, oldest first. Every frame carries it,
// so someone who missed any number of rotations can still get from the key that they pinned to the present one.
type Lineage []Link

// Key is the present public key.
func (l Lineage) Key() string {
	if len(l) == 0 {
		return ""
	}
	return l[len(l)-1].Key
}

func (l Lineage) index(key string) int {
	return slices.IndexFunc(l, func(link Link) bool { return link.Key == key })
}

// Keys lists them all.
func (l Lineage) Keys() (keys []string) {
	for _, link := range l {
		keys = append(keys, link.Key)
	}
	return keys
}

// Has reports whether the lineage claims a key.
func (l Lineage) Has(key string) bool { return l.index(key) >= 0 }

// ErrStranger refuses a signature.
var ErrStranger = fault.New(http.StatusForbidden, "This is not signed by the pinned key or a successor of it. It is someone else's, or was made before a rotation, or by a hub that was restored to before one.")

func succession(key string) []byte { return []byte("deskhand-next-key\n" + key + "\n") }

// vouches checks that the lineage leads on from a pinned key, and that its present key signed a message.
func (l Lineage) vouches(pinned string, message, signature []byte) error {
	at := l.index(pinned)
	if at < 0 {
		return ErrStranger
	}
	for _, next := range l[at+1:] {
		if !signedBy(pinned, succession(next.Key), next.Signature) {
			return ErrStranger
		}
		pinned = next.Key
	}
	if !signedBy(pinned, message, signature) {
		return ErrStranger
	}
	return nil
}

func signedBy(key string, message, signature []byte) bool {
	verifier, err := note.NewVerifier(key)
	return err == nil && verifier.Verify(message, signature)
}

// Identity is what a site or a hub signs with.
type Identity struct {
	Private string  `json:"private"`
	Lineage Lineage `json:"lineage"`
}

// Rotated returns the identity with a new key. The zero identity gets its first.
func (id Identity) Rotated(name string) (next Identity, err error) {
	var link Link
	if next.Private, link.Key, err = note.GenerateKey(rand.Reader, name); err == nil && id.Private != "" {
		link.Signature, err = id.sign(succession(link.Key))
	}
	next.Lineage = append(slices.Clip(id.Lineage), link)
	return next, err
}

func (id Identity) sign(message []byte) ([]byte, error) {
	signer, err := note.NewSigner(id.Private)
	if err != nil {
		return nil, err
	}
	return signer.Sign(message)
}
