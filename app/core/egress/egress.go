// Package egress is the only way out: every outgoing connection passes its allow-list and is counted.
package egress

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/store"
)

// List is where the site may connect to.
type List struct {
	config.Meta
	Allow []string `json:"allow" maxItems:"1000" doc:"Each as host:port"`
	Own   []string `json:"own" maxItems:"1000" doc:"The hosts that are the company's own, which a restricted task may read from unasked"`
}

// Count is how often a host was connected to and refused since the site started.
type Count struct {
	Host    string `json:"host"`
	Made    int    `json:"made"`
	Refused int    `json:"refused"`
}

// Guard holds the list and the counts.
type Guard struct {
	*config.Set[List]
	mu     sync.Mutex
	counts map[string]Count
}

// Load binds the allow-list.
func Load(base config.Base) (*Guard, error) {
	set, err := config.Bind(base, config.Kind[List]{
		Collection: "egress", Noun: "egress", Check: check, Export: config.Exporting[List]("allow", "own"),
		Summary: func(l *List) string { return fmt.Sprintf("allow=%v own=%v", l.Allow, l.Own) },
	})
	return &Guard{Set: set, counts: map[string]Count{}}, err
}

var hostName = regexp.MustCompile(`^[a-z0-9_]([a-z0-9_.-]{0,252})$`)

func normal(address string) (string, bool) {
	host, port, err := net.SplitHostPort(strings.ToLower(strings.TrimSpace(address)))
	number, _ := strconv.ParseUint(port, 10, 17)
	valid := err == nil && number > 0 && number <= 65535 && (hostName.MatchString(host) || net.ParseIP(host) != nil)
	return net.JoinHostPort(host, strconv.FormatUint(number, 10)), valid
}

func check(c config.Change[List]) error {
	for field, hosts := range map[string]*[]string{"allow": &c.New.Allow, "own": &c.New.Own} {
		for i, typed := range *hosts {
			var valid bool
			if (*hosts)[i], valid = normal(typed); !valid {
				return fault.Invalid(fmt.Sprintf("%s[%d]", field, i), "expected host:port, such as erp.example.com:443")
			}
		}
		slices.Sort(*hosts)
		*hosts = slices.Compact(*hosts)
	}
	return nil
}

// HostOf returns a URL's host:port as the list spells it.
func HostOf(u *url.URL) string {
	host, _ := normal(net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme])))
	return host
}

// ParseURL accepts an http or https address that carries no password.
func ParseURL(field, address string) (*url.URL, error) {
	u, err := url.Parse(address)
	if err == nil && u.User != nil {
		return nil, fault.Invalid(field, "must not hold a user name or password; keep those in a secret")
	}
	if err == nil && (u.Scheme == "http" || u.Scheme == "https") {
		if _, valid := normal(HostOf(u)); valid {
			return u, nil
		}
	}
	return nil, fault.Invalid(field, "expected an address that starts with http:// or https:// and names a host")
}

// AllowSaved lists the hosts of a connection that an admin is saving: that act is the permission.
// Each address is a URL, which names its port unless it is http or https.
func (g *Guard) AllowSaved(tx *store.Tx, actor string, addresses ...string) error {
	var missing []string
	for _, address := range addresses {
		if u, err := url.Parse(address); err == nil && address != "" && !slices.Contains(g.Only().Allow, HostOf(u)) {
			missing = append(missing, HostOf(u))
		}
	}
	if missing == nil {
		return nil
	}
	_, err := g.SaveIn(tx, config.Edit[List]{Actor: actor, Apply: func(l *List) error {
		l.Allow = append(l.Allow, missing...)
		return nil
	}})
	return err
}

// IsOwn reports whether a host is marked as the company's own.
func (g *Guard) IsOwn(host string) bool { return slices.Contains(g.Only().Own, host) }

// Refusal is the error for a host that may not be connected to.
type Refusal struct{ Host, Why string }

func (r *Refusal) Error() string { return r.Host + " " + r.Why }

// Permit refuses a host that is not on the list, and counts the refusal.
func (g *Guard) Permit(host string) error {
	if slices.Contains(g.Only().Allow, host) {
		return nil
	}
	return g.refuse(host, "is not on the site's allow-list")
}

func (g *Guard) refuse(host, why string) error {
	g.count(host, 0, 1)
	return &Refusal{Host: host, Why: why}
}

func (g *Guard) count(host string, made, refused int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	before := g.counts[host]
	g.counts[host] = Count{Host: host, Made: before.Made + made, Refused: before.Refused + refused}
}

// Counts lists every host that was tried.
func (g *Guard) Counts() (counts []Count) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, count := range g.counts {
		counts = append(counts, count)
	}
	slices.SortFunc(counts, func(a, b Count) int { return strings.Compare(a.Host, b.Host) })
	return counts
}
