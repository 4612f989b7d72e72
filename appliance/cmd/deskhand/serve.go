package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"runtime/debug"
	"time"

	"github.com/ollama/ollama/envconfig"
	"github.com/spf13/cobra"

	"deskhand/app/core/egress"
	"deskhand/appliance"
	"deskhand/sandboxes/container"
)

// The live heap is a few megabytes, so Go's default would collect garbage many times a second under load.
const gcPercent = 300

const defaultAddress = "127.0.0.1:8090"

func serve(home *appliance.Home) *cobra.Command {
	var address string
	command := &cobra.Command{
		Use: "serve", Short: "Run a site", Args: cobra.NoArgs,
		Long: `Run a site. Its first start prints a one-time link that sets up the owner.

Unattended, DESKHAND_ADMIN_EMAIL and DESKHAND_ADMIN_PASSWORD create the owner, and
DESKHAND_MODEL with OLLAMA_HOST creates the model connection "default".`,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if os.Getenv("GOGC") == "" {
				debug.SetGCPercent(gcPercent)
			}
			site, err := appliance.Open(*home, container.FromEnvironment(), time.Now)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, site.Close()) }()
			// Libraries that bring no client of their own, such as PocketBase's OIDC and S3 code, pass the allow-list too.
			http.DefaultTransport = site.Egress.Client(egress.Options{}).Transport
			err = site.Provide(appliance.Unattended{
				Email: os.Getenv("DESKHAND_ADMIN_EMAIL"), Password: os.Getenv("DESKHAND_ADMIN_PASSWORD"),
				OllamaURL: envconfig.ConnectableHost().String(), Model: os.Getenv("DESKHAND_MODEL"),
			})
			if err != nil {
				return err
			}
			listener, err := new(net.ListenConfig).Listen(command.Context(), "tcp", address)
			if err != nil {
				return fmt.Errorf("%w; choose another address with --http", err)
			}
			greet(command, site, "http://"+listener.Addr().String())
			return site.Serve(command.Context(), listener)
		},
	}
	command.Flags().StringVar(&address, "http", defaultAddress, "the address to listen on")
	return command
}

func greet(command *cobra.Command, site *appliance.Site, url string) {
	command.Printf("Deskhand is running at %s\n", url)
	if path := site.SetupPath(); path != "" {
		command.Printf("Set up its owner with this one-time link:\n\n  %s%s\n\n", url, path)
	}
	if !site.HasModel() {
		command.Printf("One step is missing: employees need a model. Connect one at %s/admin/models\n", url)
	}
	if err := site.Desks.PythonReady(); err != nil {
		command.Printf("Some tools are off, since %v. `deskhand doctor` checks the rest.\n", err)
	}
}
