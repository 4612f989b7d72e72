package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/app/tools/workspace"
	"deskhand/sandboxes/container"
)

func doctor() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Check the sandbox, and say how to mend it", Args: cobra.NoArgs,
		Long: "Check the sandbox, and say how to mend it. Run it as the server's user, with the server's DESKHAND_SANDBOX_ variables.",
		RunE: func(command *cobra.Command, _ []string) (err error) {
			for _, part := range workspace.Examine(command.Context(), container.New(container.FromEnvironment())) {
				verdict := "ok"
				if !part.Ready && part.Optional {
					verdict = "note"
				} else if !part.Ready {
					verdict, err = "FAIL", errors.New("the tools that need what failed are off until it is mended")
				}
				command.Printf("%-4s  sandbox %s\n", verdict, strings.TrimSuffix(part.Name+": "+part.Detail, ": "))
			}
			return err
		},
	}
}
