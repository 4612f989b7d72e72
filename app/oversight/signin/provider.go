package signin

import (
	"cmp"
	"context"
	"encoding/base64"
	"reflect"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
	"github.com/pocketbase/pocketbase/tools/auth"

	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const (
	discoveryTimeout = 15 * time.Second
	secretPurpose    = "sign-in provider"
	// issuerOption is kept among a provider's extra options.
	issuerOption = "issuer"
)

// fromProvider stands in for all that PocketBase would do next, which is to make an account, link one
// to whoever is signed in, or replace its password. Nothing is written: the verified address is the only tie.
func (s *SignIns) fromProvider(e *core.RecordAuthWithOAuth2RequestEvent) error {
	address := e.OAuth2User.Email // PocketBase leaves it empty unless the provider calls it verified
	if address == "" {
		return fault.Forbidden("The company's sign-in did not confirm your e-mail address. Ask an admin.")
	}
	m := s.Directory.Members.ByKey(people.NormalEmail(address))
	// Lower case makes plain letters of a few others, such as the Kelvin sign.
	if m == nil || len(m.Email) != len(address) {
		return s.turnAway(address)
	}
	if err := s.Directory.Barred(m); err != nil {
		return err
	}
	account, err := e.App.FindRecordById(e.Collection, m.ID)
	if err != nil {
		return err
	}
	return apis.RecordAuthResponse(e.RequestEvent, account, core.MFAMethodOAuth2, nil)
}

// turnAway tells someone who is no member what to do next.
func (s *SignIns) turnAway(address string) error {
	invited, err := s.links(s.DB, `kind = 'invitation' AND state = 'open' AND expires > ?1 AND invitee ->> 'email' = ?2`, people.NormalEmail(address))
	if len(invited) > 0 {
		return fault.Forbidden("You are invited, but have not joined yet. Open the invitation link that you were given, and then sign in.")
	}
	return cmp.Or(err, fault.Forbidden("No member has the address %s. Ask an admin to invite you.", address))
}

var errOwnersProvider = fault.Forbidden("Whoever chooses a provider can sign in as any member, so only an owner sets one up, changes it or turns it on.")

// keepProvider readies a new or changed provider for storing: its secret sealed, and its hosts allowed.
func (s *SignIns) keepProvider(tx *store.Tx, actor *people.Member, p *core.OAuth2ProviderConfig, stored core.OAuth2ProviderConfig) error {
	if reflect.DeepEqual(*p, stored) {
		return nil
	}
	if !actor.Is(people.Owner) {
		return errOwnersProvider
	}
	if p.ClientSecret = strings.TrimSpace(p.ClientSecret); p.ClientSecret != "" && p.ClientSecret != stored.ClientSecret {
		p.ClientSecret = base64.StdEncoding.EncodeToString(s.Vault.Seal(secretPurpose, p.ClientSecret))
	}
	client, err := p.InitProvider()
	if err != nil {
		return fault.Invalid("oauth2", "there is no provider %q", p.Name)
	}
	keys, _ := p.Extra["jwksURL"].(string)
	// Members' browsers are sent to the first, and the site calls the others.
	addresses := []string{client.AuthURL(), client.TokenURL(), client.UserInfoURL(), keys}
	for _, address := range addresses {
		if _, err := egress.ParseURL("oauth2", address); address != "" && err != nil {
			return err
		}
	}
	return s.Egress.AllowSaved(tx, actor.ID, addresses[1:]...)
}

func (s *SignIns) unsealProviders(c *core.Collection) error {
	for i := range c.OAuth2.Providers {
		secret := &c.OAuth2.Providers[i].ClientSecret
		sealed, err := base64.StdEncoding.DecodeString(*secret)
		if err == nil {
			*secret, err = s.Vault.Unseal(secretPurpose, sealed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type providerForm struct {
	Issuer       string `json:"issuer" maxLength:"2000" doc:"Such as https://id.example.com/realms/company. The rest is discovered from it"`
	ClientID     string `json:"client_id" minLength:"1" maxLength:"1000"`
	ClientSecret string `json:"client_secret,omitempty" maxLength:"4000" doc:"Left out, it stays as it is. It is never readable again"`
	Name         string `json:"name,omitempty" maxLength:"100" doc:"What the sign-in page calls it"`
}

// discover asks an issuer for its addresses. That an owner named it is the permission to reach it.
func (s *SignIns) discover(ctx context.Context, actor *people.Member, form providerForm) (p core.OAuth2ProviderConfig, err error) {
	issuer := strings.TrimSuffix(strings.TrimSpace(form.Issuer), "/.well-known/openid-configuration")
	address, err := egress.ParseURL("issuer", issuer)
	if err != nil {
		return p, err
	}
	if err := s.DB.Transact(s.DB.App(), func(tx *store.Tx) error { return s.Egress.AllowSaved(tx, actor.ID, issuer) }); err != nil {
		return p, err
	}
	ctx, cancel := context.WithTimeout(oidc.ClientContext(ctx, s.Egress.Client(egress.Options{Fresh: true})), discoveryTimeout)
	defer cancel()
	// The issuer is compared below instead, where a slash at its end makes no difference.
	provider, err := oidc.NewProvider(oidc.InsecureIssuerURLContext(ctx, issuer), issuer)
	if err != nil {
		return p, fault.Invalid("issuer", "no OpenID provider answers there: %.200s", err.Error())
	}
	var says struct {
		Issuer string `json:"issuer"`
	}
	if provider.Claims(&says) != nil || strings.TrimSuffix(says.Issuer, "/") != strings.TrimSuffix(issuer, "/") {
		return p, fault.Invalid("issuer", "the provider calls itself %.200q; use that address", says.Issuer)
	}
	p = core.OAuth2ProviderConfig{
		Name: auth.NameOIDC, DisplayName: cmp.Or(strings.TrimSpace(form.Name), address.Hostname()), PKCE: new(true),
		ClientId: strings.TrimSpace(form.ClientID), ClientSecret: strings.TrimSpace(form.ClientSecret),
		AuthURL: provider.Endpoint().AuthURL, TokenURL: provider.Endpoint().TokenURL, UserInfoURL: provider.UserInfoEndpoint(),
		Extra: map[string]any{issuerOption: says.Issuer, "issuers": []any{says.Issuer}}, // PocketBase checks the second if it must read the ID token
	}
	if p.AuthURL == "" || p.TokenURL == "" {
		return p, fault.Invalid("issuer", "the provider names no address for signing in or for tokens")
	}
	return p, nil
}
