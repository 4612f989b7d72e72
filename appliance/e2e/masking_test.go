package e2e

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "deskhand/appliance/harness"
)

const (
	aCPF, anotherCPF = "529.982.247-25", "111.444.777-35"
	harmless         = "pedido 4500012345, order 12345678901, 2027-01-04, 04/01/2027, R$ 1.234.567,89, 1250.00"
)

var (
	everyKind = []string{"cpf", "cnpj", "card", "email", "phone", "icd"}
	personal  = []string{
		aCPF, "11.222.333/0001-81", "12.ABC.345/01DE-35", "4111 1111 1111 1111", "maria.silva@example.org", "(11) 98765-4321", "F32.1",
		"11144477735", "11444777000161", "5555555555554444", "+1 415 555 2671",
	}
	punctuation = regexp.MustCompile(`[^A-Za-z0-9]`)
)

func masking(s *Site, block bool, kinds ...string) {
	s.Must(put, "/api/governance", Object{"dlp": Object{"mask": append([]string{}, kinds...), "block_outbound": block}})
}

// neverSent looks in all that the model received, whatever the punctuation, for the first nine characters of each value.
func neverSent(t *testing.T, model *Model, values ...string) {
	t.Helper()
	require.NotEmpty(t, model.Turns())
	received := model.Embedded()
	for _, turn := range model.Turns() {
		received = append(received, turn.Raw)
	}
	all := punctuation.ReplaceAllString(strings.Join(received, "X"), "")
	for _, value := range values {
		bare := punctuation.ReplaceAllString(value, "")
		assert.False(t, strings.Contains(all, bare[:min(9, len(bare))]), "the model received %s", value)
	}
}

func TestPromiseAMaskedModelReceivesNoPlantedIdentifier(t *testing.T) {
	all := strings.Join(personal, ", ")
	echo := func(t *Turn) { Say(t.Messages[1].Content)(t) }
	for name, setUp := range map[string]func(*Site){
		"governance lists them": func(s *Site) { masking(s, false, everyKind...) },
		"remote, with no tool support": func(s *Site) {
			s.Must(put, "/api/models/default", Object{"remote": true, "tool_calls": "constrained"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := Start(t, Call("read_file", `{"name":"[CPF_1].txt"}`), Call("crm", `{"q":"[EMAIL_2]"}`), Call("ask_human", `{"question":"Is it [CPF_1]?"}`),
				Call("save", `{"cpf":"[CPF_1]"}`), echo)
			setUp(s)
			s.Must(patch, "/api/employees/clerk", Object{"instructions": "Report to boss.person@example.org."})
			s.Tool("crm", "read", Object{"description": "Finds customers of 60.746.948/0001-12"})
			s.Tool("save", "write_internal")
			s.System.Answer(func(w http.ResponseWriter, _ *http.Request) {
				io.WriteString(w, `{"all":"`+strings.NewReplacer("/", `\/`, "@", `\u0040`).Replace(all)+`","phone":"2134567890"}`)
			})
			task := s.Assign("clerk", Object{"body": all + "; " + harmless, "files": []Object{Attach(aCPF+".txt", all+"\n390.533.447-05")}})
			question := s.Decision(task)
			assert.Equal(t, "Is it "+aCPF+"?", question.Get("text").Str)
			ok(t, s.Decide(question, "answer", Object{"note": "No, 153.509.460-56."}))
			Until(t, func() bool { return s.Get(task).Get("reason").Str == "approval" }, func() string { return s.Get(task + "/events").Body })
			approval := s.Decision(task)
			assert.Equal(t, aCPF, approval.Get("arguments.cpf").Str)
			ok(t, s.Decide(approval, "edit", Object{"arguments": Object{"cpf": "987.654.321-00"}}))

			assert.Contains(t, s.Await(task, "done").Get("result").Str, all+"; "+harmless)
			assert.Equal(t, "/crm?q=maria.silva%40example.org", s.System.Received()[0].URI)
			neverSent(t, s.Model, append(personal, "390.533.447-05", "153.509.460-56", "987.654.321-00", "2134567890", "boss.person@", "60.746.948/0001-12")...)
			assert.Contains(t, s.Model.Turns()[0].Messages[1].Content,
				"[CPF_1], [CNPJ_2], [CNPJ_3], [CARD_1], [EMAIL_2], [PHONE_1], [ICD_1], [CPF_2], [CNPJ_4], [CARD_2], [PHONE_2]; "+harmless)
		})
	}
}

func TestAConnectionChoosesHowMuchIsMaskedButNeverLessThanGovernance(t *testing.T) {
	t.Parallel()
	s := Start(t)
	seen := func(connection Object) string {
		s.Must(put, "/api/models/default", connection)
		s.Await(s.Assign("clerk", Object{"body": aCPF + " ana@example.org.", "chat": true}), "done")
		turns := s.Model.Turns()
		line, _, _ := strings.Cut(turns[len(turns)-1].Last(), ".\n")
		return line
	}
	assert.Equal(t, aCPF+" ana@example.org", seen(Object{}))
	assert.Equal(t, "[CPF_1] [EMAIL_1]", seen(Object{"masking": "all"}))
	masking(s, false, "cpf")
	assert.Equal(t, "[CPF_1] ana@example.org", seen(Object{"masking": "auto"}))
	assert.Equal(t, "[CPF_1] [EMAIL_1]", seen(Object{"remote": true}))
	assert.Equal(t, "[CPF_1] ana@example.org", seen(Object{"masking": "listed"}))
}

func TestTokensAreRestoredInAStreamAndAfterAFailover(t *testing.T) {
	t.Parallel()
	half, whole := hold(), hold()
	s := Start(t, func(t *Turn) {
		t.Text("First [CP")
		t.Text("F_1], then [CPF_")
		half.then(func(t *Turn) { t.Text("2"); t.Text("] and \\[CPF\\_1\\], CPF_2."); whole.then(Say())(t) })(t)
	})
	broken := NewModel(t, func(t *Turn) { dropConnection(t.Writer, t.Request) })
	s.Must(put, "/api/models/default", Object{"masking": "all", "urls": []string{broken.URL, s.Model.URL}})
	task := s.Assign("clerk", Object{"body": aCPF + " and " + anotherCPF})
	<-half.reached
	stream := follow(t, s.Client, "?task=1")
	awaitDraft := func(want string) {
		for draft := ""; draft != want; {
			events := stream("draft")
			draft = events[len(events)-1].Get("text").Str
			require.NotContains(t, draft, "CP")
		}
	}
	awaitDraft("First " + aCPF + ", then ")
	close(half.release)
	want := fmt.Sprintf("First %s, then %s and %[1]s, %[2]s.", aCPF, anotherCPF)
	awaitDraft(want)
	close(whole.release)
	assert.Equal(t, want, s.Await(task, "done").Get("result").Str)
	neverSent(t, broken, aCPF, anotherCPF)
	neverSent(t, s.Model, aCPF, anotherCPF)
}

func TestATokenFromElsewhereRestoresNothing(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("note", `{"a":"[CPF_1]","b":{"c":["\u005bCPF_2]"]}}`), Say("[CPF_1] [CPF_2]"), func(t *Turn) { Say(t.Last())(t) })
	s.Tool("note", "delegate")
	masking(s, false, "cpf")
	result := func(task string) string { return s.Await(task, "done").Get("result").Str }
	first := s.Assign("clerk", Object{"body": aCPF + ", " + anotherCPF})
	assert.Equal(t, aCPF+" "+anotherCPF, result(first))
	assert.Equal(t, "[CPF_1] [CPF_2]", result(s.Assign("clerk", work)))
	assert.Equal(t, "[CPF_1] "+anotherCPF, result(s.Assign("clerk", Object{"body": anotherCPF + " is not the [CPF_1] of the other task."})))
	assert.Equal(t, []string{
		`{"a":"` + aCPF + `","b":{"c":["` + anotherCPF + `"]}}`, `{"a":"[CPF_1]","b":{"c":["[CPF_2]"]}}`, `{"a":"[CPF_1]","b":{"c":["` + anotherCPF + `"]}}`,
	}, s.System.Bodies())
	s.Continue(first, "I typed [CPF_1] myself.")
	assert.Contains(t, result(first), "I typed [CPF_1] myself.")
}

func TestPromiseTokensAndPromptsOutlastCompactionsAndARestart(t *testing.T) {
	t.Parallel()
	s := Start(t)
	s.Must(put, "/api/models/default", Object{"masking": "all", "context": 4096})
	// Rows of this length put an address across the place where a long result or an old step is cut.
	var table strings.Builder
	for i := range 400 {
		fmt.Fprintf(&table, "customer.number%d@example.org ", i)
	}
	s.Tool("list", "read")
	s.System.Answer(func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, r.URL.RawQuery+" "+table.String()[len(r.URL.RawQuery)*29:])
	})
	calls := 0
	s.Model.Script(func(t *Turn) {
		if calls++; calls <= 8 {
			Call("list", `{"page":"`+strings.Repeat("x", calls*7)+`"}`)(t)
		} else {
			Say("[CPF_1] [EMAIL_1] [EMAIL_70]")(t)
		}
	})
	task := s.Assign("clerk", Object{"body": "Find " + aCPF})
	answer := s.Await(task, "done").Get("result").Str
	require.Regexp(t, `^`+aCPF+` \S+@example.org \S+@example.org$`, answer)
	require.NotEmpty(t, s.Events(task, "compaction", "seq"))

	s.Must(put, "/api/models/default", Object{"context": 32768})
	s.Restart()
	s.Continue(task, "Again, for 52998224725.")
	assert.Equal(t, answer, s.Await(task, "done").Get("result").Str)
	turns := s.Model.Turns()
	before, after := gjson.Get(turns[8].Raw, "messages").Raw, gjson.Get(turns[9].Raw, "messages").Raw
	assert.True(t, strings.HasPrefix(after, strings.TrimSuffix(before, "]")), "the prompt only grows:\n%s\n%s", before, after)
	assert.Contains(t, turns[9].Last(), "Again, for [CPF_1].")
	neverSent(t, s.Model, aCPF, "customer.number")
}

func TestAnImageIsNotSentToAMaskedModel(t *testing.T) {
	t.Parallel()
	s := Start(t, Call("read_file", `{"name":"scan.png"}`), Say("Done."))
	s.Model.Show(`{"capabilities":["completion","tools","vision"]}`)
	s.Must(put, "/api/models/default", Object{"remote": true})
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 64))))
	scan := Attach("scan.png", picture.String())
	s.Await(s.Assign("clerk", Object{"body": "Read it.", "files": []Object{scan}}), "done")
	require.Len(t, s.Model.Turns(), 2)
	for _, turn := range s.Model.Turns() {
		assert.NotContains(t, turn.Raw, `"images"`)
		assert.NotContains(t, turn.Raw, scan["content_base64"].(string)[:16])
	}
}

func TestPromiseNoIdentifierIsEmbeddedOrReadFromKnowledgeUnmasked(t *testing.T) {
	d := atDesk(t)
	d.Model.Embed(Meanings("holiday vacation"))
	d.Must(put, "/api/models/default", Object{"embedding_model": "meanings", "remote": true})
	kbAdd(d.Client, kbSource(d.Client, "people", nil), "Of "+aCPF, "Holiday holiday holiday: "+strings.Join(personal, ", "))
	Until(t, func() bool { return strings.Contains(strings.Join(d.Model.Embedded(), " "), "[CARD_1]") }, func() string { return fmt.Sprint(d.Model.Embedded()) })
	assert.Contains(t, d.Results(d.Assign("clerk", Object{"body": d.Plan(kbAsk("holiday [CPF_1]")) + " for " + aCPF}))[0], personal[3])
	neverSent(t, d.Model, personal...)
}

func TestPromiseEveryPartOfALongTableIsMaskedByItsColumns(t *testing.T) {
	d := atDesk(t)
	d.Model.Embed(Meanings("patient"))
	d.Must(put, "/api/models/default", Object{"embedding_model": "meanings", "remote": true})
	table, phones := "nome,telefone\n", []string{}
	for i := range 400 {
		phones = append(phones, fmt.Sprint(1134560000+i))
		table += "patient," + phones[i] + "\n"
	}
	source := kbSource(d.Client, "people", nil)
	d.Must(post, source+"/documents", kbFile("patients.csv", table))
	kbAwait(d.Client, source, map[string]string{"pending": "0", "unembedded": "0"})
	readOn := Use{Tool: "read_file", Arguments: Object{"name": "later.csv", "offset": strings.Index(table, "patient,"+phones[380])}}
	write := Shell("echo nome,telefone > later.csv; seq -f 'patient,%.0f' 1134560000 1134560399 >> later.csv")
	assert.Contains(t, d.do(write, readOn)[1], phones[395])
	assert.Contains(t, d.do(kbAsk("patient"))[0], phones[200])
	neverSent(t, d.Model, phones[10:390]...)
}

func TestPromiseRaisingASourceRaisesTheTasksThatReadIt(t *testing.T) {
	d := atDesk(t)
	source := kbSource(d.Client, "handbook", nil)
	kbAdd(d.Client, source, "Hotels", "A hotel may cost 140.")
	kbSettled(d.Client, source)
	read, other := d.give(nil, kbAsk("hotel")), d.give(nil, kbAsk("parking"))
	d.Results(read)
	d.Results(other)
	kbSource(d.Client, "handbook", Object{"classification": "restricted"})
	assert.Equal(t, []string{"restricted", "internal"}, []string{d.Get(read).Get("classification").Str, d.Get(other).Get("classification").Str})
}
