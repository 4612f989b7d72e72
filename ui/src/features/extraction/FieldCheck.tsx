import { Alert, Anchor, Badge, Button, Checkbox, Group, Kbd, Paper, Stack, Text, Title } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState, type KeyboardEvent } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { api, must, queries, Refusal, type Schemas } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Add, Delete, Remove } from "../../components/Buttons";
import { Loaded } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { checkPage } from "./queries";
import { Sheet } from "./Sheet";
import "./sheet.css";
import { useTyping, ValueInput } from "./ValueInput";
import { colours, flagText, refusalText, statusName, type Extraction, type Field, type Found } from "./words";

type Decision = Schemas["DecisionView"];

async function load(id: string, extraction: string) {
  const [found, task] = await Promise.all([
    must(api.GET("/api/tasks/{id}/extractions/{extraction}", { params: { path: { id, extraction } } })),
    must(api.GET("/api/tasks/{id}", { params: { path: { id } } })),
  ]);
  const asked = task.decision
    ? await must(api.GET("/api/decisions/{id}", { params: { path: { id: task.decision } } }))
    : undefined;
  const mine =
    asked?.status === "open" && asked.can_decide && checkPage(asked) === `/tasks/${id}/extractions/${extraction}`;
  return { extraction: found, decision: mine ? asked : undefined };
}

export default function FieldCheck() {
  const { id = "", extraction = "" } = useParams();
  const query = useQuery({ queryKey: ["task", id, "extraction", extraction], queryFn: () => load(id, extraction) });
  return (
    <Loaded query={query}>
      {(loaded) => <Check key={`${extraction} ${loaded.extraction.status} ${loaded.decision?.id}`} {...loaded} />}
    </Loaded>
  );
}

/** A line item on the screen. One that a person added has no from. */
type Line = { key: number; from?: number };

function Check({ extraction: x, decision }: { extraction: Extraction; decision?: Decision }) {
  const navigate = useNavigate();
  const name = useNames();
  const { number } = useFormats();
  const { typed, exact } = useTyping();
  const [texts, setTexts] = useState<Record<string, string>>({});
  const [lines, setLines] = useState<Line[]>(() => x.lines.map((_, i) => ({ key: i, from: i })));
  const [errors, setErrors] = useState<Record<string, string>>({});
  const [despite, setDespite] = useState(false);
  const [place, setPlace] = useState<Found["place"]>();
  const form = useRef<HTMLDivElement>(null);
  const stops = () => [...(form.current?.querySelectorAll<HTMLElement>("[data-doubtful], [data-confirm]") ?? [])];
  useEffect(() => stops()[0]?.focus(), []);
  useEffect(() => form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus(), [errors]);

  const valueOf = (field: Field, line?: Line) => (line ? x.lines[line.from ?? -1] : x.fields)?.[field.name];
  const keyOf = (field: Field, line?: Line) => `${line?.key ?? ""}/${field.name}`;
  const textOf = (field: Field, line?: Line) => texts[keyOf(field, line)] ?? typed(field, valueOf(field, line)?.value);
  const pathOf = (field: Field, line?: Line) =>
    `arguments.${line ? `lines[${lines.indexOf(line)}].` : ""}values.${field.name}`;

  const decide = useMutation({
    async mutationFn(body: { choice: string; arguments?: unknown }) {
      await must(
        api.POST("/api/decisions/{id}", {
          params: { path: { id: decision?.id ?? "" } },
          body: { ...body, digest: decision?.digest },
        }),
      );
      const waiting = await api.GET("/api/decisions", { params: { query: { mine: true } } }).catch(() => undefined);
      const next = waiting?.data?.items.findLast(({ kind }) => kind === "field_check");
      await navigate(next ? checkPage(next) : `/tasks/${x.task}`);
      void queries.invalidateQueries();
    },
    onError(error) {
      const named = Object.entries(error instanceof Refusal ? error.problem.data : {}).filter(([path]) =>
        /values\.|despite/.test(path),
      );
      setErrors(
        named.length > 0
          ? Object.fromEntries(named.map(([path, { message }]) => [path, refusalText(message)]))
          : { "": error.message },
      );
    },
  });
  const confirm = () => {
    const wrong: Record<string, string> = {};
    const valuesOf = (fields: Field[], line?: Line) =>
      Object.fromEntries(
        fields.map((field) => {
          const value = exact(field, textOf(field, line), valueOf(field, line)?.value);
          if (value === undefined)
            wrong[pathOf(field, line)] = `${t("Write it like", "Escreva como")} ${number("1234.56")}`;
          return [field.name, value];
        }),
      );
    const sent = {
      values: valuesOf(x.form.fields),
      lines: lines.map((line) => ({ from: line.from, values: valuesOf(x.form.lines, line) })),
      despite_checks: despite,
    };
    if (Object.keys(wrong).length > 0) setErrors(wrong);
    else if (decision && !decide.isPending) decide.mutate({ choice: "approve", arguments: sent });
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const at = event.target as HTMLElement;
    if (event.key !== "Enter" || (at.tagName === "BUTTON" && !event.ctrlKey && !event.metaKey && !event.repeat)) return;
    event.preventDefault();
    if (event.altKey) return;
    if (event.repeat) return; // a key that is held must not confirm the next document too
    if (event.ctrlKey || event.metaKey) return confirm();
    const lies = (side: number) => (stop: HTMLElement) => at.compareDocumentPosition(stop) & side;
    (event.shiftKey
      ? stops().findLast(lies(Node.DOCUMENT_POSITION_PRECEDING))
      : stops().find(lies(Node.DOCUMENT_POSITION_FOLLOWING))
    )?.focus();
  };

  const input = (field: Field, line?: Line) => (
    <ValueInput
      key={field.name}
      field={field}
      label={field.label ?? field.name}
      value={valueOf(field, line)}
      text={textOf(field, line)}
      error={errors[pathOf(field, line)]}
      onChange={decision && ((text) => setTexts({ ...texts, [keyOf(field, line)]: text }))}
      onLook={setPlace}
    />
  );
  const item = (line: Line) => (
    <Paper key={line.key} p="xs" role="group" aria-label={`Item ${lines.indexOf(line) + 1}`}>
      <Group justify="space-between">
        <Text fw={600}>Item {lines.indexOf(line) + 1}</Text>
        {decision && <Remove onClick={() => setLines(lines.filter((other) => other !== line))} />}
      </Group>
      {x.form.lines.map((field) => input(field, line))}
    </Paper>
  );
  const doubtful = (field: Field, line?: Line) => !!decision && !!valueOf(field, line)?.doubt;
  const doubtfulLine = (line: Line) => x.form.lines.some((field) => doubtful(field, line));
  const first = [
    ...x.form.fields.filter((field) => doubtful(field)).map((field) => input(field)),
    ...lines.filter(doubtfulLine).map(item),
  ];
  const failing = errors["arguments.despite_checks"];
  const warnings = [
    ...(x.status === "checking" ? x.flags.map((flag) => flagText(flag)) : []),
    ...x.failed_checks.map((check) => `${t("This check fails:", "Esta verificação falhou:")} ${check}`),
  ];
  const about = (
    <Group gap={8} mt={4}>
      <Badge color={colours[x.status]}>{statusName(x.status)}</Badge>
      {x.checked_by && name(x.checked_by)}
      {x.documents > 1 && (
        <span>{t(`One of ${x.documents} documents in the file`, `Um de ${x.documents} documentos do arquivo`)}</span>
      )}
      <Anchor component={Link} to={`/tasks/${x.task}`} underline="always">
        {t("Its task", "Sua tarefa")}
      </Anchor>
      {x.duplicate_of && (
        <Anchor component={Link} to={`/tasks/${x.duplicate_of}`} underline="always">
          {t("Likely a duplicate", "Provável duplicata")}
        </Anchor>
      )}
    </Group>
  );
  return (
    <Page title={x.file.name} about={about}>
      <div className="field-check">
        <div ref={form} onKeyDown={onKeyDown}>
          <Stack gap="xs">
            {warnings.map((warning) => (
              <Alert key={warning} color="yellow" py="xs">
                {warning}
              </Alert>
            ))}
            {first.length > 0 && <Title order={2}>{t("Doubtful", "Em dúvida")}</Title>}
            {first}
            {errors[""] && <Alert color="red">{errors[""]}</Alert>}
            {failing && (
              <Checkbox
                label={t("The document itself says so", "O próprio documento diz isso")}
                error={`${t("With these values, this check fails:", "Com estes valores, esta verificação falha:")} ${failing}`}
                checked={despite}
                onChange={(event) => setDespite(event.currentTarget.checked)}
              />
            )}
            {decision && (
              <>
                <Group gap="xs">
                  <Button data-confirm loading={decide.isPending} onClick={confirm}>
                    {t("Confirm", "Confirmar")}
                  </Button>
                  <Delete
                    verb={["Reject the document", "Rejeitar o documento"]}
                    onConfirm={() =>
                      decide.mutate(
                        x.documents > 1 ? { choice: "approve", arguments: { discard: true } } : { choice: "reject" },
                      )
                    }
                  />
                </Group>
                <Text size="xs" c="dimmed">
                  <Kbd size="xs">Enter</Kbd> {t("next doubt", "próxima dúvida")} · <Kbd size="xs">Shift+Enter</Kbd>{" "}
                  {t("back", "voltar")} · <Kbd size="xs">Ctrl+Enter</Kbd> {t("confirm", "confirmar")}
                </Text>
                <Title order={2} mt="sm">
                  {t("Passed the checks", "Passaram nas verificações")}
                </Title>
              </>
            )}
            {x.form.fields.filter((field) => !doubtful(field)).map((field) => input(field))}
            {lines.filter((line) => !doubtfulLine(line)).map(item)}
            {decision && x.form.lines.length > 0 && (
              <Add onClick={() => setLines([...lines, { key: Date.now() }])}>
                {t("Add a line item", "Incluir item")}
              </Add>
            )}
          </Stack>
        </div>
        <Sheet extraction={x} place={place} />
      </div>
    </Page>
  );
}
