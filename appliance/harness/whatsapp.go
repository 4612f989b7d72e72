package harness

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"deskhand/app/connectors/apispec"
	"deskhand/app/connectors/whatsapp"
)

// What a site needs to use a [WhatsApp].
const (
	WhatsAppNumberID = "106540352242922"
	WhatsAppToken    = "EAAG-access-token" //nolint:gosec // of a fake
	WhatsAppSecret   = "app-secret"
	WhatsAppVerify   = "verify-token"
	WhatsAppHook     = "/hooks/whatsapp/site"
)

// WhatsApp stands in for the Cloud API. It holds each request to Meta's description, where that is at hand.
type WhatsApp struct {
	*Server
	site *Site

	mu       sync.Mutex
	messages []gjson.Result
	files    map[string][]byte
	failures []http.HandlerFunc
	events   int
}

// WhatsApp starts one, and sets the site up to use it.
func (s *Site) WhatsApp() *WhatsApp {
	s.T.Helper()
	w, spec, mux := &WhatsApp{site: s, files: map[string][]byte{}}, apispec.Load(s.T, "whatsapp/openapi.json"), http.NewServeMux()
	mux.HandleFunc("POST /v23.0/"+WhatsAppNumberID+"/messages", w.send)
	mux.HandleFunc("POST /v23.0/"+WhatsAppNumberID+"/media", w.upload)
	mux.HandleFunc("GET /v23.0/{id}", w.get)
	w.Server = Serve(s.T, http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		assert.NoError(s.T, spec.Request(described(r)))
		w.mu.Lock()
		defer w.mu.Unlock()
		if r.Header.Get("Authorization") != "Bearer "+WhatsAppToken {
			GraphError(http.StatusUnauthorized, 190, "Malformed access token "+r.Header.Get("Authorization"))(out, r)
			return
		}
		mux.ServeHTTP(out, r)
	}))
	settings := Object{"phone_number_id": WhatsAppNumberID, "api_url": w.URL + "/v23.0"}
	for name, value := range map[string]string{"access_token": WhatsAppToken, "app_secret": WhatsAppSecret, "verify_token": WhatsAppVerify} {
		s.Must("PUT", "/api/secrets/"+name, Object{"value": value})
		settings[name] = "secret://" + name
	}
	s.Must("PUT", "/api/whatsapp", settings)
	return w
}

// described is a request without biz_opaque_callback_data, which the API takes and its description leaves out.
func described(r *http.Request) *http.Request {
	body, _ := io.ReadAll(r.Body) // a part fails the check
	r.Body = io.NopCloser(bytes.NewReader(body))
	if r.Header.Get("Content-Type") == "application/json" {
		body, _ = sjson.DeleteBytes(slices.Clone(body), "biz_opaque_callback_data") // and so does what is not JSON
	}
	rest := r.Clone(r.Context())
	rest.Body = io.NopCloser(bytes.NewReader(body))
	return rest
}

// GraphError answers as the API does when it refuses or throttles.
func GraphError(status, code int, message string) http.HandlerFunc {
	return func(out http.ResponseWriter, _ *http.Request) {
		out.WriteHeader(status)
		answerWith(out, Object{"error": Object{"message": message, "type": "OAuthException", "code": code}})
	}
}

func answerWith(out io.Writer, answer Object) { _ = json.NewEncoder(out).Encode(answer) } // a caller that hung up is part of some tests

func (w *WhatsApp) send(out http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a part fails the test that reads it
	w.messages = append(w.messages, gjson.ParseBytes(body))
	if len(w.failures) > 0 {
		fail := w.failures[0]
		w.failures = w.failures[1:]
		fail(out, r)
		return
	}
	answerWith(out, Object{"messaging_product": "whatsapp", "messages": []Object{{"id": "wamid.out" + strconv.Itoa(len(w.messages))}}})
}

func (w *WhatsApp) upload(out http.ResponseWriter, r *http.Request) {
	file, _, err := r.FormFile("file")
	if err != nil || r.FormValue("messaging_product") != "whatsapp" {
		GraphError(http.StatusBadRequest, 100, "The parameter file is required")(out, r)
		return
	}
	id := strconv.Itoa(len(w.files) + 1)
	w.files[id], _ = io.ReadAll(file) // it is in memory
	answerWith(out, Object{"id": id})
}

func (w *WhatsApp) get(out http.ResponseWriter, r *http.Request) {
	switch id, content := strings.CutPrefix(r.PathValue("id"), "content-"); {
	case id == WhatsAppNumberID:
		answerWith(out, Object{"id": id, "display_phone_number": "+55 11 5555-0100"})
	case w.files[id] == nil:
		GraphError(http.StatusBadRequest, 100, "No such media")(out, r)
	case content:
		_, _ = out.Write(w.files[id]) // as above
	default:
		answerWith(out, Object{"id": id, "url": w.URL + "/v23.0/content-" + id})
	}
}

// Fail replaces the answers to the next messages.
func (w *WhatsApp) Fail(answers ...http.HandlerFunc) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.failures = append(w.failures, answers...)
}

// Messages returns every request to send so far, however it was answered. The nth has the id wamid.outN.
func (w *WhatsApp) Messages() []gjson.Result {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.messages)
}

// Await returns the nth request to send, counting from 1.
func (w *WhatsApp) Await(n int) gjson.Result {
	w.t.Helper()
	Until(w.t, func() bool { return len(w.Messages()) >= n }, func() string { return fmt.Sprint("too few WhatsApp messages: ", w.Messages()) })
	return w.Messages()[n-1]
}

// File returns the file with an id, after storing content under it if there is any.
func (w *WhatsApp) File(id string, content ...byte) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if content != nil {
		w.files[id] = content
	}
	return string(w.files[id])
}

// Payload is the webhook's body for one of the messages or one of the statuses. It fills in the time, and an id where there is none.
func (w *WhatsApp) Payload(list string, event Object) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.events++; event["id"] == nil {
		event["id"] = "wamid.in" + strconv.Itoa(w.events)
	}
	event["timestamp"] = strconv.FormatInt(w.site.Now().Unix(), 10)
	var body strings.Builder
	value := Object{"messaging_product": "whatsapp", "metadata": Object{"phone_number_id": WhatsAppNumberID}, list: []Object{event}}
	answerWith(&body, Object{"object": "whatsapp_business_account", "entry": []Object{{"id": "1", "changes": []Object{{"field": "messages", "value": value}}}}})
	return body.String()
}

// Post calls the site's webhook with a signed body.
func (w *WhatsApp) Post(body string) Response {
	w.t.Helper()
	meta := Client{T: w.t, URL: w.site.URL, Header: http.Header{"X-Hub-Signature-256": {whatsapp.Signature(WhatsAppSecret, []byte(body))}}}
	return meta.Must("POST", WhatsAppHook, body)
}

// Write has a person send a text.
func (w *WhatsApp) Write(from, text string) {
	w.t.Helper()
	w.Post(w.Payload("messages", Object{"from": from, "type": "text", "text": Object{"body": text}}))
}
