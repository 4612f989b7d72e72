// Package signin holds the ways in.
package signin

import (
	"net/http"
	"time"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/api"
	"deskhand/app/core/audit"
	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const (
	guessBurst = 20
	guessEvery = 15 * time.Second
)

// signIns slows down guessing, and audits who signs in.
type signIns struct {
	Services
	guesses *api.Limiter
}

// Services are what signing in stands on.
type Services struct {
	Base      config.Base
	Directory *people.Directory
}

// Register binds the feature to the app.
func Register(services Services) {
	services.Base.DB.App().OnRecordAuthWithPasswordRequest().BindFunc(signIns{services, api.NewLimiter(guessEvery, guessBurst)}.check)
}

// check counts by account and address together, so that a stranger cannot lock a member out.
func (s signIns) check(e *core.RecordAuthWithPasswordRequestEvent) error {
	email := people.NormalEmail(e.Identity)
	key := email + " " + e.RealIP()
	if !s.guesses.Allow(key) {
		return fault.New(http.StatusTooManyRequests, "Too many wrong passwords. Wait a minute and try again.")
	}
	if e.Record == nil {
		e.Record, _ = e.App.FindAuthRecordByEmail(e.Collection, email) // typed with capitals; if none, Next refuses
	}
	if err := e.Next(); err != nil {
		return err
	}
	s.guesses.Forget(key)
	member := s.Directory.SignedIn(e.Record) // a directory may have found or made the record
	return s.Base.DB.Write(func(tx *store.Tx) error {
		return s.Base.Log.Append(tx, audit.Entry{Actor: member.ID, Action: "member.signed_in", Subject: "member/" + member.ID, Detail: e.Collection.Name})
	})
}
