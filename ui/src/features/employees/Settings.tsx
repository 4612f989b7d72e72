import { Checkbox, Select, Stack } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "react-router";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { choices, useMembers, useModels, useSession } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Loaded } from "../../components/Loaded";
import { Form } from "../../components/Page";
import { t, words } from "../../i18n";
import { toolName } from "../../words";
import { Persona } from "./Persona";

const groupName = words({
  files: ["The task's files", "Arquivos da tarefa"],
  ask: ["Asking a person", "Perguntar a uma pessoa"],
  shell: ["Running programs", "Executar programas"],
  data: ["Data analysis and deliverables", "Análise de dados e entregas"],
  http: ["Company systems", "Sistemas da empresa"],
});

export function Settings({ employee }: { employee: Schemas["Profile"] }) {
  const { slug, version, name, description, instructions, level, manager, model, shadow, disabled_groups } = employee;
  const { can } = useSession();
  const members = choices(useMembers().data);
  const groups = useQuery({
    queryKey: ["employee", slug, "tools"],
    queryFn: () => must(api.GET("/api/employees/{slug}/platform-tools", { params: { path: { slug } } })),
  });
  const form = useForm({
    initialValues: { name, description, instructions, level, manager, model, shadow, disabled_groups },
  });
  const save = useChange(
    () =>
      must(
        api.PATCH("/api/employees/{slug}", { params: { path: { slug }, header: ifMatch(version) }, body: form.values }),
      ),
    { form, saved: true },
  );
  const navigate = useNavigate();
  const remove = useChange(() => must(api.DELETE("/api/employees/{slug}", { params: { path: { slug } } })), {
    done: () => navigate("/employees"),
  });
  const deletion = (
    <Delete
      onConfirm={() => remove.mutate()}
      warning={t(
        "Its open tasks stop and its files are removed. This is final.",
        "As tarefas abertas param e os arquivos dele são removidos. Não há volta.",
      )}
    />
  );
  const off = form.values.disabled_groups;
  return (
    <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending} beside={deletion}>
      <Persona input={form.getInputProps} />
      {employee.team && (
        <Select label={t("Manager", "Gestor")} searchable data={members} {...form.getInputProps("manager")} />
      )}
      {can("configure") && (
        <ModelPicker value={form.values.model} onChange={(next) => form.setFieldValue("model", next)} />
      )}
      <Loaded query={groups}>
        {(list) => (
          <Stack gap="sm" my="xs">
            {list.groups.map((group) => (
              <Checkbox
                key={group.name}
                label={groupName(group.name)}
                description={
                  group.problem
                    ? `${t("Off for everyone:", "Desligado para todos:")} ${group.problem}`
                    : group.tools.map((tool) => toolName(tool)).join(", ") || t("No tools yet", "Ainda sem ferramentas")
                }
                checked={!off.includes(group.name)}
                onChange={(event) =>
                  form.setFieldValue(
                    "disabled_groups",
                    event.currentTarget.checked ? off.filter((other) => other !== group.name) : [...off, group.name],
                  )
                }
              />
            ))}
          </Stack>
        )}
      </Loaded>
      <Checkbox
        label={t("Shadow mode", "Modo sombra")}
        description={t(
          "Its changes are recorded and simulated, never made",
          "As alterações são registradas e simuladas, nunca feitas",
        )}
        {...form.getInputProps("shadow", { type: "checkbox" })}
      />
    </Form>
  );
}

function ModelPicker({ value, onChange }: { value: string; onChange: (model: string) => void }) {
  const others = (useModels().data ?? [])
    .filter(({ name }) => name !== "default")
    .map(({ name, model }) => ({ value: name, label: `${name} (${model})` }));
  return (
    <Select
      label={t("Model", "Modelo")}
      data={[{ value: "", label: t("The default", "O padrão") }, ...others]}
      value={value}
      onChange={(next) => onChange(next ?? "")}
    />
  );
}
