package meetings

import (
	"cmp"
	"context"
	"strings"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/fault"
	"deskhand/app/core/file"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
	"deskhand/app/core/task"
	"deskhand/app/formats/document"
	"deskhand/app/formats/text"
	"deskhand/app/formats/transcript"
)

const (
	transcriptFile    = "transcript.txt"
	longestTranscript = 4 << 20
)

// Transcript is what was said: as text, or as a file.
type Transcript struct {
	Text     string `json:"text,omitempty" doc:"Plain text, WebVTT or SubRip"`
	Alias    string `json:"transcript,omitempty" doc:"Another name for text"`
	FileName string `json:"file_name,omitempty" maxLength:"255"`
	Content  string `json:"content_base64,omitempty" doc:"A text, VTT, SRT or DOCX file"`
	Employee string `json:"employee,omitempty" maxLength:"80" doc:"Who writes the minutes, if not the meeting's employee"`
}

// Received names the task that writes the minutes.
type Received struct {
	Meeting   store.ID `json:"meeting"`
	Task      store.ID `json:"task"`
	Duplicate bool     `json:"duplicate" doc:"The same transcript came before, so nothing was started"`
}

// words reads a transcript however it was sent.
func (s *Meetings) words(ctx context.Context, t Transcript) (string, error) {
	typed := cmp.Or(t.Text, t.Alias)
	if t.Content == "" {
		decoded, err := text.Decode([]byte(typed))
		return talk("text", decoded, err)
	}
	if strings.TrimSpace(typed) != "" {
		return "", fault.Invalid("text", "send either text or a file")
	}
	upload, err := api.Upload{Name: cmp.Or(t.FileName, "transcript"), Content: t.Content}.Decode()
	if err != nil {
		return "", err
	}
	return s.wordsOf(ctx, "content_base64", upload)
}

func (s *Meetings) wordsOf(ctx context.Context, field string, upload file.Content) (string, error) {
	name := strings.ToLower(upload.Name)
	if strings.HasSuffix(name, ".vtt") || strings.HasSuffix(name, ".srt") {
		name += ".txt" // their tags could pass for HTML
	}
	read, err := s.Reader.Read(ctx, name, upload.Data, document.Options{})
	return talk(field, read.Text, err)
}

func talk(field, read string, err error) (string, error) {
	if err != nil {
		return "", fault.Invalid(field, "the transcript %v", err)
	}
	switch words := transcript.Tidy(read); {
	case words == "":
		return "", fault.Invalid(field, "the transcript is empty")
	case len(words) > longestTranscript:
		return "", fault.TooLarge(field, "a transcript can hold at most %d MB of words", longestTranscript>>20)
	default:
		return words, nil
	}
}

// receive has the minutes written. find gives the meeting and the requester, inside the transaction.
// A new transcript takes the place of one that is still being worked on.
func (s *Meetings) receive(words, employee string, find func(store.Querier) (*record, *people.Member, error)) (got Received, _ error) {
	staged, err := s.Files.Stage(file.Content{Name: transcriptFile, Data: []byte(words + "\n")})
	if err != nil {
		return got, err
	}
	defer staged.Close()
	err = s.DB.Write(func(tx *store.Tx) error {
		r, requester, err := find(tx)
		if err != nil {
			return err
		}
		mark := audit.Digest(r.salt, []byte(words))
		got = Received{Meeting: r.id}
		got.Task, err = store.Value[store.ID](tx, `SELECT j.task FROM meeting_tasks j JOIN tasks t ON t.id = j.task
			WHERE j.meeting = ? AND j.mark = ? AND t.status NOT IN ('failed', 'stopped') AND (t.status != 'done' OR j.minutes != '{}')`, r.id, mark)
		if got.Duplicate = got.Task != 0; got.Duplicate || err != nil {
			return err
		}
		t, err := s.start(tx, r, order{
			kind: forMinutes, mark: mark, requester: requester, employee: employee, title: s.Calendars.Say("Minutes", "Ata"), section: minutesSection,
			begin: func(e *task.Edit) error {
				names, err := staged.Attach(e, requester.ID)
				e.Say(requester.ID, s.Calendars.Say("Write the minutes of this meeting from its transcript.", "Escreva a ata desta reunião a partir da transcrição."), names)
				e.Hear(s.facts(r))
				return err
			},
		})
		if err == nil {
			got.Task = t.ID
		}
		return err
	})
	return got, err
}

func (s *Meetings) sendTranscript(ctx context.Context, m *people.Member, in *struct {
	api.ByID
	Body Transcript
}) (*api.Body[Received], error) {
	find := func(q store.Querier) (*record, *people.Member, error) {
		r, err := s.seen(q, m, in.Key.ID)
		if err == nil && !s.takesPart(m, r) {
			err = fault.Forbidden("Only those who take part in a meeting can send its transcript.")
		}
		return r, m, err
	}
	if _, _, err := find(s.DB); err != nil {
		return nil, err
	}
	words, err := s.words(ctx, in.Body)
	if err != nil {
		return nil, err
	}
	return api.Answer(s.receive(words, in.Body.Employee, find))
}
