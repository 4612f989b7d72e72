package migrations

import (
	"fmt"
	"reflect"

	"github.com/pocketbase/pocketbase/core"
)

func init() { core.AppMigrations.Register(dashboard, nil, "9_dashboard.go") }

// The dashboard asks for no order, and finds a row by its id as text. A joined id shows as the name that it stands for.
var views = map[string]string{
	// A chat and a private employee's task have no team.
	"team_tasks": `SELECT CAST(t.id AS TEXT) AS id, CAST(t.id AS INT) AS number, CAST(t.status AS TEXT) AS status, CAST(t.reason AS TEXT) AS reason,
		e.id AS employee, m.id AS team, u.id AS requester,
		CAST(datetime(t.updated / 1000, 'unixepoch') AS TEXT) AS updated_utc
		FROM tasks t LEFT JOIN teams m ON m.id = t.team LEFT JOIN employees e ON e.id = t.employee LEFT JOIN users u ON u.id = t.requester
		WHERE t.team != '' ORDER BY t.id DESC`,
	"audit_log": `SELECT CAST(a.position AS TEXT) AS id, CAST(a.position AS INT) AS position,
		CAST(datetime(json_extract(a.leaf, '$.at')) AS TEXT) AS at_utc,
		CAST((SELECT email FROM users WHERE id = json_extract(a.leaf, '$.actor')) AS TEXT) AS member,
		CAST(json_extract(a.leaf, '$.action') AS TEXT) AS action, CAST(json_extract(a.leaf, '$.subject') AS TEXT) AS subject,
		CAST(json_extract(a.leaf, '$.detail') AS TEXT) AS detail, CAST(json_extract(a.leaf, '$.actor') AS TEXT) AS actor
		FROM audit a ORDER BY a.position DESC`,
}

const (
	slugHelp   = "Up to 64 small letters, digits and hyphens."
	secretHelp = "A reference such as secret://name. Set secrets in Deskhand, under Admin, Tools."
)

// help is what the dashboard shows under a field, by collection.
var help = map[string]map[string]string{
	"users": {
		"email":        "Nobody can change another member's address.",
		"role":         "member by default. Owners and admins can sign in to this dashboard.",
		"custom_roles": "They add to the role's rights.",
		"active":       "Turn it off for a leaver: their sign-ins end at once. Members are never deleted.",
		"origin":       "The company directory that keeps this member. Empty for a local one.",
		"language":     "Empty means the site's.",
		"deputy":       "Decides in this member's place while they are away.",
		"away_until":   "The last day away, as YYYY-MM-DD.",
	},
	"roles": {"slug": slugHelp, "rights": "see, use, change and delete are over every team's employees."},
	"teams": {"slug": slugHelp, "maintainers": "They manage the team's members, and hire and manage its employees."},
	"workspaces": {
		"slug":          slugHelp,
		"employees_off": "Its employees are suspended, and none can be hired.",
		"everyone":      "Every member is a collaborator.",
		"admins":        "They hold see, use, change and delete in this workspace.",
		"teams":         "The teams that are granted this workspace.",
	},
	"employees": {
		"slug":            "Small letters, digits and hyphens. Fixed at hire.",
		"access":          "Private employees are hired in Deskhand, and never show here.",
		"team":            "Fixed at hire.",
		"workspace":       "Fixed at hire. Needed only where several could be meant.",
		"manager":         "Required: an active member of the team, or one who may change its employees.",
		"starters":        `Suggested requests, as in ["Total the attached sales."].`,
		"sources":         `The sources that it may use, as in ["http:register_address"].`,
		"selected_only":   "Off, it uses every source that is open to its team.",
		"level":           "intern by default. It decides what needs an approval where no rule does.",
		"role":            "The starting role, which fills what you leave blank. Fixed at hire.",
		"rules":           `As in [{"action_type": "write_internal", "mode": "auto", "when": "amount <= 1000"}]. Deskhand has a form for them.`,
		"disabled_groups": `The tool groups that are off, as in ["http"].`,
		"model":           "The name of a record in models. Empty means default.",
		"shadow":          "Changing calls are recorded and simulated, never run.",
		"deleted":         "Final: its open tasks stop, and its files are removed.",
	},
	"models": {
		"name":               "Employees use the one named default unless they name another.",
		"urls":               `Servers of the same model, tried in order, as in ["http://127.0.0.1:11434"]. Saving allows them.`,
		"context":            "The window in tokens. 0 means 16384.",
		"concurrency":        "How many tasks the model works on at once. 0 means 1.",
		"prices":             `For a million tokens, as in {"input": "0.15", "output": "0.60"}.`,
		"max_classification": "The most sensitive task that it may receive. Empty means restricted, or internal when it is remote.",
		"remote":             "You accept that prompts leave the company's network.",
		"api_key":            secretHelp,
		"tool_calls":         "constrained drives a model that has no tool support by a JSON schema. auto asks the server.",
		"embedding_model":    "A model that lets search go by meaning too. Without one, search goes by keywords.",
		"embedding_urls":     "Servers of the embedding model. Empty means the same as urls.",
	},
	"http_tools": {
		"description":     "Tells the model when to use the tool.",
		"method":          "By default GET for a read, else POST.",
		"url":             "Its path may hold a required argument, as in /suppliers/{id}. Saving allows its host.",
		"parameters":      "A JSON schema of the arguments.",
		"headers":         `As in {"Authorization": "Bearer secret://name"}. Every admin can read this, so keep keys in secrets.`,
		"action_type":     "Required. It decides who must approve a call.",
		"teams":           "Empty means every employee.",
		"classification":  "Of what it returns. internal by default.",
		"lookup_url":      "Where a GET answers 200 if the write with the idempotency key {key} happened.",
		"timeout_seconds": "0 means 60.",
	},
	"floor": {
		"rules":      "One for each action type. The modes are auto, notify, approve, approve_2 and never. Only an owner can lower one.",
		"always_ask": `The tools that always need an approval, as in ["run_command"].`,
	},
	"egress": {
		"allow": `Where the site may connect to, as in ["erp.example.com:443"].`,
		"own":   "The company's own hosts, which a restricted task may read from unasked.",
	},
	"site": {
		"timezone":       "As in America/Sao_Paulo.",
		"currency":       "As in EUR.",
		"date_format":    "YYYY-MM-DD, DD/MM/YYYY, MM/DD/YYYY or DD.MM.YYYY.",
		"number_format":  "1,234.56 or 1.234,56 or 1 234,56.",
		"approvers":      "They decide when nobody closer can. Empty means the admins.",
		"escalate_hours": "When an open decision also goes to managers and the site's approvers.",
		"expire_hours":   "When an open decision counts as no.",
		"stopped":        "Stop-all: while it is on, no employee does anything.",
	},
	"brand": {"accent": "A colour such as #1d4ed8.", "font": "Readers must have it installed.", "logo_base64": "A PNG or JPEG of at most 512 KB. Deskhand has an upload for it."},
	"mail": {
		"host":       "Empty turns mail off. Saving allows it. Send a test message in Deskhand, under Admin, Mail.",
		"port":       "0 means the usual one: 587, 465 for tls, 25 for none.",
		"password":   secretHelp,
		"sender":     "As in Deskhand <deskhand@example.com>.",
		"public_url": "Where members open Deskhand, for links.",
		"ca":         "A private CA's certificate, as PEM. Empty means the system's.",
	},
}

func dashboard(app core.App) error {
	for name, texts := range help {
		c, err := app.FindCollectionByNameOrId(name)
		if err != nil {
			return err
		}
		for field, text := range texts {
			helped := c.Fields.GetByName(field)
			if helped == nil {
				return fmt.Errorf("there is help for %s.%s, but no such field", name, field)
			}
			reflect.ValueOf(helped).Elem().FieldByName("Help").SetString(text) // each type of field has its own
		}
		if c.IsAuth() {
			c.Fields.GetByName("email").(*core.EmailField).Presentable = true
			c.Fields.Add(last(c, "created"), last(c, "updated"))
		}
		if err := app.Save(c); err != nil {
			return err
		}
	}
	for name, query := range views {
		view := core.NewViewCollection(name)
		view.ViewQuery = query
		if err := app.Save(view); err != nil {
			return err
		}
	}
	// The dashboard's extension hides the schema's controls. This setting would also hide the sign-in options, and lock each form.
	settings := app.Settings()
	settings.Meta.HideControls = false
	return app.Save(settings)
}

// last takes a field out of a collection, to be added again at the end.
func last(c *core.Collection, name string) core.Field {
	field := c.Fields.GetByName(name)
	c.Fields.RemoveByName(name)
	return field
}
