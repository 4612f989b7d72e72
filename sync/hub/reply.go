package hub

import (
	"encoding/json/v2"
	"io"
	"log/slog"
	"net/http"
	"net/netip"

	"golang.org/x/mod/sumdb/tlog"

	"deskhand/app/core/fault"
	"deskhand/app/core/store"
	"deskhand/sync/bundle"
)

// reply is a frame for a site. b is the branch to give a receipt for, or nil.
func (h *Hub) reply(id bundle.Identity, s *Site, b *branch, byFile bool) (frame []byte, err error) {
	reply := bundle.Reply{Name: s.Name, At: h.Now(), Key: s.Key, Stamp: s.Stamp, Revoked: s.Revoked, Left: s.Left, Held: map[string]string{}, Sections: bundle.Sections{}}
	if b != nil {
		reply.Diverged = b.Diverged
		receipt := bundle.Receipt{Origin: b.Origin, Tree: tlog.Tree{N: b.Frontier.Size, Hash: b.Frontier.root()}, Epoch: b.Epoch, At: reply.At}
		if reply.Receipt, err = receipt.Sign(id); err != nil {
			return nil, err
		}
	}
	err = store.Each(h, func(held *[2]string) []any { return []any{&held[0], &held[1]} },
		func(held [2]string) error { reply.Held[held[0]] = held[1]; return nil }, `SELECT name, digest FROM sections WHERE site = ?`, s.ID)
	if err != nil {
		return nil, err
	}
	for name, exchange := range h.exchanges {
		if exchange.Give == nil || s.Revoked {
			continue
		}
		if section, err := exchange.Give(h, s, byFile); err != nil {
			return nil, err
		} else if section != nil {
			reply.Sections[name] = section
		}
	}
	body, err := json.Marshal(reply)
	if err != nil {
		return nil, err
	}
	return id.Seal(bundle.Header{To: bundle.ToSite, Site: s.ID}, body)
}

// Export writes one bundle that serves every site, also those that have not been heard from yet.
func (h *Hub) Export(w io.Writer) error {
	id, err := h.identity(h)
	if err != nil {
		return err
	}
	sites, err := AllSites(h)
	if err != nil {
		return err
	}
	if len(sites) == 0 {
		return fault.Conflict("The hub has no sites yet, so there is nothing to export.")
	}
	branches, err := h.branches()
	if err != nil {
		return err
	}
	for _, s := range sites {
		frame, err := h.reply(id, &s, branches[s.Branch], true)
		if err == nil {
			_, err = w.Write(frame)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (h *Hub) branches() (map[int64]*branch, error) {
	byID := map[int64]*branch{}
	return byID, store.Each(h, branchFields, func(b branch) error { byID[b.ID] = &b; return nil }, `SELECT state FROM branches`)
}

// ServeHTTP takes one frame from a site, and answers with one. Its signature is its sign-in.
func (h *Hub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	answer, err := h.answer(r)
	if err != nil && fault.Public(err) == nil {
		slog.Error("cannot take a bundle", "cause", err)
		err = fault.ErrHidden
	}
	if refusal := fault.Public(err); refusal != nil {
		http.Error(w, refusal.Error(), refusal.Status)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = w.Write(answer) // a site that has gone sends it again
}

func (h *Hub) answer(r *http.Request) ([]byte, error) {
	if peer, _ := netip.ParseAddrPort(r.RemoteAddr); r.TLS == nil && !peer.Addr().Unmap().IsLoopback() {
		return nil, fault.Forbidden("The hub takes plain HTTP only from its own machine. Use https.")
	}
	frame, err := bundle.One(r.Body)
	if err != nil {
		return nil, err
	}
	if h.turns.Acquire(r.Context(), 1) != nil {
		return nil, fault.New(http.StatusServiceUnavailable, "The hub is busy or stopping.")
	}
	defer h.turns.Release(1)
	taken, err := h.take(frame, false)
	if err != nil {
		return nil, err
	}
	return h.reply(taken.id, taken.site, taken.branch, false)
}
