package workspace

import (
	"context"
	"fmt"
	"strings"

	"deskhand/sandboxes/container"
	"deskhand/sandboxes/python"
)

// Part is one thing that the sandbox offers.
type Part struct {
	Name     string `json:"name" enum:"programs,python,pdf,ocr,pages"`
	Ready    bool   `json:"ready"`
	Optional bool   `json:"optional"`
	Detail   string `json:"detail" doc:"What is wrong and how to mend it, or how the part is set up"`
}

// One sandbox looks for everything, and names what it finds.
const survey = `type -P pdftotext pdftoppm pdfinfo pdfimages soffice | sed 's,.*/,,'; tesseract --list-langs; true`

// Examine tries the sandbox's parts. When it cannot run programs at all, that is the only part.
func Examine(ctx context.Context, sandbox *container.Runtime) []Part {
	found, err := sandbox.Ask(ctx, survey)
	if err != nil {
		return []Part{{Name: "programs", Detail: err.Error()}}
	}
	limits, by := sandbox.Limits, "rlimits and a watchdog"
	if sandbox.UsesCgroups() {
		by = "cgroups"
	}
	parts := []Part{{Name: "programs", Ready: true, Detail: fmt.Sprintf("each call may take %.0f s, %d MB of memory and %d MB of disk, held by %s",
		limits.Time.Seconds(), limits.Memory>>20, limits.Disk>>20, by)}, {Name: "python", Ready: true}}
	if err := python.Check(sandbox); err != nil {
		parts[1] = Part{Name: "python", Detail: err.Error()}
	}
	for _, need := range []struct{ name, words, advice string }{
		{"pdf", "pdftotext pdftoppm pdfinfo pdfimages", "PDFs cannot be read; install poppler-utils"},
		{"ocr", "eng por osd", "scans cannot be read; install tesseract-ocr with its eng, por and osd data"},
		{"pages", "soffice", "Office files are previewed as text only; install LibreOffice to see their pages"},
	} {
		part := Part{Name: need.name, Ready: true, Optional: need.name == "pages"}
		for word := range strings.FieldsSeq(need.words) {
			if !strings.Contains("\n"+found, "\n"+word+"\n") {
				part.Ready, part.Detail = false, need.advice
			}
		}
		if part.Name == "ocr" && part.Ready && !parts[1].Ready {
			part.Ready, part.Detail = false, "scans cannot be read without the Python packages"
		}
		parts = append(parts, part)
	}
	return parts
}
