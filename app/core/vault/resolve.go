package vault

import "strings"

// Resolve returns the secret that a reference names, with its line breaks. It is for a key that is used here and never sent.
func (v *Vault) Resolve(reference string) (string, error) {
	return v.open(strings.TrimPrefix(reference, "secret://"))
}
