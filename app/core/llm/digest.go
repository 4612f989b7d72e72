package llm

import (
	"context"
	"time"

	"github.com/ollama/ollama/types/model"
)

const (
	// digestLasts is short, because a model can be replaced under its name at any time. Real turns take longer, so each asks anew.
	digestLasts   = time.Second
	digestTimeout = 5 * time.Second
)

// digestOf never fails a turn, and never falls back on an older answer, which might name another model.
func (k *knowledge) digestOf(ctx context.Context, s server) (digest string) {
	var fresh bool
	if k.locked(func() { digest, fresh = k.digest, time.Since(k.digestRead) < digestLasts }); fresh {
		return digest
	}
	limited, cancel := context.WithTimeout(ctx, digestTimeout)
	defer cancel()
	if digest = protocols[s.Kind].digest(limited, s); ctx.Err() == nil {
		k.locked(func() { k.digest, k.digestRead = digest, time.Now() })
	}
	return digest
}

func (o ollama) digest(ctx context.Context, s server) string {
	list, _ := o.tags(ctx, s) // a proxy may pass on nothing but chat
	for _, listed := range list.Models {
		if model.ParseName(listed.Name).EqualFold(model.ParseName(s.Model.Model)) {
			return listed.Digest
		}
	}
	return ""
}

// The OpenAI protocol has no digest.
func (openAI) digest(context.Context, server) string { return "" }
