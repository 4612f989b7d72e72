import { Box, Checkbox, Group, SimpleGrid, Text, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import type { ReactNode } from "react";
import { useChange, type Schemas } from "../../api/client";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { groupName } from "../../words";

export type Draft = Omit<Schemas["EmployeeStartingRole"], "origin">;

export const blankRole: Draft = {
  role: "",
  name: "",
  description: "",
  instructions: "",
  groups: ["files", "ask"],
  starters: [],
};

export const RoleRow = ({ role, children }: { role: Draft; children: ReactNode }) => (
  <div className="row">
    <Group gap="xs">
      <Box flex="1 1 240px" miw={0}>
        <Text fw={600} className="verbatim">
          {role.name}
        </Text>
        <Text c="dimmed" size="xs" truncate>
          {[role.role, role.description].filter(Boolean).join(" · ")}
        </Text>
      </Box>
      {children}
    </Group>
  </div>
);

type Props = {
  /** A new role has no key yet. */
  role: Draft;
  taken: string[];
  save: (role: Draft) => Promise<unknown>;
  submit?: string;
  beside?: ReactNode;
  onClose: () => void;
};

/** A starting role's editor, at a site and at a hub. */
export function RoleEditor({ role, taken, save, submit, beside, onClose }: Props) {
  const { name, description, instructions, groups, starters } = role;
  const form = useForm({
    initialValues: { role: role.role, name, description, instructions, groups, starters },
    validate: {
      role: (key) =>
        !/^[a-z0-9][a-z0-9_-]{0,63}$/.test(key)
          ? t("Use small letters, digits and hyphens", "Use letras minúsculas, dígitos e hifens")
          : key !== role.role && taken.includes(key) && t("Another role has it", "Outra função já a usa"),
    },
  });
  const saving = useChange(() => save(form.values), { form, done: onClose });
  return (
    <Dialog
      title={role.role ? name : t("Add a role", "Adicionar uma função")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => saving.mutate())}
      busy={saving.isPending}
      submit={submit}
      beside={beside}
    >
      <TextInput label={t("Name", "Nome")} required maxLength={100} data-autofocus {...form.getInputProps("name")} />
      <TextInput
        label={t("Key", "Chave")}
        description={t(
          "Such as bank-teller. With the key of a built-in role, it takes that one's place.",
          "Como caixa-banco. Com a chave de uma função embutida, toma o lugar dela.",
        )}
        required
        disabled={!!role.role}
        {...form.getInputProps("role")}
      />
      <TextInput label={t("What it is for", "Para que serve")} maxLength={500} {...form.getInputProps("description")} />
      <Textarea label={t("Instructions", "Instruções")} autosize minRows={4} {...form.getInputProps("instructions")} />
      <Checkbox.Group label={t("Tools", "Ferramentas")} {...form.getInputProps("groups")}>
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="xs" mt={6}>
          {groupName.options().map((group) => (
            <Checkbox key={group.value} {...group} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      <Textarea
        label={t("Suggested requests", "Pedidos sugeridos")}
        description={t("One on each line", "Um por linha")}
        autosize
        minRows={2}
        error={form.errors.starters}
        value={form.values.starters.join("\n")}
        onChange={(event) => form.setFieldValue("starters", event.currentTarget.value.split("\n"))}
      />
    </Dialog>
  );
}
