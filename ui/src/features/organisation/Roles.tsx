import { Checkbox, Stack, Text, TextInput, UnstyledButton } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useRoles, useSession } from "../../api/session";
import { Add, Delete } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Dialog, Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { roleName } from "../../words";
import { addressOf } from "./address";

type Role = Schemas["PeopleCustomRole"];
type Right = Role["rights"][number];

const rightName = words<Right>({
  see: ["See", "Ver"],
  use: ["Use", "Usar"],
  change: ["Change", "Alterar"],
  delete: ["Delete", "Excluir"],
  manage_people: ["Manage people", "Gerenciar pessoas"],
  audit: ["Audit", "Auditar"],
});

const rightMeaning = words<Right>({
  see: ["Read every team's employees and tasks", "Ler os funcionários e as tarefas de todas as equipes"],
  use: ["Give any team's employee work", "Dar trabalho ao funcionário de qualquer equipe"],
  change: ["Hire, and change any team's employee", "Contratar e alterar o funcionário de qualquer equipe"],
  delete: ["Delete any team's employee", "Excluir o funcionário de qualquer equipe"],
  manage_people: ["Add and change members and teams", "Adicionar e alterar membros e equipes"],
  audit: ["Read the audit log", "Ler o registro de auditoria"],
});

const builtIn = words({
  member: ["Works with the employees of their own teams", "Trabalha com os funcionários das próprias equipes"],
  operator: ["See, Use, Change, Delete", "Ver, Usar, Alterar, Excluir"],
  auditor: ["See, Audit", "Ver, Auditar"],
  people_admin: ["Manage people", "Gerenciar pessoas"],
  admin: ["Every right, the site's settings and the dashboard", "Todos os direitos, as configurações e o painel"],
  owner: [
    "An admin who also makes owners and can lower the floor",
    "Um admin que também nomeia proprietários e pode baixar o piso",
  ],
});

const builtInAtHub = words<(typeof builtIn.codes)[number]>({
  member: ["No right at a hub", "Nenhum direito em um hub"],
  operator: ["No right at a hub", "Nenhum direito em um hub"],
  auditor: [
    "Reads the fleet, its alerts, audit logs and usage",
    "Lê a frota, os alertas, os registros de auditoria e o uso",
  ],
  people_admin: ["Manage people", "Gerenciar pessoas"],
  admin: [
    "Every right, the fleet, the settings and the dashboard",
    "Todos os direitos, a frota, as configurações e o painel",
  ],
  owner: ["An admin who also makes owners", "Um admin que também nomeia proprietários"],
});

const rightsAtHub: Right[] = ["manage_people", "audit"];

export function Roles() {
  const { atHub } = useSession();
  const [open, setOpen] = useState<Role | "new">();
  const title = t("Add a role", "Adicionar um papel");
  const line = (name: string, meaning: string) => (
    <>
      <Text fw={600}>{name}</Text>
      <Text c="dimmed">{meaning}</Text>
    </>
  );
  return (
    <Stack gap="xl">
      <Section
        title={t("Custom roles", "Papéis personalizados")}
        about={
          atHub
            ? t("They add rights to a member's built-in role.", "Somam direitos ao papel padrão de um membro.")
            : t(
                "They add rights to a member's built-in role. No right reaches a private employee or a chat.",
                "Somam direitos ao papel padrão de um membro. Nenhum direito alcança um funcionário privado ou uma conversa.",
              )
        }
        actions={<Add onClick={() => setOpen("new")}>{title}</Add>}
      >
        <Loaded query={useRoles()}>
          {(roles) => (
            <Rows
              empty={t(
                "None. Add one when no built-in role fits.",
                "Nenhum. Adicione um quando nenhum papel padrão servir.",
              )}
            >
              {roles.map((role) => (
                <UnstyledButton key={role.id} className="row" w="100%" onClick={() => setOpen(role)}>
                  {line(role.name, role.rights.map(rightName).join(", "))}
                </UnstyledButton>
              ))}
            </Rows>
          )}
        </Loaded>
      </Section>
      <Section title={t("Built-in roles", "Papéis padrão")}>
        <Rows empty="">
          {builtIn.codes.map((role) => (
            <div key={role} className="row">
              {line(roleName(role), (atHub ? builtInAtHub : builtIn)(role))}
            </div>
          ))}
        </Rows>
      </Section>
      {open && <RoleForm role={open === "new" ? undefined : open} title={title} onClose={() => setOpen(undefined)} />}
    </Stack>
  );
}

function RoleForm({ role, title, onClose }: { role?: Role; title: string; onClose: () => void }) {
  const { can, atHub } = useSession();
  const form = useForm({ initialValues: { name: role?.name ?? "", rights: role?.rights ?? [] } });
  const params = () => addressOf(role, form.values.name);
  const save = useChange(() => must(api.PUT("/api/roles/{name}", { params: params(), body: form.values })), {
    form,
    done: onClose,
  });
  const remove = useChange(() => must(api.DELETE("/api/roles/{name}", { params: { path: params().path } })), {
    done: onClose,
  });
  return (
    <Dialog
      title={role?.name ?? title}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      busy={save.isPending}
      beside={role && <Delete onConfirm={() => remove.mutate()} />}
    >
      <TextInput label={t("Name", "Nome")} required data-autofocus {...form.getInputProps("name")} />
      <Checkbox.Group
        label={t("Rights", "Direitos")}
        description={t("You can give only those that you hold.", "Você só pode dar os que tem.")}
        {...form.getInputProps("rights")}
      >
        <Stack gap="xs" mt="xs">
          {(atHub ? rightsAtHub : rightName.codes).map((right) => (
            <Checkbox
              key={right}
              value={right}
              label={rightName(right)}
              description={rightMeaning(right)}
              disabled={!can(right)}
            />
          ))}
        </Stack>
      </Checkbox.Group>
    </Dialog>
  );
}
