package main

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/appliance"
	"deskhand/sync/bundle"
)

func syncCommands(home *appliance.Home) *cobra.Command {
	var since int64
	export := &cobra.Command{
		Use: "export FILE", Short: "Write a bundle: at a site for its hub, and at a hub for all its sites", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			var data []byte
			err := bundle.WriteFile(args[0], func(w io.Writer) (err error) {
				if data, err = home.ExportBundle(command.Context(), appliance.Since{Given: command.Flags().Changed("since"), Position: since}); err == nil {
					_, err = w.Write(data)
				}
				return err
			})
			if err == nil {
				command.Printf("Wrote %s, %d bytes. On the other side: deskhand sync import FILE\n", args[0], len(data))
			}
			return err
		},
	}
	export.Flags().Int64Var(&since, "since", 0, "at a site, the position to start from (default: the first that the hub has not acknowledged)")
	take := &cobra.Command{
		Use: "import FILE", Short: "Take a bundle from the other side", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			data, err := readBundle(args[0])
			if err != nil {
				return err
			}
			command.Printf("Checking %d bytes…\n", len(data))
			result, err := home.ImportBundle(command.Context(), data)
			if err != nil {
				return err
			}
			if command.Printf("Parts taken: %d.", result.Taken); home.IsHub() {
				command.Printf(" New audit entries: %d.", result.Entries)
			}
			if command.Println(); len(result.Problems) > 0 {
				return errors.New(strings.Join(result.Problems, " "))
			}
			return nil
		},
	}
	return group("sync", "Carry bundles between a site and its hub by file", export, take)
}

// largestBundle holds some ten million entries.
const largestBundle = 512 << 20

func readBundle(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > largestBundle {
		return nil, errors.New("this command takes up to 512 MB; put the file in the drop folder, which has no limit")
	}
	return os.ReadFile(path)
}
