package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"deskhand/app/core/store"
	. "deskhand/appliance/harness"
)

// The person whom the marker test erases. Every spelling of theirs holds markerWord, which the bytes are searched for.
const (
	markerWord    = "quixabeira"
	markerName    = "Zuleica Quixabeira"
	markerAddress = "zuleica.quixabeira@example.org"
)

// plantings put the marker in every place that stores content. A feature that stores any adds its own.
var plantings = []func(*planter){
	plantInMemos,
	plantInExtractions,
	plantInTasks, plantInFiles, plantInWorkspaces, plantInEmployees, plantInAccounts, plantInProjects, plantInKnowledge, plantInWatchers, plantInStandingTasks,
	plantInMeetings,
	plantInWorkItems,
	plantInCalculators,
	plantInPlaybooks,
	plantInConversations,
}

// unplanted names the tables and folders of content in which the marker cannot be seen before its erasure, and why.
var unplanted = map[string]string{
	"_superusers":       "it mirrors active admins, who are not erased",
	"scim_users":        "the directory deletes its own users, which TestWhatOnlyAPersonCanEraseIsReported covers",
	"knowledge_vectors": "it holds numbers, which go with their passages",
	"index":             "it keeps stems, packed so that no search of bytes sees them; its own tests look inside after a purge",
	"mailboxes":         "only an admin's edit takes a sender off its list",
	"scim_emails":       "it goes with scim_users",
}

// planter is a site with a driven model, and a member who is no admin.
type planter struct {
	*Site
	t      *testing.T
	driver *Driver
	author *Client
	// tasks must be erased in the end.
	tasks []string
}

// give has the author ask an employee for a task that must be erased, and returns its path.
func (p *planter) give(task Object) string {
	p.tasks = append(p.tasks, p.author.Assign("clerk", task))
	return p.tasks[len(p.tasks)-1]
}

func (p *planter) exec(query string, args ...any) {
	require.NoError(p.t, p.Inner.DB.Write(func(tx *store.Tx) error { return tx.Exec(query, args...) }))
}

// Each task has the marker in one place only, so that each place must be found by itself.
func plantInTasks(p *planter) {
	pay := func(to string) string { return p.driver.Plan(Use{Tool: "pay", Arguments: Object{"to": to}}) }
	p.Tool("pay", "write_internal")
	p.Tool("customers", "read")
	p.System.Answer(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/customers" {
			fmt.Fprint(w, `{"name":"ZUL\u00c9ICA\u0020QUIXABEIRA"}`)
		}
	})
	for _, task := range []Object{
		{"title": markerName, "body": "Call her."},
		{"body": "Call\nzuleica-quixabeira."},
		{"body": "Call her.", "dedupe_key": markerAddress},
		{"body": "Who is " + markerName + "?", "chat": true},
		{"body": p.driver.Plan(Use{Tool: "customers", Arguments: Object{}})},
	} {
		p.author.Await(p.give(task), "done")
	}
	noted := p.give(Object{"body": pay("somebody")})
	ok(p.t, p.author.Decide(p.author.Decision(noted), "approve", Object{"note": "It is for " + markerName}))
	p.author.Await(noted, "done")
	p.author.Decision(p.give(Object{"body": pay(markerName)})) // which stays open
}

// scanOf is a picture of a text, which only OCR can read.
func scanOf(c *Client, text string) string {
	page := "BT /F 18 Tf 40 200 Td (The contract was signed by " + text + ") Tj ET"
	task := c.Assign("clerk", Object{"body": "Keep it.", "files": []Object{Attach("a.pdf", fmt.Sprintf("%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"+
		"2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 500 288]/Contents 4 0 R"+
		"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n4 0 obj<</Length %d>>stream\n%s\nendstream endobj\n"+
		"trailer<</Root 1 0 R>>\n%%%%EOF\n", len(page), page))}})
	c.Await(task, "done")
	picture, err := base64.StdEncoding.DecodeString(c.Get(task + "/files/a.pdf/pages").Get("pages.0").Str)
	require.NoError(c.T, err)
	return string(picture)
}

func plantInFiles(p *planter) {
	workbook := func(fill func(*excelize.File) error) string {
		book := excelize.NewFile()
		require.NoError(p.t, book.SetCellValue("Sheet1", "A1", "Customer"))
		require.NoError(p.t, fill(book))
		data, err := book.WriteToBuffer()
		require.NoError(p.t, err)
		return data.String()
	}
	for _, file := range []Object{
		Attach(markerName+".txt", "Nothing."),
		Attach("old.csv", "name;city\nZUL\xc9ICA QUIXABEIRA;Recife\n"),
		Attach("cells.xlsx", workbook(func(f *excelize.File) error { return f.SetSheetRow("Sheet1", "A2", &[]string{"Zuleica", "Quixabeira"}) })),
		Attach("comment.xlsx", workbook(func(f *excelize.File) error {
			return f.AddComment("Sheet1", excelize.Comment{Cell: "A1", Text: "Ask " + markerName})
		})),
		Attach("scan.jpg", scanOf(p.author, markerName)),
	} {
		p.author.Await(p.give(Object{"body": "Keep it.", "files": []Object{file}}), "done")
	}
	replaced := p.give(Object{"body": "Keep it.", "files": []Object{Attach("list.txt", markerName)}})
	p.author.Await(replaced, "done")
	p.author.Continue(replaced, "Use this one.", Attach("list.txt", "Nobody."))
	p.author.Await(replaced, "done")

	// What a crash leaves between the storing of a file and its row.
	crashed := filepath.Join(string(p.Home), "pb_data", "task_files", "2020-01")
	require.NoError(p.t, os.Mkdir(crashed, 0o700))
	for _, name := range []string{".partial-1", "ORPHAN"} {
		require.NoError(p.t, os.WriteFile(filepath.Join(crashed, name), []byte(markerName), 0o600))
	}
}

// The commands put the marker together, so it is in their folders and not in their journals.
func plantInWorkspaces(p *planter) {
	const name = `$(printf '%s %sbeira' Zuleica Quixa)`
	run := func(uses ...Use) Object { return Object{"body": p.driver.Plan(uses...)} }
	p.author.Await(p.give(run(Shell(`mkdir deep; echo `+name+` > deep/.note`))), "done")
	p.author.Await(p.author.Assign("clerk", run(Shell(`cd; mkdir notes "`+name+`"; echo `+name+` > notes/a; ln -s "`+name+`" link; echo Nobody > notes/b`))), "done")
	tables := run(SQL("SELECT count(*) FROM customers"))
	tables["files"] = []Object{Attach("customers.csv", "name,total\n"+markerName+",1\n")}
	p.author.Await(p.give(tables), "done")
}

func plantInEmployees(p *planter) {
	p.author.Must(post, "/api/employees", Object{"name": markerName, "description": markerName, "starters": []string{"Write to " + markerAddress}})
	p.Must(patch, "/api/employees/clerk", Object{"instructions": "Keep the books.\nAlways copy " + markerAddress + "."})
	gone := p.Must(post, "/api/employees", Object{"name": "Help for " + markerName, "team": "finance"}).Get("slug").Str
	p.Must(del, "/api/employees/"+gone, nil)
}

func plantInAccounts(p *planter) {
	p.Must(post, "/api/invitations", Object{"email": "z@example.org", "name": markerName})
	p.author.Must(post, "/api/keys", Object{"name": "For " + markerName})
	left := p.Must(post, "/api/members", Object{"email": markerAddress, "name": markerName, "password": Password, "role": "admin"}).Get("id").Str
	p.Must(patch, "/api/members/"+left, Object{"active": false})
	// What a directory, a provider and a mail server that is down leave of such a member.
	p.exec(`INSERT INTO directory_people VALUES (?, 'ldap', ?, '{}', 1, 1, 1)`, left, markerAddress)
	p.exec(`INSERT INTO directory_conflicts (origin, key, person, kind, member) VALUES ('ldap', 'k', ?, 'email', ?)`, markerName, left)
	p.exec(`INSERT INTO _externalAuths (collectionRef, recordRef, provider, providerId) VALUES ('_pb_users_auth_', ?, 'oidc', ?)`, left, markerAddress)
	p.exec(`INSERT INTO notices (id, member, kind, task, at) VALUES (1000000, ?, 'address_changed', 0, 0)`, left)
	p.exec(`REPLACE INTO notice_mail (notice, member, address, due) VALUES (1000000, ?, ?, 1 << 50)`, left, markerAddress)
}

func plantInProjects(p *planter) {
	const project = "/api/projects/zuleica-quixabeira"
	p.author.Must(put, project, Object{"name": "The case of " + markerName, "team": "finance"})
	p.author.Must(put, project+"/governance", Object{"confidential": true, "members": []string{p.author.ID}})
	p.author.Await(p.give(Object{"body": "Call " + markerName, "project": "zuleica-quixabeira"}), "done")
	p.Must(post, project+"/break-glass", Object{"reason": "A court asks about " + markerName})
}

func plantInKnowledge(p *planter) {
	source := kbSource(p.Client, "handbook", Object{"kind": "upload", "acl_mode": "company"})
	kbSearch(p.author, "who is "+markerName, "") // which nothing answers yet
	kbAdd(p.Client, source, "About "+markerName, "The tax adviser is "+markerName+".")
	p.Must(post, source+"/documents", kbFile("contacts.html", "<p>Nobody.</p><!-- "+markerName+" -->"))
	kbSettled(p.Client, source)
	p.author.Await(p.give(Object{"body": p.driver.Plan(kbAsk("tax adviser"))}), "done")
}

func plantInWatchers(p *planter) {
	page := servePage(p.t, "")
	page.shows(p.Client, addWatcher(p.Client, page.source(), Object{"name": "News of " + markerName}), "<p>Nobody.</p>", "<p>"+markerName+"</p>")
}
