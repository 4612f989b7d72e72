import { Checkbox, SimpleGrid, Text, Textarea, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import type { Schemas } from "../../api/client";
import { t } from "../../i18n";

export type Wording = Required<Schemas["TemplatesTemplate"]>;

export const wordingOf = (from: Partial<Wording> = {}): Wording => ({
  description: from.description ?? "",
  subject: from.subject ?? "",
  body: from.body ?? "",
  reminder: from.reminder ?? "",
  attachments: from.attachments ?? false,
  whatsapp_template: from.whatsapp_template ?? "",
  whatsapp_language: from.whatsapp_language ?? "",
});

export type Named = Wording & { name: string; team: string };

/** What a template says, at a site and in a hub's policy. */
export function TemplateFields({ form, readOnly }: { form: UseFormReturnType<Named>; readOnly?: boolean }) {
  const { body, subject, reminder } = form.values;
  const variables = new Set(
    [...(body + subject + reminder).matchAll(/\{\{\s*([\p{L}\p{M}\d_]+)\s*\}\}/gu)].map(([, name]) => name),
  );
  const field = (name: keyof Wording) => ({ readOnly, ...form.getInputProps(name) });
  return (
    <>
      <TextInput
        label={t("When to use it", "Quando usar")}
        description={t("Employees choose by this", "Os funcionários escolhem por este texto")}
        {...field("description")}
      />
      <TextInput
        label={t("Subject", "Assunto")}
        description={t("Needed for e-mail", "Necessário para e-mail")}
        {...field("subject")}
      />
      <Textarea
        label={t("Message", "Mensagem")}
        description={t(
          "Write {{name}} where the employee fills something in",
          "Escreva {{nome}} onde o funcionário preenche algo",
        )}
        required
        autosize
        minRows={5}
        {...field("body")}
      />
      <Textarea
        label={t("Reminder", "Lembrete")}
        description={t(
          "Sent when no reply comes. Leave it empty for a short, standard reminder",
          "Enviado quando não vem resposta. Deixe vazio para um lembrete curto padrão",
        )}
        autosize
        minRows={2}
        {...field("reminder")}
      />
      <Text size="sm" c="dimmed">
        {`${t("Variables", "Variáveis")}: ${[...variables].join(", ") || t("none", "nenhuma")}`}
      </Text>
      <Checkbox
        label={t("Files may go with it", "Pode levar arquivos")}
        description={t(
          "Otherwise a message with files counts as free text",
          "Caso contrário, uma mensagem com arquivos vale como texto livre",
        )}
        disabled={readOnly}
        {...form.getInputProps("attachments", { type: "checkbox" })}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput
          label={t("Name in WhatsApp", "Nome no WhatsApp")}
          description={t("If WhatsApp has approved the same text", "Se o WhatsApp aprovou o mesmo texto")}
          {...field("whatsapp_template")}
        />
        <TextInput
          label={t("Language in WhatsApp", "Idioma no WhatsApp")}
          description={t("Its code, such as pt_BR", "O código, como pt_BR")}
          {...field("whatsapp_language")}
        />
      </SimpleGrid>
    </>
  );
}
