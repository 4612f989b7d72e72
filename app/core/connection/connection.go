// Package connection holds the model connections: which model, on which servers, at what price.
package connection

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"deskhand/app/core/config"
	"deskhand/app/core/egress"
	"deskhand/app/core/fault"
	"deskhand/app/core/label"
	"deskhand/app/core/portable"
	"deskhand/app/core/vault"
)

// The kinds of model server, and the connection that employees use unless they name another.
const (
	Ollama  = "ollama"
	OpenAI  = "openai"
	Default = "default"
)

// Model is a connection to a model.
type Model struct {
	config.Meta
	Name        string      `json:"name" readOnly:"true" pattern:"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$" patternDescription:"up to 64 letters, digits, dots and hyphens"`
	Kind        string      `json:"kind" enum:"ollama,openai"`
	URLs        []string    `json:"urls" minItems:"1" maxItems:"16" doc:"Servers of the same model, tried in order"`
	Model       string      `json:"model" minLength:"1" maxLength:"200"`
	Context     int         `json:"context" minimum:"1024" maximum:"2000000" doc:"The window in tokens; 16384 by default. A model that has less gets its own"`
	Concurrency int         `json:"concurrency" minimum:"1" maximum:"1024" doc:"How many tasks the model works on at once"`
	Prices      Prices      `json:"prices"`
	MaxLevel    label.Level `json:"max_classification" enum:",public,internal,confidential,restricted" doc:"The most sensitive task it may receive. Empty means restricted, or internal when it is remote"`
	Remote      bool        `json:"remote" doc:"An admin accepts that prompts leave the company's network"`
	Masking     string      `json:"masking" enum:"auto,all,listed" doc:"all masks every kind of personal data, and listed only the kinds that governance lists. auto is all when it is remote"`
	APIKey      string      `json:"api_key" doc:"A reference such as secret://name, sent as a bearer token"`
	ToolCalls   string      `json:"tool_calls" enum:"auto,native,constrained" doc:"constrained drives a model that has no tool support by a JSON schema. auto asks the server"`

	EmbeddingModel string   `json:"embedding_model" maxLength:"200" doc:"A model that lets search go by meaning too. Without one, search goes by keywords"`
	EmbeddingURLs  []string `json:"embedding_urls" maxItems:"16" doc:"Servers of the embedding model. Empty means the same as urls"`
}

// Embedder is the connection with its embedding model and that model's servers in place of its own.
func (m *Model) Embedder() *Model {
	embedder := *m
	if embedder.Model = m.EmbeddingModel; len(m.EmbeddingURLs) > 0 {
		embedder.URLs = m.EmbeddingURLs
	}
	return &embedder
}

func (m *Model) servers() []string { return slices.Concat(m.URLs, m.EmbeddingURLs) }

// Prices are in the site's currency, for a million tokens.
type Prices struct {
	Input  string `json:"input,omitempty" pattern:"^[0-9]{1,9}(\\.[0-9]{1,9})?$" patternDescription:"a decimal such as 0.15"`
	Output string `json:"output,omitempty" pattern:"^[0-9]{1,9}(\\.[0-9]{1,9})?$" patternDescription:"a decimal such as 0.60"`
}

// Cost prices a model call.
func (p Prices) Cost(inputTokens, outputTokens int) decimal.Decimal {
	part := func(price string, tokens int) decimal.Decimal {
		return decimal.RequireFromString(cmp.Or(price, "0")).Mul(decimal.NewFromInt(int64(tokens)))
	}
	return part(p.Input, inputTokens).Add(part(p.Output, outputTokens)).Shift(-6)
}

// Receives reports whether content of a level may be sent to the model.
func (m *Model) Receives(level label.Level) bool { return !level.Above(m.Clearance()) }

// Clearance is the highest level that the model receives.
func (m *Model) Clearance() label.Level {
	if m.Remote {
		return cmp.Or(m.MaxLevel, label.Internal)
	}
	return cmp.Or(m.MaxLevel, label.Restricted)
}

// MasksAll reports whether the model gets every kind of personal data as tokens, whatever governance lists.
func (m *Model) MasksAll() bool { return m.Masking == "all" || m.Remote && m.Masking != "listed" }

// Models holds every model connection.
type Models = config.Set[Model]

// DefaultContext is the window that a connection asks for unless it says otherwise.
const DefaultContext = 16384

// For returns the connection of an employee that names one or none, or nil when there is no such connection.
func For(models *Models, name string) *Model { return models.ByKey(cmp.Or(name, Default)) }

// Load binds the model connections. Saving one puts its servers on the allow-list.
func Load(base config.Base, guard *egress.Guard) (*Models, error) {
	models, err := config.Bind(base, config.Kind[Model]{
		Export: func(m *Model) portable.Item {
			return portable.Pick(m, "kind", "model", "context", "concurrency", "prices", "max_classification", "remote", "masking", "tool_calls", "embedding_model").
				With("servers", portable.Servers(m.servers()...))
		},
		Collection: "models", Noun: "model", KeyField: "name", Defaults: defaults, Check: check,
		Summary: func(m *Model) string { return fmt.Sprintf("name=%s remote=%t masking=%s", m.Name, m.Remote, m.Masking) },
	})
	if err != nil {
		return nil, err
	}
	models.Follow(func(c config.Change[Model]) error {
		if c.New == nil {
			return nil
		}
		return guard.AllowSaved(c.Tx, c.Actor, c.New.servers()...)
	})
	return models, nil
}

func defaults(m *Model) {
	m.Kind = cmp.Or(m.Kind, Ollama)
	m.Model, m.EmbeddingModel = strings.TrimSpace(m.Model), strings.TrimSpace(m.EmbeddingModel)
	m.Context = cmp.Or(m.Context, DefaultContext)
	m.Concurrency = cmp.Or(m.Concurrency, 1)
	m.ToolCalls = cmp.Or(m.ToolCalls, "auto")
	m.Masking = cmp.Or(m.Masking, "auto")
	for _, addresses := range [][]string{m.URLs, m.EmbeddingURLs} {
		for i, address := range addresses {
			addresses[i] = strings.TrimRight(strings.TrimSpace(address), "/")
		}
	}
}

// vendors gives an early, clear refusal. The rule itself is kept when connecting, by the address.
var (
	vendors = []string{
		"ollama.com", "openai.com", "anthropic.com", "googleapis.com", "azure.com", "amazonaws.com", "openrouter.ai",
		"groq.com", "mistral.ai", "together.xyz", "deepseek.com", "x.ai", "huggingface.co",
	}
	cloudModel = regexp.MustCompile(`(?i)[:-]cloud$`)
)

func check(c config.Change[Model]) error {
	m := c.New
	if m == nil {
		return nil
	}
	if c.Old != nil {
		m.Prices = Prices{Input: cmp.Or(m.Prices.Input, c.Old.Prices.Input), Output: cmp.Or(m.Prices.Output, c.Old.Prices.Output)}
	}
	if m.APIKey != "" && !vault.IsReference(m.APIKey) {
		return fault.Invalid("api_key", "store the key as a secret, and write secret://its-name here")
	}
	return cmp.Or(m.checkServed("", m.Model, m.URLs), m.checkServed("embedding_", m.EmbeddingModel, m.EmbeddingURLs))
}

// checkServed checks a model and its servers, whose fields' names start with prefix.
func (m *Model) checkServed(prefix, model string, addresses []string) error {
	if !m.Remote && cloudModel.MatchString(model) {
		return fault.Invalid(prefix+"model", "runs in a vendor's cloud; mark the connection as remote to allow that")
	}
	for i, address := range addresses {
		field := fmt.Sprintf("%surls[%d]", prefix, i)
		u, err := egress.ParseURL(field, address)
		if err != nil {
			return err
		}
		if !m.Remote && isOutside(strings.ToLower(u.Hostname())) {
			return fault.Invalid(field, "is outside the company's network; mark the connection as remote to allow that")
		}
	}
	return nil
}

func isOutside(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return egress.IsPublic(address)
	}
	return slices.ContainsFunc(vendors, func(domain string) bool { return strings.HasSuffix("."+host, "."+domain) })
}
