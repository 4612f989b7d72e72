package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"deskhand/app/core/egress"
	"deskhand/app/oversight/signin"
	"deskhand/appliance"
)

func ownerCommands(home *appliance.Home) *cobra.Command {
	var email, address string
	recovery := &cobra.Command{
		Use: "recover", Short: "Print a sign-in link for a locked-out owner", Args: cobra.NoArgs,
		Long: `Print a one-time sign-in link for a locked-out owner, whether or not the site is running.
Whoever opens it chooses a new password. That also clears the owner's second factor, makes the
account a local one and ends its other sign-ins. The link and its use are in the audit log.`,
		RunE: func(command *cobra.Command, _ []string) error {
			if _, err := egress.ParseURL("--url", address); address != "" && err != nil {
				return err
			}
			link, err := home.RecoverOwner(command.Context(), email)
			if err != nil {
				return err
			}
			if link.URL == "" {
				command.Println("Deskhand is not running. Start it first.")
			}
			command.Printf("Open this one-time link within %.0f minutes to sign in as %s:\n\n  %s%s\n\n", signin.RecoveryLife.Minutes(), link.Email,
				strings.TrimRight(cmp.Or(address, link.URL, "http://"+defaultAddress), "/"), link.Path)
			if address == "" {
				command.Println("If you reach Deskhand at another address, put that in front of /link.")
			}
			return nil
		},
	}
	recovery.Flags().StringVar(&email, "email", "", "which owner, if the site has several")
	recovery.Flags().StringVar(&address, "url", "", "the address that you reach Deskhand at (default: the one it listens on)")
	return group("owner", "Let an owner back in", recovery)
}
