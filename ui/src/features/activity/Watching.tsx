import { Alert, Anchor, Button, Text } from "@mantine/core";
import { IconEye, IconEyeOff } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api, must, useChange } from "../../api/client";
import { useNames } from "../../api/session";
import { t } from "../../i18n";
import { headline } from "../inbox/DecisionCard";

const route = "/api/employees/{slug}/watch";

const useWatching = (slug: string) =>
  useQuery({
    queryKey: ["employee", "watch", slug],
    queryFn: () => must(api.GET(route, { params: { path: { slug } } })),
  }).data;

export function Watch({ slug }: { slug: string }) {
  const { watching = false, watchers = [] } = useWatching(slug) ?? {};
  const name = useNames();
  const options = { params: { path: { slug } } };
  const toggle = useChange(() => must(watching ? api.DELETE(route, options) : api.PUT(route, options)));
  return (
    <Button
      size="xs"
      variant="default"
      leftSection={watching ? <IconEyeOff size={14} /> : <IconEye size={14} />}
      title={
        watchers.map((id) => name(id)).join(", ") ||
        t("Hear when its tasks end or need a person", "Saiba quando as tarefas terminam ou precisam de alguém")
      }
      onClick={() => toggle.mutate()}
    >
      {watching ? t("Stop watching", "Deixar de acompanhar") : t("Watch", "Acompanhar")}
    </Button>
  );
}

const shown = 5;

/** What waits for the member and, for a watcher, everything that waits for anyone. */
export function NeedsInput({ slug }: { slug: string }) {
  const name = useNames();
  const query = { employee: slug, status: "open", mine: !useWatching(slug)?.watching, limit: shown } as const;
  const page = useQuery({
    queryKey: ["decision", "strip", query],
    queryFn: () => must(api.GET("/api/decisions", { params: { query } })),
  }).data;
  return (
    !!page?.items.length && (
      <Alert color="yellow" title={t("Needs your input", "Precisa de você")} py="xs" role="status">
        {page.items.map((decision) => (
          <Text key={decision.id} className="verbatim">
            <Anchor component={Link} to={`/tasks/${decision.task}`} c="inherit" underline="always">
              {decision.title}
            </Anchor>
            {` · ${headline(decision)}`}
            {!decision.can_vote &&
              decision.waiting_for.length > 0 &&
              ` · ${t("waiting for", "aguardando")} ${decision.waiting_for.map((id) => name(id)).join(", ")}`}
          </Text>
        ))}
        {page.next && t("And more.", "E outras.")}
      </Alert>
    )
  );
}
