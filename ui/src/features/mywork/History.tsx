import { Group, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, must, useChange, usePages, type Schemas } from "../../api/client";
import { useFormats, useNames } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Form, Section } from "../../components/Page";
import { t } from "../../i18n";
import { act } from "./queries";
import { eventName, reasonText, type Item } from "./words";

const moves: Schemas["MyworkEvent"]["kind"][] = ["create", "assign", "hand_to_person", "return", "reject", "reopen"];

export function History({ item }: { item: Item }) {
  const events = usePages(["work_item", item.id, "events"], (after) =>
    must(api.GET("/api/work-items/{id}/events", { params: { path: { id: item.id }, query: { after, limit: 200 } } })),
  );
  const known = useNames();
  // Someone outside the team knows of no employee but through the item.
  const name = (id: string) =>
    id === item.employee_id && item.employee_name
      ? item.employee_name
      : known(id) === id
        ? t("An employee", "Um funcionário")
        : known(id);
  const { time } = useFormats();
  const form = useForm({ initialValues: { note: "" } });
  const note = useChange(() => act(item, { action: "note", ...form.values }), { form, done: form.reset });
  return (
    <Section title={t("History", "Histórico")}>
      <Loaded query={events}>
        {({ pages }) => (
          <Rows empty="">
            {pages
              .flatMap((page) => page.items)
              .map((event) => (
                <div key={event.id} className="row">
                  <Group gap="xs" justify="space-between">
                    <Text fw={500}>
                      {eventName(event.kind)}
                      {event.with && moves.includes(event.kind) && ` → ${name(event.with)}`}
                    </Text>
                    <Text c="dimmed" size="xs">
                      {event.actor && `${name(event.actor)} · `}
                      {time(event.at)}
                    </Text>
                  </Group>
                  <Text className="verbatim">{event.text ?? reasonText(event.reason)}</Text>
                </div>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={events} />
      {item.actions.includes("note") && (
        <Form submit={t("Add the note", "Adicionar a nota")} busy={note.isPending} onSubmit={() => note.mutate()}>
          <Textarea
            aria-label={t("New note", "Nova nota")}
            placeholder={t("A note for everyone on this item", "Uma nota para todos neste item")}
            required
            autosize
            minRows={2}
            maxLength={20000}
            {...form.getInputProps("note")}
          />
        </Form>
      )}
    </Section>
  );
}
