import { Anchor, Group, Paper, Select, Stack, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconAlertCircle, IconCircleCheck } from "@tabler/icons-react";
import { Link } from "react-router";
import { api, must } from "../../api/client";
import { choices, useEmployees } from "../../api/session";
import { DialogButton } from "../../components/DialogButton";
import { Markdown } from "../../components/Markdown";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { StatusBadge } from "../tasks/TaskList";
import type { Item } from "./words";

export const isUnderWay = (review: Item["review"]) =>
  !!review && !["done", "failed", "stopped"].includes(review.status);

/** An employee's checklist of a person's work, and the way to ask for one. */
export function Review({ item }: { item: Item }) {
  const { review } = item;
  const employees = useEmployees().data?.filter(({ paused }) => !paused) ?? [];
  const asks = item.actions.includes("review_request") && employees.length > 0;
  const form = useForm({ initialValues: { employee: "", note: "" } });
  if (!review && !asks) return null;
  const ask = (
    <DialogButton
      title={t("Ask for a review of my work", "Pedir uma revisão do meu trabalho")}
      submit={t("Ask", "Pedir")}
      form={form}
      send={() =>
        must(api.POST("/api/work-items/{id}/review-request", { params: { path: { id: item.id } }, body: form.values }))
      }
    >
      <Select
        label={t("Employee", "Funcionário")}
        description={t(
          "It gets the request, your notes and the files. It works in pair mode, so it changes nothing.",
          "Ele recebe o pedido, suas notas e os arquivos. Trabalha no modo par, então não altera nada.",
        )}
        required
        searchable
        data={choices(employees)}
        {...form.getInputProps("employee")}
      />
      <Textarea label={t("What you did", "O que você fez")} autosize minRows={3} {...form.getInputProps("note")} />
    </DialogButton>
  );
  return (
    <Section
      title={t("Review", "Revisão")}
      about={!review && t("An employee can check your work first.", "Um funcionário pode conferir seu trabalho antes.")}
      actions={asks && ask}
    >
      {review && (
        <Paper p="md">
          <Stack gap="xs">
            {review.checklist.map(({ ok, text }, i) => (
              <Group key={i} gap="xs" wrap="nowrap" align="flex-start">
                <Text span c={ok ? "green" : "red"} pt={2} lh={1}>
                  {ok ? (
                    <IconCircleCheck size={18} role="img" aria-label={t("Right", "Certo")} />
                  ) : (
                    <IconAlertCircle size={18} role="img" aria-label={t("To fix", "A corrigir")} />
                  )}
                </Text>
                <Markdown>{text}</Markdown>
              </Group>
            ))}
            {review.checklist.length === 0 && review.text && <Markdown>{review.text}</Markdown>}
            <Group gap="xs">
              {review.status !== "done" && <StatusBadge status={review.status} />}
              <Anchor component={Link} to={`/tasks/${review.task}`} size="xs" underline="always">
                {t("Open the whole review", "Abrir a revisão completa")}
              </Anchor>
            </Group>
          </Stack>
        </Paper>
      )}
    </Section>
  );
}
