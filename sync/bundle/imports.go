package bundle

import (
	"errors"
	"io"
	"slices"

	"deskhand/app/core/fault"
)

const mostProblems = 20

// Imported says what became of a bundle.
type Imported struct {
	Taken    int      `json:"taken" doc:"How many of its parts were taken, or were known already"`
	Entries  int64    `json:"entries" doc:"How many audit entries were new to a hub"`
	Problems []string `json:"problems" doc:"Why other parts were refused"`
}

// ErrElsewhere passes over a frame that is for another site.
var ErrElsewhere = errors.New("for another site")

// Import hands take each frame. One that is refused does not keep the others from being taken.
func Import(r io.Reader, take func(*Frame) (entries int64, err error)) (result Imported, _ error) {
	for frame, err := range Frames(r) {
		var entries int64
		if err == nil {
			entries, err = take(frame)
		}
		switch refusal := fault.Public(err); {
		case err == nil:
			result.Taken, result.Entries = result.Taken+1, result.Entries+entries
		case errors.Is(err, ErrElsewhere):
		case refusal == nil:
			return result, err
		case len(result.Problems) < mostProblems && !slices.Contains(result.Problems, refusal.Error()):
			result.Problems = append(result.Problems, refusal.Error())
		}
	}
	if result.Taken > 0 {
		return result, nil
	}
	return result, bad("%s", append(result.Problems, "The bundle holds nothing for this site.")[0])
}

// One reads the frame of a request or of its answer.
func One(r io.Reader) (frame *Frame, err error) {
	for frame, err = range Frames(r) {
		break
	}
	return frame, err
}
