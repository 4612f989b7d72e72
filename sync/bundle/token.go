package bundle

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json/v2"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"deskhand/app/core/fault"
)

const tokenPrefix = "dhs_"

// Token enrols one site, once. It carries the hub's key, so the site pins that without ever having reached it.
type Token struct {
	Site   string `json:"site"`
	Secret string `json:"secret"`
	HubKey string `json:"key"`
	// Certificate is the SHA-256 of the hub's TLS certificate, if the hub made that itself.
	Certificate []byte `json:"certificate,omitempty"`
}

func (t Token) String() string {
	data, _ := json.Marshal(t) // ASCII and bytes always encode
	return tokenPrefix + base64.RawURLEncoding.EncodeToString(data)
}

// ParseToken reads a token, also one that a mail program has wrapped.
func ParseToken(text string) (t Token, err error) {
	encoded, _ := strings.CutPrefix(strings.Join(strings.Fields(text), ""), tokenPrefix)
	data, err := base64.RawURLEncoding.DecodeString(encoded)
	if err == nil {
		err = json.Unmarshal(data, &t)
	}
	if err == nil {
		_, err = note.NewVerifier(t.HubKey)
	}
	if err != nil || t.Site == "" || t.Secret == "" {
		return t, fault.Invalid("token", "is not a whole token from a hub; it starts with %s", tokenPrefix)
	}
	return t, nil
}

// Prove ties a token's secret to a site's key. Whoever finds the bundle on a stick learns nothing that enrols another key.
func Prove(secret, siteKey string) []byte {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(siteKey))
	return mac.Sum(nil)
}
