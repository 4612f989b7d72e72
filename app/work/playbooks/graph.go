package playbooks

import (
	"fmt"
	"slices"
	"strings"

	"deskhand/app/core/fault"
)

func indexOf(steps []Step, key string) int {
	return slices.IndexFunc(steps, func(s Step) bool { return s.Key == key })
}

// follows lists the steps that must be done before this one can start, or before its deadline is known.
func (s *Step) follows() []string {
	if from := s.deadline().from; from != "" {
		return append(slices.Clip(s.DependsOn), from)
	}
	return s.DependsOn
}

func stepField(i int, field string) string { return fmt.Sprintf("steps[%d].%s", i, field) }

// checkGraph refuses a repeated key, an unknown step and a cycle, each by name.
func checkGraph(steps []Step) error {
	for i, step := range steps {
		if step.Key == start {
			return fault.Invalid(stepField(i, "key"), "%q stands for the start of a run; give the step another key", start)
		}
		if indexOf(steps, step.Key) != i {
			return fault.Invalid(stepField(i, "key"), "two steps have the key %q", step.Key)
		}
		for _, key := range step.follows() {
			if indexOf(steps, key) < 0 {
				return fault.Invalid(stepField(i, step.fieldNaming(key)), "%q names the step %.80q, and there is none", step.Title, key)
			}
		}
	}
	_, cycle := inOrder(steps)
	if cycle == nil {
		return nil
	}
	titles := make([]string, len(cycle))
	for i, at := range cycle {
		titles[i] = steps[at].Title
	}
	field := steps[cycle[0]].fieldNaming(steps[cycle[1]].Key)
	return fault.Invalid(stepField(cycle[0], field), "these steps wait for each other, so none could be first: %s", strings.Join(titles, " → "))
}

func (s *Step) fieldNaming(key string) string {
	if slices.Contains(s.DependsOn, key) {
		return "depends_on"
	}
	return "deadline"
}

// inOrder gives the steps' positions so that each comes after those that it follows, or else a cycle, which ends where it began.
func inOrder(steps []Step) (order, cycle []int) {
	placed := make([]bool, len(steps))
	var place func(at int, path []int) []int
	place = func(at int, path []int) []int {
		if placed[at] {
			return nil
		}
		if first := slices.Index(path, at); first >= 0 {
			return append(path[first:], at)
		}
		for _, key := range steps[at].follows() {
			if cycle := place(indexOf(steps, key), append(path, at)); cycle != nil {
				return cycle
			}
		}
		placed[at], order = true, append(order, at)
		return nil
	}
	for at := range steps {
		if cycle := place(at, nil); cycle != nil {
			return nil, cycle
		}
	}
	return order, nil
}
