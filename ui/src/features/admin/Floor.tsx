import { Checkbox, Group, MultiSelect, Select, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { Loaded, Rows } from "../../components/Loaded";
import { Form, Page } from "../../components/Page";
import { t } from "../../i18n";
import { actionName, modeName } from "../../words";

export default function Floor() {
  const floor = useQuery({ queryKey: ["floor"], queryFn: () => must(api.GET("/api/floor")) });
  return (
    <Page
      title={t("Company floor", "Piso da empresa")}
      about={t(
        "The least that any employee needs, whatever its own rules say. Only an owner can go below the defaults.",
        "O mínimo que qualquer funcionário precisa, digam o que disserem as regras dele. Só um proprietário pode ir abaixo dos padrões.",
      )}
    >
      <Loaded query={floor}>{(loaded) => <FloorForm key={loaded.version} floor={loaded} />}</Loaded>
    </Page>
  );
}

function FloorForm({ floor }: { floor: Schemas["AuthorityFloor"] }) {
  const tools =
    useQuery({ queryKey: ["http_tool", "all"], queryFn: () => must(api.GET("/api/tools")) }).data?.items.map(
      ({ name }) => name,
    ) ?? [];
  const form = useForm({ initialValues: floor });
  const save = useChange(
    () => must(api.PUT("/api/floor", { params: { header: ifMatch(floor.version) }, body: form.values })),
    { form, saved: true },
  );
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending}>
      <Rows empty="">
        {floor.rules.map(({ action_type }, i) => (
          <div key={action_type} className="row">
            <Group gap="sm">
              <Text fw={500} flex="1 1 220px">
                {actionName(action_type)}
              </Text>
              <Select
                size="xs"
                aria-label={actionName(action_type)}
                data={modeName.options()}
                {...form.getInputProps(`rules.${i}.mode`)}
              />
              <Checkbox
                label={t("Not by whoever asked", "Não por quem pediu")}
                {...form.getInputProps(`rules.${i}.separation`, { type: "checkbox" })}
              />
            </Group>
          </div>
        ))}
      </Rows>
      <MultiSelect
        label={t("Tools that always ask", "Ferramentas que sempre perguntam")}
        searchable
        data={[...new Set([...tools, ...floor.always_ask])]}
        {...form.getInputProps("always_ask")}
      />
    </Form>
  );
}
