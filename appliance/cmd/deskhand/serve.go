package main

import (
	"errors"
	"fmt"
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

const defaultAddress = "127.0.0.1:8090"

// collectLessOften is there because the live heap is a few megabytes, so Go's default would collect many times a second under load.
func collectLessOften() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300)
	}
}

func serve(home *appliance.Home) *cobra.Command {
	return serving(home, &cobra.Command{
		Use: "serve", Short: "Run a site",
		Long: `Run a site. Its first start prints a one-time link that sets up the owner.

Unattended, DESKHAND_ADMIN_EMAIL and DESKHAND_ADMIN_PASSWORD create the owner, and
DESKHAND_MODEL with OLLAMA_HOST creates the model connection "default".`,
	}, func() (*appliance.Site, error) { return appliance.Open(*home, container.FromEnvironment(), time.Now) })
}

func listeningFlags(command *cobra.Command, l *appliance.Listening) {
	flags := command.Flags()
	flags.StringVar(&l.Address, "http", defaultAddress, "the address to listen on")
	flags.StringVar(&l.TLS, "tls", appliance.AutoTLS, "on, off, or auto: on for every address but loopback")
	flags.StringVar(&l.Certificate, "tls-cert", "", "a PEM file with the certificate and its chain (default: one that Deskhand makes)")
	flags.StringVar(&l.Key, "tls-key", "", "a PEM file with the certificate's key")
}

// serving makes a command run what open gives: a site or a hub.
func serving(home *appliance.Home, command *cobra.Command, open func() (*appliance.Site, error)) *cobra.Command {
	var listening appliance.Listening
	var drop string
	command.Args = cobra.NoArgs
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		collectLessOften()
		site, err := open()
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
		if err := site.UseDrop(drop); err != nil {
			return fmt.Errorf("%w; choose another folder with --drop", err)
		}
		listener, err := home.Listen(command.Context(), listening)
		if err != nil {
			return err
		}
		greet(command, site, listener)
		return site.Serve(command.Context(), listener)
	}
	listeningFlags(command, &listening)
	command.Flags().StringVar(&drop, "drop", "", "a folder for syncing by file: bundles are read from its in/ and written to its out/")
	return command
}

func announce(command *cobra.Command, l appliance.Listener) {
	command.Printf("Deskhand is running at %s\n", l.URL)
	if l.Own != nil {
		command.Printf("It made its own certificate, so browsers will warn. Its SHA-256 is %X\n", l.Own)
	}
}

func greet(command *cobra.Command, site *appliance.Site, l appliance.Listener) {
	announce(command, l)
	if path := site.SetupPath(); path != "" {
		command.Printf("Set up its owner with this one-time link:\n\n  %s%s\n\n", l.URL, path)
	}
	if site.Hub != nil {
		return
	}
	if !site.HasModel() {
		command.Printf("One step is missing: employees need a model. Connect one at %s/admin/models\n", l.URL)
	}
	if err := site.Desks.PythonReady(); err != nil {
		command.Printf("Some tools are off, since %v. `deskhand doctor` checks the rest.\n", err)
	}
}
