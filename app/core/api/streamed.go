package api

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
)

// Stream is a download that is written as it is made.
type Stream struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Policy      string `header:"Content-Security-Policy"`
	Body        func(huma.Context)
}

// Streamed is the download of what write makes, for as long as the client keeps reading.
// If write fails the connection is broken off, so that a part is never taken for the whole.
func Streamed(ctx context.Context, name, contentType string, write func(io.Writer) error) (*Stream, error) {
	as, err := Attachment(name, nil, nil)
	return &Stream{Type: contentType, Disposition: as.Disposition, Policy: as.Policy, Body: func(huma.Context) {
		out := bufio.NewWriterSize(patient{event(ctx).Response}, 64<<10)
		failure := write(out)
		if failure == nil {
			failure = out.Flush()
		}
		if failure == nil {
			return
		}
		if ctx.Err() == nil {
			slog.Error("a download was broken off", "cause", failure)
		}
		panic(http.ErrAbortHandler)
	}}, err
}

// patient gives each write its own deadline, in place of the server's one for a whole answer.
type patient struct{ http.ResponseWriter }

func (p patient) Write(data []byte) (int, error) {
	if err := http.NewResponseController(p.ResponseWriter).SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return 0, err
	}
	return p.ResponseWriter.Write(data)
}
