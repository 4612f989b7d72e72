// Command deskhand runs a Deskhand site and looks after it.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"deskhand/appliance"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A later signal ends the process at once. One Ctrl-C can arrive twice, from the terminal and from a wrapper.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	if err := root().ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "deskhand:", err)
		os.Exit(1)
	}
}

func root() *cobra.Command {
	command := &cobra.Command{
		Use: "deskhand", Short: "Digital employees that run on your own machine", Version: appliance.Version,
		SilenceUsage: true, SilenceErrors: true, CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	command.SetOut(os.Stdout)
	user, _ := os.UserHomeDir() // without one, the default is under the working folder
	home := new(appliance.Home)
	command.PersistentFlags().StringVar((*string)(home), "home", cmp.Or(os.Getenv("DESKHAND_HOME"), filepath.Join(user, ".deskhand")),
		"the folder that holds the site (or DESKHAND_HOME)")
	command.AddCommand(serve(home), hubCommand(home), syncCommands(home), auditCommands(home), ownerCommands(home), modelCommands(), doctor(), openAPI())
	return command
}

// group is a command that only holds others, and fails for a name that is not one of them.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() }}
	command.AddCommand(commands...)
	return command
}

func openAPI() *cobra.Command {
	var hub bool
	command := &cobra.Command{
		Use: "openapi", Short: "Print the API's description", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			description, err := appliance.Describe(hub)
			command.Println(string(description))
			return err
		},
	}
	command.Flags().BoolVar(&hub, "hub", false, "a hub's, in place of a site's")
	return command
}
