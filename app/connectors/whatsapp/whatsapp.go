// Package whatsapp is a client of WhatsApp's Cloud API, and reads its webhook.
package whatsapp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptrace"
	"net/textproto"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gabriel-vasile/mimetype"

	"deskhand/app/formats"
)

// Where the API and the files that people send are.
const (
	API       = "https://graph.facebook.com/v23.0"
	MediaHost = "https://lookaside.fbsbx.com"
)

// WhatsApp's limits.
const (
	LongestText    = 4096
	LongestCaption = 1024
	Window         = 24 * time.Hour
	largestFile    = 100 << 20
)

const patience = 2 * time.Minute

// ErrNotSent wraps an error after which a request is known to have done nothing, and may work later.
var ErrNotSent = errors.New("WhatsApp did not take it")

// Refusal is an answer that the same request would get again.
type Refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
	Data    struct {
		Details string `json:"details"`
	} `json:"error_data"`
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("%.300s (code %d)", cmp.Or(r.Data.Details, r.Message), r.Code)
}

// passing are the codes of throttling, which comes with the status 400 too, and of a token that an admin must renew.
var passing = []int{4, 80007, 130429, 131056, 190}

// Client speaks for one phone number. Its HTTP client must use each connection once, or it would replay a send.
type Client struct {
	HTTP                 *http.Client
	API, NumberID, Token string
}

// Message is one message to one person.
type Message struct {
	To string
	// Key comes back with each status of the message.
	Key  string
	Text string
	// Template, when set, takes the text's place.
	Template *Template
	File     *formats.File
}

// Template is one that was approved in WhatsApp itself.
type Template struct {
	Name, Language string
	Values         []string
}

type object = map[string]any

// Send returns the message's id. After an error that is neither [ErrNotSent] nor a [Refusal], nobody knows whether it went.
func (c Client) Send(ctx context.Context, m Message) (string, error) {
	kind, content := "text", object{"body": m.Text}
	if m.File != nil {
		id, err := c.upload(ctx, m.File)
		if _, refused := errors.AsType[*Refusal](err); refused || errors.Is(err, ErrNotSent) {
			return "", err
		} else if err != nil {
			return "", fmt.Errorf("%w: %w", ErrNotSent, err) // a file alone reaches nobody
		}
		kind, content = "document", object{"id": id, "filename": m.File.Name}
	}
	if m.Template != nil {
		kind, content = "template", m.Template.content(m.File != nil, content)
	} else if m.File != nil {
		content["caption"] = m.Text
	}
	body, err := json.Marshal(object{
		"messaging_product": "whatsapp", "recipient_type": "individual", "to": m.To, "biz_opaque_callback_data": m.Key, "type": kind, kind: content,
	})
	if err != nil {
		return "", err
	}
	var answer struct{ Messages []struct{ ID string } }
	if err := c.call(ctx, http.MethodPost, c.NumberID+"/messages", "application/json", body, &answer); err != nil {
		return "", err
	}
	if len(answer.Messages) == 0 {
		return "", errors.New("WhatsApp's answer names no message")
	}
	return answer.Messages[0].ID, nil
}

func (t *Template) content(hasFile bool, file object) object {
	components, values := []object{}, []object{}
	if hasFile {
		components = append(components, object{"type": "header", "parameters": []object{{"type": "document", "document": file}}})
	}
	for _, value := range t.Values {
		values = append(values, object{"type": "text", "text": strings.Join(strings.Fields(value), " ")}) // a line break is refused
	}
	if len(values) > 0 {
		components = append(components, object{"type": "body", "parameters": values})
	}
	return object{"name": t.Name, "language": object{"policy": "deterministic", "code": t.Language}, "components": components}
}

func (c Client) upload(ctx context.Context, file *formats.File) (string, error) {
	kind, _, _ := strings.Cut(mimetype.Detect(file.Data).String(), ";")
	if strings.HasPrefix(kind, "text/") {
		kind = "text/plain" // the only text that WhatsApp knows
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreatePart(textproto.MIMEHeader{"Content-Disposition": {multipart.FileContentDisposition("file", file.Name)}, "Content-Type": {kind}})
	if err == nil {
		_, err = part.Write(file.Data)
	}
	if err = errors.Join(err, form.WriteField("messaging_product", "whatsapp"), form.Close()); err != nil {
		return "", err
	}
	var answer struct{ ID string }
	err = c.call(ctx, http.MethodPost, c.NumberID+"/media", form.FormDataContentType(), body.Bytes(), &answer)
	return answer.ID, err
}

// Download fetches a file that somebody sent.
func (c Client) Download(ctx context.Context, id string) ([]byte, error) {
	var answer struct{ URL string }
	if err := c.call(ctx, http.MethodGet, url.PathEscape(id), "", nil, &answer); err != nil {
		return nil, err
	}
	return c.do(ctx, http.MethodGet, answer.URL, "", nil)
}

// Number returns the phone number as people dial it, which also proves the token.
func (c Client) Number(ctx context.Context) (string, error) {
	var answer struct {
		Number string `json:"display_phone_number"`
	}
	err := c.call(ctx, http.MethodGet, c.NumberID+"?fields=display_phone_number", "", nil, &answer)
	return answer.Number, err
}

func (c Client) call(ctx context.Context, method, path, kind string, body []byte, answer any) error {
	data, err := c.do(ctx, method, c.API+"/"+path, kind, body)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, answer)
}

func (c Client) do(ctx context.Context, method, address, kind string, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, &Refusal{Message: err.Error()}
	}
	if request.Header.Set("Authorization", "Bearer "+c.Token); kind != "" {
		request.Header.Set("Content-Type", kind)
	}
	response, err := c.HTTP.Do(request)
	if err != nil && !connected.Load() {
		return nil, fmt.Errorf("%w: %w", ErrNotSent, err)
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(io.LimitReader(response.Body, largestFile+1))
	if len(data) > largestFile {
		return nil, &Refusal{Message: "the file is larger than 100 MB"}
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return data, err
	}
	return nil, failure(response, data)
}

func failure(response *http.Response, data []byte) error {
	answer := struct{ Error Refusal }{Refusal{Code: response.StatusCode, Message: response.Status}}
	_ = json.Unmarshal(data, &answer) // the status stands for an answer in another form
	switch refusal, status := &answer.Error, response.StatusCode; {
	case status == http.StatusTooManyRequests || status == http.StatusUnauthorized || slices.Contains(passing, refusal.Code):
		return fmt.Errorf("%w: %s", ErrNotSent, refusal.Error())
	case status >= http.StatusInternalServerError:
		return errors.New("WhatsApp answered: " + refusal.Error())
	default:
		return refusal
	}
}
