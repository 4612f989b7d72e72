import { Anchor, Badge, Button, Modal, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { createContext, use, useState } from "react";
import { Link } from "react-router";
import { api, everything, must, type Schemas } from "../../api/client";
import { citation } from "../../components/citations";
import { Loaded } from "../../components/Loaded";
import { Markdown } from "../../components/Markdown";
import { t } from "../../i18n";
import { Facts } from "./Facts";
import { PassageText } from "./PassageText";
import { passagePath } from "./queries";

type Citation = Schemas["TaskCitation"];

const Retrieved = createContext<{ passages: Citation[]; open?: (passage: Citation) => void }>({ passages: [] });

function Cite({ children }: { children?: unknown }) {
  const { passages, open } = use(Retrieved);
  const number = Number(children);
  const passage = passages.findLast((each) => each.number === number);
  if (!passage)
    return (
      <Badge
        component="span"
        color="red"
        title={t("No passage with this number was retrieved.", "Nenhum trecho com este número foi obtido.")}
      >
        [{number}] {t("unsupported", "sem fonte")}
      </Badge>
    );
  return (
    <Anchor component="button" type="button" inherit fw={600} title={passage.title} onClick={() => open?.(passage)}>
      [{number}]
    </Anchor>
  );
}

/** A model's text, whose numbers in brackets open the passages that it had been shown by then, according to the journal. */
export function Cited({ before, children }: { before: Schemas["TaskEntry"][]; children?: string }) {
  const [shown, open] = useState<Citation>();
  return (
    <Retrieved value={{ passages: before.flatMap((entry) => entry.citations ?? []), open }}>
      <Markdown Cite={Cite}>{children}</Markdown>
      {shown && (
        <Modal
          opened
          onClose={() => open(undefined)}
          title={`[${shown.number}] ${shown.title}`}
          size="lg"
          closeButtonProps={{ "aria-label": t("Close", "Fechar") }}
        >
          <Stack gap="sm">
            <Facts of={shown} />
            <PassageText>{shown.text}</PassageText>
            <Button component={Link} to={passagePath(shown)} size="xs" variant="default" w="fit-content">
              {t("Open the document", "Abrir o documento")}
            </Button>
          </Stack>
        </Modal>
      )}
    </Retrieved>
  );
}

/** Cited, away from the task's own page. */
export function CitedFrom({ task: id, children = "" }: { task?: string; children?: string }) {
  const cites = !!id && citation.test(children);
  const entries = useQuery({
    queryKey: ["task", id, "citations", children],
    enabled: cites,
    queryFn: () =>
      everything((after) =>
        must(
          api.GET("/api/tasks/{id}/events", { params: { path: { id: id! }, query: { after: Number(after ?? 0) } } }),
        ),
      ),
  });
  if (!cites) return <Markdown>{children}</Markdown>;
  return <Loaded query={entries}>{(before) => <Cited before={before}>{children}</Cited>}</Loaded>;
}
