package signin

import (
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"github.com/pocketbase/pocketbase/core"

	"deskhand/app/core/api"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
	"deskhand/app/core/store"
)

const (
	maxTickets = 20_000
	// ticketLife leaves time to install an app.
	ticketLife = 15 * time.Minute
)

// ticket is a sign-in that lacks only its code. Whatever ends the member's sign-ins ends it too.
type ticket struct {
	member, tokenKey, method string
	// secret is the one being set up, if any.
	secret  string
	expires time.Time
}

// Challenge asks for a code.
type Challenge struct {
	Ticket    string     `json:"ticket" doc:"Send it with the code to POST /api/signin/code"`
	Enrolment *Enrolment `json:"enrolment,omitempty" doc:"A new secret, which the code must come from"`
}

func (s *SignIns) challenge(account *core.Record, method string, enrolling bool) (c Challenge, err error) {
	waiting := ticket{member: account.Id, tokenKey: account.TokenKey(), method: method, expires: s.Now().Add(ticketLife)}
	if enrolling {
		if c.Enrolment, err = newEnrolment(account.Email()); err != nil {
			return c, err
		}
		waiting.secret = c.Enrolment.Secret
	}
	c.Ticket = rand.Text()
	s.tickets.Add(c.Ticket, waiting)
	return c, nil
}

func (s *SignIns) askForCode(e *core.RecordAuthRequestEvent, m *people.Member, enrolled bool) error {
	challenge, err := s.challenge(e.Record, e.AuthMethod, !enrolled)
	if err != nil {
		return err
	}
	e.Response.Header().Set("Cache-Control", "no-store")
	return e.JSON(http.StatusUnauthorized, struct {
		api.Problem
		Challenge
	}{api.Problem{Status: http.StatusUnauthorized, Message: m.Email + " needs a code. Send it with the ticket to POST /api/signin/code."}, challenge})
}

type codeAnswer struct {
	Ticket string `json:"ticket" maxLength:"100"`
	Proof
}

// Proof shows that the caller holds their second factor.
type Proof struct {
	Code string `json:"code" required:"false" maxLength:"100" doc:"From the authenticator app, or a recovery code"`
}

type admission struct {
	Session
	RecoveryCodes []string `json:"recovery_codes,omitempty" doc:"After setting up a second factor. They are never shown again"`
}

var errStaleTicket = fault.New(http.StatusGone, "This took too long, or the account changed meanwhile. Start again.")

func (s *SignIns) answerChallenge(in codeAnswer) (out admission, err error) {
	waiting, _ := s.tickets.Get(in.Ticket)
	m := s.Directory.Members.ByID(waiting.member)
	if !m.Present() || s.Now().After(waiting.expires) {
		return out, errStaleTicket
	}
	err = s.guess(m.ID, func(tx *store.Tx) error {
		account, err := tx.App.FindRecordById(users, m.ID)
		if err != nil {
			return err
		}
		if account.TokenKey() != waiting.tokenKey {
			return errStaleTicket
		}
		kind := "totp"
		if waiting.secret == "" {
			kind, err = s.spend(tx, m.ID, in.Code)
		} else if out.RecoveryCodes, err = s.enrol(tx, m, waiting.secret, in.Code); err == nil {
			account, err = tx.App.FindRecordById(users, m.ID) // with its new token key
		}
		if err != nil {
			return err
		}
		if !s.tickets.Remove(in.Ticket) {
			return errStaleTicket
		}
		if out.Session, err = sessionOf(account); err != nil {
			return err
		}
		return s.signedIn(tx, m.ID, users+" "+waiting.method+" "+kind)
	})
	return out, err
}

// proving runs a change to the caller's second factor, for which a sign-in alone is not enough.
func (s *SignIns) proving(m *people.Member, proof Proof, change func(*store.Tx) error) error {
	return s.guess(m.ID, func(tx *store.Tx) error {
		if _, err := s.spend(tx, m.ID, proof.Code); err != nil {
			return err
		}
		return change(tx)
	})
}

func (s *SignIns) startEnrolling(m *people.Member, proof Proof) (Challenge, error) {
	enrolled, err := hasFactor(s.DB, m.ID)
	if enrolled {
		err = s.proving(m, proof, func(*store.Tx) error { return nil })
	}
	if err != nil {
		return Challenge{}, err
	}
	account, err := s.DB.App().FindRecordById(users, m.ID)
	if err != nil {
		return Challenge{}, err
	}
	return s.challenge(account, "token", true)
}

type renewedCodes struct {
	RecoveryCodes []string `json:"recovery_codes"`
}

func (s *SignIns) factorRoutes() {
	api.Handle(s.API, api.Route{Pattern: "POST /api/signin/code", Summary: "Finish a sign-in, or the setting up of a second factor, with a code", Public: true},
		func(_ context.Context, _ *people.Member, in *api.Body[codeAnswer]) (*api.Body[admission], error) {
			return api.Answer(s.answerChallenge(in.Body))
		})
	api.Handle(s.API, api.Route{Pattern: "POST /api/me/second-factor", Summary: "Start setting up a second factor. Replacing one takes a code from it", InPerson: true},
		func(_ context.Context, m *people.Member, in *api.Body[Proof]) (*api.Body[Challenge], error) {
			return api.Answer(s.startEnrolling(m, in.Body))
		})
	api.Handle(s.API, api.Route{Pattern: "POST /api/me/second-factor/remove", Summary: "Remove the caller's second factor", InPerson: true},
		func(_ context.Context, m *people.Member, in *api.Body[Proof]) (*api.None, error) {
			if s.policy.Only().requires(m) {
				return nil, fault.Conflict("This site requires a second factor of you. You can replace it instead.")
			}
			return nil, s.proving(m, in.Body, func(tx *store.Tx) error { return s.removeFactor(tx, m.ID, m) })
		})
	api.Handle(s.API, api.Route{Pattern: "POST /api/me/recovery-codes", Summary: "Replace the caller's recovery codes", InPerson: true},
		func(_ context.Context, m *people.Member, in *api.Body[Proof]) (*api.Body[renewedCodes], error) {
			var out renewedCodes
			err := s.proving(m, in.Body, func(tx *store.Tx) (err error) {
				out.RecoveryCodes, err = s.renewRecoveryCodes(tx, m, "second_factor.renewed")
				return err
			})
			return api.Answer(out, err)
		})
	api.Handle(s.API, api.Route{Pattern: "DELETE /api/members/{id}/second-factor", Summary: "Clear a member's lost second factor, which ends their sign-ins", Right: people.ManagePeople, InPerson: true},
		func(_ context.Context, m *people.Member, in *ofMember) (*api.None, error) {
			target, err := s.managed(m, in.ID)
			if err != nil {
				return nil, err
			}
			return nil, s.DB.Write(func(tx *store.Tx) error { return s.removeFactor(tx, m.ID, target) })
		})
}
