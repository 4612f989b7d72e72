package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"deskhand/app/core/audit"
	"deskhand/app/core/store"
	"deskhand/appliance"
)

func auditCommands(home *appliance.Home) *cobra.Command {
	var checkpointFile string
	verify := &cobra.Command{
		Use: "verify", Short: "Check that history is as it was written", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			var checkpoint []byte
			if checkpointFile != "" {
				if checkpoint, err = os.ReadFile(checkpointFile); err != nil {
					return err
				}
			}
			report, err := home.VerifyAudit(checkpoint)
			if _, damaged := errors.AsType[*audit.Damage](err); damaged {
				return fmt.Errorf("%w. Keep this home as evidence, and compare it with a backup", err)
			}
			if err == nil {
				command.Printf("The audit log is intact: %d entries, %d of them under the signed checkpoint.\n", report.Entries, report.Signed)
			}
			return err
		},
	}
	verify.Flags().StringVar(&checkpointFile, "checkpoint", "", "a checkpoint that was kept elsewhere, to check against instead of the home's")
	export := &cobra.Command{
		Use: "export", Short: "Print the log, each line the exact bytes of one Merkle leaf", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			out := bufio.NewWriter(command.OutOrStdout())
			return errors.Join(home.Read(func(db store.Querier) error { return audit.Export(db, out) }), out.Flush())
		},
	}
	return group("audit", "Check or print the audit log", verify, export)
}
