import type { Schemas } from "../../api/client";

export type Span = { kind: "kept" | "removed" | "added"; text: string };
export type Passage = { lead?: string; spans: Span[]; trail?: string; part?: string; places: number; reason?: string };

/** The content of propose_document_change's effect. */
export type Proposal = {
  title: string;
  link?: string;
  source?: string;
  tracked?: boolean;
  wider?: boolean;
  passages: Passage[];
};

export function proposalIn(effect?: Schemas["TaskEffect"]) {
  const isOne = /^(file|kb):/.test(effect?.target ?? "") && (effect?.content as Partial<Proposal>)?.passages;
  return isOne ? (effect?.content as Proposal) : undefined;
}
