package main

import (
	"fmt"
	"os"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/envconfig"
	"github.com/spf13/cobra"

	"deskhand/appliance/models"
)

func modelCommands() *cobra.Command {
	var options models.Import
	var templateFile string
	load := &cobra.Command{
		Use: "import DIR", Short: "Load a model into Ollama from GGUF or safetensors files", Args: cobra.ExactArgs(1),
		Long: `Load a model into the Ollama at OLLAMA_HOST, with no internet. DIR is a folder with one GGUF
file or with a safetensors model, or a GGUF file itself. Safetensors need Ollama 0.24.`,
		RunE: func(command *cobra.Command, args []string) error {
			client, err := api.ClientFromEnvironment()
			if err != nil {
				return err
			}
			if err := client.Heartbeat(command.Context()); err != nil {
				return fmt.Errorf("no Ollama answers at %s; start it with `ollama serve`, or set OLLAMA_HOST", envconfig.ConnectableHost())
			}
			if templateFile != "" {
				template, err := os.ReadFile(templateFile)
				if err != nil {
					return err
				}
				options.Template = string(template)
			}
			options.Path, options.Progress = args[0], command.ErrOrStderr()
			loaded, err := options.Run(command.Context(), client)
			if err != nil {
				return err
			}
			if loaded.Embeds {
				command.Printf("Loaded %s. Choose it as the embedding model under Admin, Models.\n", loaded.Name)
				return nil
			}
			how := "It calls tools natively."
			if !loaded.Tools {
				how = "It has no tool support, so Deskhand drives it by a JSON schema."
			}
			command.Printf("Loaded %s. %s\nChoose it under Admin, Models, or start a new site with DESKHAND_MODEL=%[1]s.\n", loaded.Name, how)
			return nil
		},
	}
	load.Flags().StringVar(&options.Name, "name", "", "the model's name in Ollama (default: the folder's)")
	load.Flags().StringVar(&options.Quantize, "quantize", "", "shrink the weights, as q8_0 or q4_K_M")
	load.Flags().StringVar(&templateFile, "template", "", "a file with a chat template in Ollama's format")
	return group("models", "Load models", load)
}
