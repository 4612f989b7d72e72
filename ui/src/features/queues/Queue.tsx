import { Button, Select, Stack, Tabs } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate, useParams, useSearchParams } from "react-router";
import { api, must, useChange } from "../../api/client";
import { useNames } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Page, PageTabs, Section } from "../../components/Page";
import { WebhookToken } from "../../components/WebhookToken";
import { t } from "../../i18n";
import { ItemList } from "../mywork/ItemList";
import { statusName } from "../mywork/words";
import { Board } from "./Board";
import { ByCategory, Totals } from "./Figures";
import type { Queue } from "./queries";
import { QueueForm } from "./QueueForm";
import { RequestForm } from "./RequestForm";

export default function QueuePage() {
  const { slug = "" } = useParams();
  const queue = useQuery({
    queryKey: ["work_item", "queue", slug],
    queryFn: () => must(api.GET("/api/queues/{slug}", { params: { path: { slug } } })),
  });
  return <Loaded query={queue}>{(loaded) => <Shown queue={loaded} />}</Loaded>;
}

function Shown({ queue }: { queue: Queue }) {
  const name = useNames();
  const navigate = useNavigate();
  const [editing, setEditing] = useState<Queue>();
  const [asking, setAsking] = useState(false);
  const take = useChange(() => must(api.POST("/api/queues/{slug}/next", { params: { path: { slug: queue.slug } } })), {
    done: (item: { id: string } | undefined) =>
      item
        ? navigate(`/work-items/${item.id}`)
        : notifications.show({ message: t("Nothing is waiting.", "Nada está aguardando."), withCloseButton: false }),
  });
  const actions = (
    <>
      {queue.can_change && (
        <Button size="xs" variant="default" onClick={() => setEditing(queue)}>
          {t("Edit", "Editar")}
        </Button>
      )}
      {queue.can_send && (
        <Button size="xs" variant={queue.can_work ? "default" : "filled"} onClick={() => setAsking(true)}>
          {t("New request", "Novo pedido")}
        </Button>
      )}
      {queue.can_work && (
        <Button size="xs" loading={take.isPending} onClick={() => take.mutate()}>
          {t("Take the next", "Pegar o próximo")}
        </Button>
      )}
    </>
  );
  return (
    <Page
      title={queue.name}
      about={[name(queue.team), queue.description].filter(Boolean).join(" · ")}
      actions={actions}
    >
      {queue.stats ? (
        <ForTheTeam queue={queue} stats={queue.stats} />
      ) : (
        <Section title={t("My requests", "Meus pedidos")}>
          <ItemList
            filter={{ queue: queue.slug, requested: true }}
            empty={t("Send a request, and follow it here.", "Envie um pedido e acompanhe aqui.")}
          />
        </Section>
      )}
      {editing && <QueueForm queue={editing} onClose={() => setEditing(undefined)} />}
      {asking && <RequestForm queue={queue} onClose={() => setAsking(false)} />}
    </Page>
  );
}

function ForTheTeam({ queue, stats }: { queue: Queue; stats: NonNullable<Queue["stats"]> }) {
  const params = { path: { slug: queue.slug } };
  const tabs = {
    board: t("Board", "Quadro"),
    items: t("All items", "Todos os itens"),
    categories: t("By category", "Por categoria"),
    webhook: queue.can_change && "Webhook",
  };
  return (
    <>
      <Totals counts={stats} />
      <PageTabs tabs={tabs}>
        <Tabs.Panel value="board">
          <Board slug={queue.slug} />
        </Tabs.Panel>
        <Tabs.Panel value="items">
          <AllItems slug={queue.slug} />
        </Tabs.Panel>
        <Tabs.Panel value="categories">
          <ByCategory categories={stats.categories} />
        </Tabs.Panel>
        <Tabs.Panel value="webhook">
          <WebhookToken
            about={t(
              "Another system can send requests with a token. One whose key came before adds nothing.",
              "Outro sistema pode enviar pedidos com um token. Um pedido cuja chave já veio antes não acrescenta nada.",
            )}
            token={queue.webhook}
            path={`/hooks/queues/${queue.slug}`}
            body={{ title: "…", body: "…" }}
            canChange={queue.can_change}
            make={() => must(api.POST("/api/queues/{slug}/intake-token", { params }))}
            revoke={() => must(api.DELETE("/api/queues/{slug}/intake-token", { params }))}
          />
        </Tabs.Panel>
      </PageTabs>
    </>
  );
}

function AllItems({ slug }: { slug: string }) {
  const [query, setQuery] = useSearchParams();
  const status = statusName.codes.filter((code) => query.getAll("status").includes(code));
  return (
    <Stack gap="xs">
      <Select
        aria-label={t("Status", "Situação")}
        size="xs"
        ml="auto"
        value={status.at(-1) ?? ""}
        onChange={(next) => setQuery({ tab: "items", status: next ?? "" }, { replace: true })}
        data={[{ value: "", label: t("Any status", "Qualquer situação") }, ...statusName.options()]}
      />
      <ItemList filter={{ queue: slug, status }} empty={t("No items.", "Nenhum item.")} />
    </Stack>
  );
}
