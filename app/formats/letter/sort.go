package letter

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jhillyerd/enmime/v2"

	"deskhand/app/formats/text"
)

// Kind says who or what wrote a letter.
type Kind string

// The kinds.
const (
	Written   Kind = "written"    // by a person
	AutoReply Kind = "auto_reply" // such as out of office, a read receipt or a warning of delay
	Bounce    Kind = "bounce"     // delivery failed for good
	Automatic Kind = "automatic"  // by a list or a program, of its own accord
)

const longestProblem = 400

var (
	daemon     = regexp.MustCompile(`(?i)(^|[<\s"])mailer-daemon\b`)
	postmaster = regexp.MustCompile(`^(postmaster|microsoftexchange\w*)@`)
	failure    = regexp.MustCompile(`(?i)undeliver|returned mail|fail|n[ãa]o (é possível entregar|entregue)|falha`)
	delay      = regexp.MustCompile(`(?i)^(warning|delivery delayed|delayed mail|atraso)|\(delay\)`)
	action     = regexp.MustCompile(`(?im)^action:\s*(\w+)`)
	diagnosis  = regexp.MustCompile(`(?im)^diagnostic-code:\s*(?:[\w-]+;)?(.*(?:\n[ \t].*)*)`)
	away       = regexp.MustCompile(`(?i)^(auto(matic|mated)?[ -]?(reply|response)|out of (the )?office( (auto-?)?reply)?|resposta autom[áa]tica|respuesta autom[áa]tica|` +
		`aus[êe]ncia tempor[áa]ria|fora do escrit[óo]rio|r[ée]ponse automatique|automatische antwort)\s*(:|$)`)
)

// sort goes by headers, as RFC 3834 and RFC 3464 set them, and by the subjects of the programs that set none.
func (l *Letter) sort(envelope *enmime.Envelope) {
	header := func(name string) string { return strings.ToLower(strings.TrimSpace(envelope.GetHeader(name))) }
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return len(envelope.GetHeaderValues(name)) > 0 })
	}
	submitted, precedence, isReport := header("Auto-Submitted"), header("Precedence"), envelope.Root.ContentType == "multipart/report"
	status, fromServer := "", daemon.MatchString(header("From")) || postmaster.MatchString(l.From) && failure.MatchString(l.Subject)
	if part := report(envelope); part != nil && (isReport || fromServer) {
		status = readable(string(part.Content))
	}
	actions := action.FindAllStringSubmatch(status, -1)
	failed := slices.ContainsFunc(actions, func(found []string) bool { return strings.EqualFold(found[1], "failed") })
	switch {
	case failed, len(actions) == 0 && !delay.MatchString(l.Subject) && (fromServer || status != "" || has("X-Failed-Recipients")):
		l.Kind, l.Problem = Bounce, l.Text
		if found := diagnosis.FindStringSubmatch(status); found != nil {
			l.Problem = found[1]
		}
		l.Problem = text.Head(strings.Join(strings.Fields(l.Problem), " "), longestProblem)
	case isReport, fromServer, strings.HasPrefix(submitted, "auto-replied"), precedence == "auto_reply", away.MatchString(l.Subject),
		has("X-Autoreply", "X-Autorespond"), header("X-Apple-Action") == "vacation":
		l.Kind = AutoReply
	case submitted != "" && !strings.HasPrefix(submitted, "no"), slices.Contains([]string{"bulk", "list", "junk"}, precedence),
		header("Return-Path") == "<>", has("List-Id", "List-Unsubscribe"):
		l.Kind = Automatic
	default:
		l.Kind = Written
	}
}
