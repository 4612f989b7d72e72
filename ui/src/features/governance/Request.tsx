import { Alert, Anchor, Badge, Box, Button, Checkbox, Group, Loader, Text } from "@mantine/core";
import { useState } from "react";
import { Link, useParams } from "react-router";
import { api, must, useChange, usePages, type Schemas } from "../../api/client";
import { useFormats, useNames, useSession } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { humanise } from "../../words";
import { save } from "../files/bytes";
import { Counts } from "./Erasure";
import { RequestBadge } from "./Requests";
import { manualText, matchKind, outcomeName, outcomeText, requestTitle } from "./requestWords";

type Findings = Schemas["ErasureFindings"];

export default function Request() {
  const id = useParams().id ?? "";
  const request = usePages(["subject_request", id], async (after) => {
    const page = await must(api.GET("/api/subject-requests/{id}", { params: { path: { id }, query: { after } } }));
    return { ...page, items: page.matches };
  });
  return (
    <Loaded query={request}>
      {({ pages }) =>
        pages[0] && (
          <Opened key={id} request={pages[0]} matches={pages.flatMap((page) => page.items)}>
            <More query={request} />
          </Opened>
        )
      }
    </Loaded>
  );
}

type Props = { request: Findings; matches: Schemas["ErasureMatch"][]; children: React.ReactNode };

function Opened({ request, matches, children }: Props) {
  const name = useNames();
  const { time } = useFormats();
  const acts = useSession().can("configure");
  const [keep, setKeep] = useState<string[]>([]);
  const { status, counts } = request;
  const reviewing = acts && status === "found";
  const about = (
    <Group gap={8} mt={4}>
      <RequestBadge status={status} counts={counts} />
      {(status === "searching" || status === "erasing") && <Loader size="xs" />}
      {name(request.requester)} · {time(request.created)}
      {request.decided_by && ` · ${t("decided by", "decidido por")} ${name(request.decided_by)}`}
    </Group>
  );
  return (
    <Page title={requestTitle(request)} about={about}>
      <Counts counts={counts} />
      {outcomeText.codes.some((outcome) => counts[outcome]) && (
        <Alert color="yellow" py="xs">
          {outcomeText.codes
            .filter((outcome) => counts[outcome])
            .map((outcome) => outcomeText(outcome))
            .join(" ")}
        </Alert>
      )}
      {reviewing && (
        <Text c="dimmed">
          {t(
            "A task is erased whole, with its files, and is stopped first if it is open. Untick what is about someone else.",
            "Uma tarefa é apagada inteira, com os arquivos, e antes é parada se estiver aberta. Desmarque o que for sobre outra pessoa.",
          )}
        </Text>
      )}
      <Rows
        empty={
          status === "searching"
            ? t("Scans take a while. You can leave this page.", "Digitalizações demoram. Você pode sair desta página.")
            : t("Nothing that is stored mentions this person.", "Nada do que está guardado menciona esta pessoa.")
        }
      >
        {matches.map((match) => (
          <Group key={match.id} className="row" display="flex" wrap="nowrap" gap="sm">
            {reviewing && (
              <Checkbox
                aria-label={`${t("Erase", "Apagar")} ${match.title || matchKind(match.kind)}`}
                disabled={match.outcome !== "to_erase"}
                checked={match.outcome === "to_erase" && !keep.includes(match.id)}
                onChange={({ currentTarget: { checked } }) =>
                  setKeep(checked ? keep.filter((id) => id !== match.id) : [...keep, match.id])
                }
              />
            )}
            <Match match={match} />
            <Badge color={match.outcome in explained ? "yellow" : "gray"} flex="none">
              {outcomeName(status === "found" && keep.includes(match.id) ? "kept" : match.outcome)}
            </Badge>
          </Group>
        ))}
      </Rows>
      {children}
      {acts && <Actions request={request} keep={keep} />}
    </Page>
  );
}

const explained = { held: true, manual: true, unread: true, remains: true, waiting: true };

function Match({ match: { kind, title, link, manual } }: { match: Schemas["ErasureMatch"] }) {
  const what = humanise(matchKind(kind));
  return (
    <Box flex={1} miw={0}>
      {link ? (
        <Anchor component={Link} to={link} target="_blank" display="block" truncate underline="always">
          {title || what}
        </Anchor>
      ) : (
        <Text truncate>{title || what}</Text>
      )}
      <Text c="dimmed" size="xs">
        {[title && what, manualText(manual)].filter(Boolean).join(" · ")}
      </Text>
    </Box>
  );
}

function Actions({ request: { id, status, requester }, keep }: { request: Findings; keep: string[] }) {
  const params = { path: { id } };
  const mine = useSession().me.id === requester;
  const download = useChange(() => must(api.GET("/api/subject-requests/{id}/export", { params, parseAs: "blob" })), {
    done: (archive) => save(`subject-request-${id}.zip`, archive),
  });
  const ask = useChange(() => must(api.POST("/api/subject-requests/{id}/ask", { params, body: { keep } })));
  const close = useChange(() => must(api.POST("/api/subject-requests/{id}/close", { params })));
  const decide = useChange((approve: boolean) =>
    must(api.POST("/api/subject-requests/{id}/erase", { params, body: { approve } })),
  );
  if (status !== "found" && status !== "waiting") return null;
  const deciding = status === "waiting" && !mine;
  return (
    <Group gap="xs">
      {status === "found" && (
        <Button loading={ask.isPending} onClick={() => ask.mutate()}>
          {t("Ask another admin to erase", "Pedir a outro admin para apagar")}
        </Button>
      )}
      <Button variant="default" loading={download.isPending} onClick={() => download.mutate()}>
        {t("Export", "Exportar")}
      </Button>
      <Button variant="default" onClick={() => (deciding ? decide.mutate(false) : close.mutate())}>
        {deciding ? t("Reject", "Rejeitar") : t("Close without erasing", "Encerrar sem apagar")}
      </Button>
      {deciding && (
        <Delete
          verb={["Erase", "Apagar"]}
          warning={t("This cannot be undone.", "Isto não pode ser desfeito.")}
          onConfirm={() => decide.mutate(true)}
        />
      )}
    </Group>
  );
}
