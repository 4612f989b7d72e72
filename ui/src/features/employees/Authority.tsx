import { Group, Paper, Select, Stack, Table, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { choices, useMembers } from "../../api/session";
import { Add, Remove } from "../../components/Buttons";
import { Form, Section } from "../../components/Page";
import { t } from "../../i18n";
import { actionName, levelName, modeName } from "../../words";

export function Authority({ employee }: { employee: Schemas["Profile"] }) {
  const path = { slug: employee.slug };
  const defaults = useQuery({
    queryKey: ["employee", employee.slug, "authority"],
    queryFn: () => must(api.GET("/api/employees/{slug}/authority", { params: { path } })),
  }).data?.defaults;
  const floor = useQuery({ queryKey: ["floor"], queryFn: () => must(api.GET("/api/floor")) }).data?.rules;
  const approvers = [{ value: "", label: t("Whoever asked", "Quem pediu") }, ...choices(useMembers().data)];
  const form = useForm({
    initialValues: { rules: employee.rules.map((rule) => ({ when: "", approver: "", ...rule })) },
  });
  const save = useChange(
    () =>
      must(
        api.PUT("/api/employees/{slug}/authority", {
          params: { path, header: ifMatch(employee.version) },
          body: form.values,
        }),
      ),
    { form, saved: true },
  );
  return (
    <Stack gap="xl">
      <Section
        title={t("Rules", "Regras")}
        about={t(
          "A rule replaces the level's setting. The strictest that matches applies, and never less than the company floor.",
          "Uma regra substitui o padrão do nível. Vale a mais rígida que se aplicar, e nunca menos que o piso da empresa.",
        )}
      >
        <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending}>
          {form.values.rules.map((_, i) => (
            <Group key={i} gap="xs" align="flex-start">
              <Select
                flex="2 1 190px"
                aria-label={t("Action", "Ação")}
                data={actionName.options()}
                {...form.getInputProps(`rules.${i}.action_type`)}
              />
              <TextInput
                flex="2 1 160px"
                aria-label={t("When", "Quando")}
                placeholder={t("Always, or: amount > 1000", "Sempre, ou: amount > 1000")}
                {...form.getInputProps(`rules.${i}.when`)}
              />
              <Select
                flex="1 1 170px"
                aria-label={t("Mode", "Modo")}
                data={modeName.options()}
                {...form.getInputProps(`rules.${i}.mode`)}
              />
              <Select
                flex="1 1 130px"
                aria-label={t("Approver", "Aprovador")}
                searchable
                data={approvers}
                {...form.getInputProps(`rules.${i}.approver`)}
              />
              <Remove onClick={() => form.removeListItem("rules", i)} />
            </Group>
          ))}
          <Add
            onClick={() =>
              form.insertListItem("rules", { action_type: "write_internal", mode: "approve", when: "", approver: "" })
            }
          >
            {t("Add a rule", "Adicionar uma regra")}
          </Add>
        </Form>
      </Section>
      <Section title={t("Where no rule matches", "Quando nenhuma regra se aplica")}>
        <Paper>
          <Table>
            <Table.Thead>
              <Table.Tr>
                <Table.Th>{t("Action", "Ação")}</Table.Th>
                <Table.Th>{levelName(employee.level)}</Table.Th>
                <Table.Th>{t("Company floor", "Piso da empresa")}</Table.Th>
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {floor?.map(({ action_type, mode }) => (
                <Table.Tr key={action_type}>
                  <Table.Td>{actionName(action_type)}</Table.Td>
                  <Table.Td>{modeName(defaults?.[action_type])}</Table.Td>
                  <Table.Td>{modeName(mode)}</Table.Td>
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        </Paper>
      </Section>
    </Stack>
  );
}
