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
	var checkpointFile, siteKey string
	var hubKeys []string
	verify := &cobra.Command{
		Use: "verify [FILE]", Short: "Check that history is as it was written: the home's log, or an evidence pack", Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, files []string) (err error) {
			switch {
			case len(files) == 1 && checkpointFile != "":
				return errors.New("--checkpoint is for a home's log; an evidence pack carries its own")
			case len(files) == 1:
				return verifyPack(command, files[0], siteKey, hubKeys)
			case siteKey != "" || hubKeys != nil:
				return errors.New("name the evidence pack to check, as in: deskhand audit verify FILE --site-key KEY")
			}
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
	verify.Flags().StringVar(&siteKey, "site-key", "", "for an evidence pack: the site's public key, or a file with it, such as keys/audit.pub")
	verify.Flags().StringArrayVar(&hubKeys, "hub-key", nil, "for an evidence pack: the hub's public key, or a file with it; repeat it for keys from before a rotation")
	export := &cobra.Command{
		Use: "export", Short: "Print the log, each line the exact bytes of one Merkle leaf", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			out := bufio.NewWriter(command.OutOrStdout())
			return errors.Join(home.Read(func(db store.Querier) error { return audit.Export(db, out) }), out.Flush())
		},
	}
	return group("audit", "Check or print the audit log", verify, export)
}
