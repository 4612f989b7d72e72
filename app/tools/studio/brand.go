package studio

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"image"
	_ "image/jpeg" // a logo's formats
	_ "image/png"
	"strings"

	"deskhand/app/core/config"
	"deskhand/app/core/fault"
	"deskhand/app/formats/report"
)

const (
	logoBytes  = 512 << 10
	logoPixels = 4000
)

// Brand is how the company's deliverables look.
type Brand struct {
	config.Meta
	Company string `json:"company" maxLength:"100"`
	Theme   string `json:"theme" enum:"light,dark" doc:"Of decks and dashboards. Documents and workbooks are always light"`
	Accent  string `json:"accent" pattern:"^#[0-9a-fA-F]{6}$" patternDescription:"a colour such as #1d4ed8"`
	Footer  string `json:"footer" maxLength:"200"`
	Font    string `json:"font" pattern:"^[\\p{L}\\p{N} .-]{1,60}$" patternDescription:"a font's name" doc:"Readers must have it installed"`
	Logo    string `json:"logo_base64" doc:"A PNG or JPEG of at most 512 KB; empty for none"`
}

func loadBrand(base config.Base) (*config.Set[Brand], error) {
	return config.Bind(base, config.Kind[Brand]{
		Collection: "brand", Noun: "brand", Export: config.Exporting[Brand]("company", "theme", "accent", "footer", "font"),
		Defaults: func(b *Brand) {
			b.Company, b.Footer = strings.TrimSpace(b.Company), strings.TrimSpace(b.Footer)
			b.Theme, b.Accent, b.Font = cmp.Or(b.Theme, "light"), cmp.Or(b.Accent, "#1d4ed8"), cmp.Or(strings.TrimSpace(b.Font), "Arial")
		},
		Check: func(c config.Change[Brand]) error { return checkLogo(c.New.Logo) },
	})
}

func checkLogo(encoded string) error {
	logo, err := base64.StdEncoding.DecodeString(encoded)
	if len(logo) > logoBytes {
		return fault.TooLarge("logo_base64", "can be at most %d KB", logoBytes>>10)
	}
	about, format, imageErr := image.DecodeConfig(bytes.NewReader(logo))
	switch {
	case encoded == "":
		return nil
	case err != nil || imageErr != nil || format != "png" && format != "jpeg":
		return fault.Invalid("logo_base64", "must be a PNG or JPEG picture")
	case max(about.Width, about.Height) > logoPixels:
		return fault.TooLarge("logo_base64", "can be at most %d pixels on a side", logoPixels)
	}
	if _, _, err := image.Decode(bytes.NewReader(logo)); err != nil {
		return fault.Invalid("logo_base64", "is a damaged picture")
	}
	return nil
}

func (s *studio) look() report.Brand {
	b := s.brand.Only()
	logo, _ := base64.StdEncoding.DecodeString(b.Logo) // checked when it was saved
	return report.Brand{Company: b.Company, Theme: b.Theme, Accent: b.Accent, Footer: b.Footer, Font: b.Font, Logo: logo}
}
