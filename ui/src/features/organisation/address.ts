import { ifMatch } from "../../api/client";
import { plain } from "../../words";

/** The path and the guard that save a thing: its own, or for a new one a slug of its name that must be free. */
export function addressOf(saved: { slug: string; version: string } | undefined, name: string) {
  if (saved) return { path: { name: saved.slug }, header: ifMatch(saved.version) };
  const words = plain(name).match(/[a-z0-9]+/g);
  return { path: { name: words?.join("-").slice(0, 60) ?? Date.now().toString(36) }, header: { "If-None-Match": "*" } };
}
