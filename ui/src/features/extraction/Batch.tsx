import { Alert, Anchor, Badge, Box, Button, Group, Menu, Select, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { api, must, useChange, usePages, type Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { reasonText } from "../employees/Status";
import { save } from "../files/bytes";
import { BatchProgress } from "./Batches";
import { checkPage, useSchemas } from "./queries";
import { colours, stateName, type Batch as View } from "./words";

export default function Batch() {
  const id = useParams().id ?? "";
  const batch = useQuery({
    queryKey: ["task", id, "batch"],
    queryFn: () => must(api.GET("/api/batches/{id}", { params: { path: { id } } })),
  });
  return <Loaded query={batch}>{(view) => <Opened key={id} batch={view} />}</Loaded>;
}

function Opened({ batch: { id, task, progress, folder, problem, schema } }: { batch: View }) {
  const { time } = useFormats();
  const path = { id };
  const [state, setState] = useState<Schemas["ExtractionDocument"]["state"]>();
  const documents = usePages(["task", id, "documents", state], (after) =>
    must(api.GET("/api/batches/{id}/documents", { params: { path, query: { after, state } } })),
  );
  const hasLines = useSchemas().data?.some(({ name, lines }) => name === schema && lines.length > 0);
  const cancel = useChange(() => must(api.POST("/api/batches/{id}/cancel", { params: { path } })));
  const retry = useChange(() => must(api.POST("/api/batches/{id}/retry", { params: { path } })));
  const download = useChange(async (format: "xlsx" | "csv" | "lines") => {
    const call = api.GET("/api/batches/{id}/export", { params: { path, query: { format } }, parseAs: "blob" });
    const bytes = await must(call);
    save(
      /filename="?([^";]+)/.exec((await call).response.headers.get("Content-Disposition") ?? "")?.[1] ?? schema,
      bytes,
    );
  });
  const about = (
    <>
      {task.employee_name} · {time(task.created)}
      {folder && ` · ${t("watches the folder", "monitora a pasta")} ${folder}`} ·{" "}
      <Anchor component={Link} to={`/tasks/${id}`} underline="always">
        {t("Its task", "Sua tarefa")}
      </Anchor>
    </>
  );
  const actions = (
    <>
      {task.can_steer && (progress.failed + progress.stopped > 0 || ["failed", "stopped"].includes(task.status)) && (
        <Button size="xs" variant="default" loading={retry.isPending} onClick={() => retry.mutate()}>
          {t("Retry the unfinished", "Repetir os não concluídos")}
        </Button>
      )}
      <Menu>
        <Menu.Target>
          <Button size="xs" loading={download.isPending}>
            {t("Download", "Baixar")}
          </Button>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Item onClick={() => download.mutate("xlsx")}>Excel</Menu.Item>
          <Menu.Item onClick={() => download.mutate("csv")}>CSV</Menu.Item>
          {hasLines && (
            <Menu.Item onClick={() => download.mutate("lines")}>{t("Line items as CSV", "Itens em CSV")}</Menu.Item>
          )}
        </Menu.Dropdown>
      </Menu>
    </>
  );
  return (
    <Page title={task.title} about={about} actions={actions}>
      <BatchProgress progress={progress} />
      {(problem || task.error) && <Alert color="red">{problem || task.error}</Alert>}
      <Group gap="xs">
        <Select
          aria-label={t("Status", "Situação")}
          size="xs"
          value={state ?? ""}
          onChange={(next) => setState(stateName.codes.find((code) => code === next))}
          data={[{ value: "", label: t("All files", "Todos os arquivos") }, ...stateName.options()]}
        />
        {task.can_steer && (progress.reading + progress.checking > 0 || folder) && (
          <Delete
            verb={["Cancel the batch", "Cancelar o lote"]}
            warning={t("What has been extracted stays.", "O que já foi extraído permanece.")}
            onConfirm={() => cancel.mutate()}
          />
        )}
      </Group>
      <Loaded query={documents}>
        {({ pages }) => (
          <Rows
            empty={
              state
                ? t("No file has this status.", "Nenhum arquivo está nesta situação.")
                : t("Files appear here as they arrive.", "Os arquivos aparecem aqui à medida que chegam.")
            }
          >
            {pages
              .flatMap(({ items }) => items)
              .map((document) => (
                <Row key={document.task} document={document} />
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={documents} />
    </Page>
  );
}

function Row({
  document: { task, file, state, error, reason, decision, documents, duplicate_of },
}: {
  document: Schemas["ExtractionDocument"];
}) {
  const navigate = useNavigate();
  const check = useChange((id: string) => must(api.GET("/api/decisions/{id}", { params: { path: { id } } })), {
    done: (open) => navigate(open.kind === "field_check" ? checkPage(open) : `/tasks/${task}`),
  });
  const waits =
    reason === "budget" ? t("The project's budget is used up.", "O orçamento do projeto acabou.") : reasonText(reason);
  return (
    <Group gap="xs" className="row" display="flex">
      <Box flex="1 1 240px" miw={0}>
        <Anchor component={Link} to={`/tasks/${task}`} fw={600} c="inherit" className="verbatim">
          {file || t("A file that you may not read", "Um arquivo que você não pode ler")}
        </Anchor>
        <Text c={error ? "red" : "dimmed"} size="xs" className="verbatim">
          {[
            error,
            state === "reading" && reason && waits,
            documents > 1 && t(`Holds ${documents} documents`, `Contém ${documents} documentos`),
          ]
            .filter(Boolean)
            .join(" · ")}
        </Text>
      </Box>
      {duplicate_of && (
        <Anchor component={Link} to={`/tasks/${duplicate_of}`} size="xs" underline="always">
          {t("Likely a duplicate", "Provável duplicata")}
        </Anchor>
      )}
      {state === "checking" && decision ? (
        <Button size="compact-xs" onClick={() => check.mutate(decision)}>
          {t("Check the fields", "Conferir os campos")}
        </Button>
      ) : (
        <Badge color={colours[state]}>{stateName(state)}</Badge>
      )}
    </Group>
  );
}
