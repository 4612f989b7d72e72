package standing

import (
	"regexp"

	"deskhand/app/core/file"
	"deskhand/app/core/store"
	"deskhand/app/formats"
	"deskhand/app/formats/letter"
	"deskhand/app/formats/text"
)

const mailFile = "mail.eml"

// Post starts runs for the letters that come to employees' mailboxes.
type Post struct{ f *feature }

// Post is the trigger that stands beside the folders.
func (w Folders) Post() Post { return Post(w) }

// TakesMail reports whether a standing task is an employee's, and needs no value that a letter could not give.
func (t Post) TakesMail(id, employee string) bool {
	found := t.f.standing.ByID(id)
	return found != nil && found.Employee == employee && found.accepts(nil) == nil
}

// Mail queues a run for a letter. While the standing task is off it waits, since its sender will not send it again.
func (t Post) Mail(tx *store.Tx, id string, l *letter.Letter, data []byte) error {
	body := text.Head("From: "+l.From+"\nSubject: "+l.Subject+"\n\n"+l.Text, longestValue)
	_, _, err := t.f.enqueue(tx, id, "", &input{Cause: byMail, At: t.f.Now(), File: mailFile, Body: body}, data)
	return err
}

// filesOf is a letter, and each of its attachments as a file of its own.
func filesOf(data []byte) []file.Content {
	files := []formats.File{{Name: mailFile, Data: data}}
	if l, err := letter.Read(data); err == nil {
		files = append(files, l.Files...)
	}
	return file.FromOutside(files, nil)
}

var marked = regexp.MustCompile(`<outside>[^<]*</outside>`)

// OwnWords is a run's request without what came from outside.
func OwnWords(request string) string { return marked.ReplaceAllString(request, " ") }
