// Package dlp keeps personal identifiers from models, which get tokens in their place, and from whoever is outside.
//
// Nothing is stored. A journal holds real values, since a reply is restored before it is journalled, and a task's tokens
// are numbered by the order of its conversation, so reading that again gives the same ones.
package dlp

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"deskhand/app/core/content"
	"deskhand/app/core/egress"
	"deskhand/app/core/file"
	"deskhand/app/core/llm"
	"deskhand/app/core/store"
	"deskhand/app/core/tool"
	"deskhand/app/formats/document"
	"deskhand/app/oversight/governance"
)

// Services are what masking and blocking stand on.
type Services struct {
	Settings *governance.Settings
	LLM      *llm.Client
	Tools    *tool.Registry
	Files    *file.Files
	Reader   document.Reader
	Egress   *egress.Guard
	Content  *content.Kinds
}

// keptConversations bounds memory. One that is dropped is masked once more when its task goes on.
const keptConversations = 256

// Register puts masking around every model call, and block outbound in the gate.
func Register(services Services) {
	kept, _ := lru.New[store.ID, *conversation](keptConversations) // fails only for a size below one
	services.LLM.AddFilter(&filter{settings: services.Settings, kept: kept})
	services.Content.Add(content.Kind{Name: "masked_conversation", Purge: func(context.Context) error {
		kept.Purge()
		return nil
	}})
	services.Tools.AddCheck(outbound{services}.check)
}
