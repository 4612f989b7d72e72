import { Group, Select, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, must, useChange } from "../../api/client";
import { useEmployees } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Form, Section } from "../../components/Page";
import { t } from "../../i18n";
import { Copyable } from "../signin/Once";

/** Links a member's number, where the site has WhatsApp. */
export function OwnNumber() {
  const link = useQuery({ queryKey: ["whatsapp_link"], queryFn: () => must(api.GET("/api/me/whatsapp")) }).data;
  const employees = useEmployees().data ?? [];
  const form = useForm({ initialValues: { employee: "" } });
  const offer = useChange(() => must(api.POST("/api/me/whatsapp", { body: form.values })), { form });
  const unlink = useChange(() => must(api.DELETE("/api/me/whatsapp")), { done: () => offer.reset() });
  if (!link?.available && !link?.number) return null;
  return (
    <Section
      title="WhatsApp"
      about={t(
        "Each message from your linked number becomes a task in your name. It never approves anything.",
        "Cada mensagem do seu número vinculado vira uma tarefa em seu nome. Ela nunca aprova nada.",
      )}
    >
      {link.number ? (
        <Group>
          <Text>{`${link.number} → ${employees.find(({ slug }) => slug === link.employee)?.name ?? link.employee}`}</Text>
          <Delete verb={["Unlink", "Desvincular"]} onConfirm={() => unlink.mutate()} />
        </Group>
      ) : (
        <Form onSubmit={() => offer.mutate()} busy={offer.isPending} submit={t("Get a code", "Gerar um código")}>
          <Select
            label={t("Who gets the work", "Quem recebe o trabalho")}
            required
            searchable
            data={employees.map(({ slug, name }) => ({ value: slug, label: name }))}
            {...form.getInputProps("employee")}
          />
          {offer.data && (
            <Copyable
              label={t("Send this to the company's WhatsApp number", "Envie isto ao WhatsApp da empresa")}
              description={t("It works once, for 15 minutes", "Funciona uma vez, por 15 minutos")}
              value={`link ${offer.data.code}`}
            />
          )}
        </Form>
      )}
    </Section>
  );
}
