package signin

import (
	"cmp"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/core/people"
)

// policy says who must have a second factor. Whoever comes to need one and has none is signed out,
// and sets one up at the door, so no request has to check.
type policy struct {
	config.Meta
	SecondFactor string `json:"second_factor" enum:"optional,admins,everyone"`
}

func (p *policy) requires(m *people.Member) bool {
	return p.SecondFactor == "everyone" && m.Present() || p.SecondFactor == "admins" && m.Administers()
}

func (s *SignIns) bindPolicy() (err error) {
	s.policy, err = config.Bind(s.Base, config.Kind[policy]{
		Collection: "signin", Noun: noun, Export: config.Exporting[policy]("second_factor"),
		Defaults: func(p *policy) { p.SecondFactor = cmp.Or(p.SecondFactor, "optional") },
		Summary:  func(p *policy) string { return "second_factor=" + p.SecondFactor },
	})
	if err != nil {
		return err
	}
	s.policy.Follow(s.followPolicy)
	s.Directory.Members.Vet(s.vetPromotion)
	return nil
}

func (s *SignIns) followPolicy(c config.Change[policy]) error {
	for _, m := range s.Directory.Members.All() {
		if c.Old.requires(m) || !c.New.requires(m) {
			continue
		}
		enrolled, err := hasFactor(c.Tx, m.ID)
		if err == nil && !enrolled {
			if m.ID == c.Actor {
				return fault.Invalid("second_factor", "set up your own second factor first, in your profile")
			}
			err = endSignIns(c.Tx, m)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// vetPromotion changes the record itself, which a directory may be about to sign in with.
func (s *SignIns) vetPromotion(c config.Change[people.Member]) error {
	if rule := s.policy.Only(); c.Old == nil || rule.requires(c.Old) || !rule.requires(c.New) {
		return nil
	}
	enrolled, err := hasFactor(c.Tx, c.New.ID)
	if !enrolled {
		c.Record.RefreshTokenKey()
	}
	return err
}
