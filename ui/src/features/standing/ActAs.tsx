import { Badge, Button, Group, MultiSelect, Select, TagsInput, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { api, ifMatch, must, useChange } from "../../api/client";
import { choices, useFormats, useNames, useRoles, useSession, useTeams } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Dialog, Section } from "../../components/Page";
import { t } from "../../i18n";
import { roleName } from "../../words";
import { Figures } from "./Figures";
import type { Account } from "./queries";

type Props = { slug: string; account: Account };

export function ActAs({ slug, account }: Props) {
  const name = useNames();
  const roles = useRoles().data ?? [];
  const { number, money } = useFormats();
  const [editing, setEditing] = useState(false);
  const month = account.this_month;
  const holds = [
    roleName(account.role),
    ...roles.filter(({ id }) => account.custom_roles.includes(id)).map((role) => role.name),
    ...account.teams.map((id) => name(id)),
    ...account.groups,
  ];
  return (
    <Section
      title={t("Service account", "Conta de serviço")}
      about={
        account.set_up
          ? t(
              "Runs use what this account holds, and nothing more.",
              "As execuções usam o que esta conta tem, e nada mais.",
            )
          : t(
              "Until it is set up, runs use what belongs to the whole company and to the employee's team.",
              "Até ser configurada, as execuções usam o que é de toda a empresa e da equipe do funcionário.",
            )
      }
      actions={
        account.can_change && (
          <Button size="xs" variant="default" onClick={() => setEditing(true)}>
            {account.set_up
              ? t("Change the account", "Alterar a conta")
              : t("Set up the account", "Configurar a conta")}
          </Button>
        )
      }
    >
      <Group gap={6}>
        {holds.map((held, i) => (
          <Badge key={i} color="gray">
            {held}
          </Badge>
        ))}
      </Group>
      {month && (
        <Figures
          of={[
            [t("Turns this month", "Turnos neste mês"), number(month.turns)],
            [t("Cost this month", "Custo neste mês"), money(month.cost)],
            [t("Monthly cap", "Teto mensal"), account.monthly_cap ? money(account.monthly_cap) : t("None", "Nenhum")],
            [t("Refused at the cap", "Recusados pelo teto"), number(month.refusals)],
          ]}
        />
      )}
      {editing && <AccountForm slug={slug} account={account} onClose={() => setEditing(false)} />}
    </Section>
  );
}

function AccountForm({ slug, account, onClose }: Props & { onClose: () => void }) {
  const { currency } = useSession().site;
  const [{ role, custom_roles, teams, groups, monthly_cap, version }] = useState(account);
  const form = useForm({ initialValues: { role, custom_roles, teams, groups, monthly_cap } });
  const roles = choices(useRoles().data);
  const path = "/api/employees/{slug}/account";
  const save = useChange(
    () => {
      const body = { ...form.values, monthly_cap: form.values.monthly_cap.trim().replace(",", ".") };
      const request = { params: { path: { slug }, header: ifMatch(version || undefined) }, body };
      return must(account.set_up ? api.PATCH(path, request) : api.POST(path, request));
    },
    { form, saved: true, done: onClose },
  );
  const remove = useChange(() => must(api.DELETE(path, { params: { path: { slug } } })), { done: onClose });
  return (
    <Dialog
      title={t("Service account", "Conta de serviço")}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      busy={save.isPending}
      beside={account.set_up && <Delete verb={["Remove", "Remover"]} onConfirm={() => remove.mutate()} />}
    >
      <Select
        label={t("Role", "Papel")}
        description={t(
          "Give only what the work needs. You can give only what you hold yourself.",
          "Dê só o que o trabalho exige. Você só pode dar o que você mesmo tem.",
        )}
        allowDeselect={false}
        data={["member", "auditor", "operator", "people_admin", "admin"].map((value) => ({
          value,
          label: roleName(value),
        }))}
        {...form.getInputProps("role")}
      />
      {roles.length > 0 && (
        <MultiSelect
          label={t("Custom roles", "Papéis personalizados")}
          data={roles}
          {...form.getInputProps("custom_roles")}
        />
      )}
      <MultiSelect
        label={t("Teams", "Equipes")}
        searchable
        data={choices(useTeams().data)}
        {...form.getInputProps("teams")}
      />
      <TagsInput
        label={t("Directory groups", "Grupos do diretório")}
        description={t(
          "For documents that keep their own permissions.",
          "Para documentos que mantêm as próprias permissões.",
        )}
        splitChars={[]}
        {...form.getInputProps("groups")}
      />
      <TextInput
        label={t(`Monthly cap (${currency})`, `Teto mensal (${currency})`)}
        description={t("What its runs may cost in a calendar month.", "O que as execuções podem custar em um mês.")}
        inputMode="decimal"
        {...form.getInputProps("monthly_cap")}
      />
    </Dialog>
  );
}
