package main

import (
	"cmp"
	"os"
	"time"

	"github.com/spf13/cobra"

	"deskhand/appliance"
)

func hubCommand(home *appliance.Home) *cobra.Command {
	var database string
	url := func() string { return cmp.Or(database, os.Getenv("DESKHAND_HUB_DATABASE")) }
	command := serving(home, &cobra.Command{
		Use: "hub", Short: "Run a hub, which gathers sites' audit and sets their policy",
		Long: `Run a hub. Its first start prints a one-time link that sets up the owner.
Unattended, DESKHAND_ADMIN_EMAIL and DESKHAND_ADMIN_PASSWORD create the owner.`,
	}, func() (*appliance.Site, error) { return appliance.OpenHub(*home, url(), time.Now) })
	command.PersistentFlags().StringVar(&database, "database", "", "a PostgreSQL URL, in place of the home's SQLite file (or DESKHAND_HUB_DATABASE, which keeps a password out of the process list)")

	var listening appliance.Listening
	ingest := &cobra.Command{
		Use: "ingest", Short: "Take sites' bundles into a hub's PostgreSQL", Args: cobra.NoArgs,
		Long: `Take sites' bundles into a hub's PostgreSQL, and serve nothing else. Run any number of these
behind one address. Each needs keys/hub.key from the hub's home, and keeps no state.`,
		RunE: func(command *cobra.Command, _ []string) error {
			collectLessOften()
			return home.Ingest(command.Context(), url(), listening, func(l appliance.Listener) { announce(command, l) })
		},
	}
	listeningFlags(ingest, &listening)
	command.AddCommand(ingest)
	return command
}
