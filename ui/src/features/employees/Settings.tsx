import { Button, Checkbox, Input, Select, Stack, Text, Textarea } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { choices, useMembers, useModels, useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Form } from "../../components/Page";
import { t } from "../../i18n";
import { groupName, startingRoleName, toolName } from "../../words";
import { ColleaguePicker } from "../handoffs/ColleaguePicker";
import { Dismissal } from "./Dismissal";
import { Persona } from "./Persona";
import { Sources } from "./Sources";

export function Settings({ employee }: { employee: Schemas["Profile"] }) {
  const { slug, version, name, description, instructions, level, manager, model, shadow, disabled_groups } = employee;
  const { starters, sources, selected_only, colleagues } = employee;
  const { can } = useSession();
  const members = choices(useMembers().data);
  const groups = useQuery({
    queryKey: ["employee", slug, "tools"],
    queryFn: () => must(api.GET("/api/employees/{slug}/platform-tools", { params: { path: { slug } } })),
  });
  const saved = {
    name,
    description,
    instructions,
    level,
    manager,
    model,
    shadow,
    disabled_groups,
    starters,
    sources,
    selected_only,
    colleagues,
  };
  const form = useForm({ initialValues: saved });
  // Someone else's change shows at once, except in a field that is being changed here.
  const follow = useEffectEvent(() => {
    const typed = Object.entries(form.getValues()).filter(([field]) => form.isDirty(field));
    form.setInitialValues(saved);
    form.setValues({ ...saved, ...Object.fromEntries(typed) });
    form.setDirty({});
  });
  useEffect(() => follow(), [version]);
  const save = useChange(
    () =>
      must(
        api.PATCH("/api/employees/{slug}", { params: { path: { slug }, header: ifMatch(version) }, body: form.values }),
      ),
    { form, saved: true },
  );
  const [deleting, dismissal] = useDisclosure();
  const deletion = employee.can_delete && (
    <Button ml="auto" color="red" variant="subtle" onClick={dismissal.open}>
      {t("Delete", "Excluir")}
    </Button>
  );
  const off = form.values.disabled_groups;
  return (
    <>
      {deleting && <Dismissal employee={employee} onClose={dismissal.close} />}
      <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending} beside={deletion}>
        {employee.role && (
          <Text c="dimmed">{`${t("Hired as:", "Contratado como:")} ${startingRoleName(employee.role)}`}</Text>
        )}
        <Persona input={form.getInputProps} />
        <Textarea
          label={t("Suggested requests", "Pedidos sugeridos")}
          description={t(
            "One on each line, offered to whoever gives it work",
            "Um por linha, oferecidos a quem dá trabalho a ele",
          )}
          autosize
          minRows={2}
          error={form.errors.starters}
          value={form.values.starters.join("\n")}
          onChange={(event) => form.setFieldValue("starters", event.currentTarget.value.split("\n"))}
        />
        {employee.team && (
          <Select
            label={t("Manager", "Gestor")}
            searchable
            disabled={!employee.can_delete}
            data={members}
            {...form.getInputProps("manager")}
          />
        )}
        <ColleaguePicker employee={employee} {...form.getInputProps("colleagues")} />
        {can("configure") && (
          <ModelPicker value={form.values.model} onChange={(next) => form.setFieldValue("model", next)} />
        )}
        <Loaded query={groups}>
          {(list) => (
            <Stack gap="xs" my="xs">
              <Input.Label labelElement="div">{t("Tools", "Ferramentas")}</Input.Label>
              {list.groups.map((group) => (
                <Checkbox
                  key={group.name}
                  label={groupName(group.name)}
                  description={
                    group.problem
                      ? `${t("Off for everyone:", "Desligado para todos:")} ${group.problem}`
                      : group.tools.map((tool) => toolName(tool)).join(", ") ||
                        t("No tools yet", "Ainda sem ferramentas")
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
        {!(off.includes("http") && off.includes("knowledge")) && (
          <Sources team={employee.team} value={form.values} onChange={form.setValues} />
        )}
        <Checkbox
          label={t("Shadow mode", "Modo sombra")}
          description={t(
            "Its changes are recorded and simulated, never made",
            "As alterações são registradas e simuladas, nunca feitas",
          )}
          {...form.getInputProps("shadow", { type: "checkbox" })}
        />
      </Form>
    </>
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
