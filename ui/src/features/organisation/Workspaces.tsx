import { Badge, Button, Checkbox, Group, MultiSelect, Text, TextInput, UnstyledButton } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { api, must, useChange, type Schemas } from "../../api/client";
import { choices, useMembers, useNames, useSession, useTeams, useWorkspaces } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Dialog, Page } from "../../components/Page";
import { t } from "../../i18n";
import { addressOf } from "./address";

type Workspace = Schemas["PeopleWorkspace"];

export default function Workspaces() {
  const { me, can } = useSession();
  const name = useNames();
  const [open, setOpen] = useState<Workspace | "new">();
  const title = t("Add a workspace", "Adicionar um espaço");
  return (
    <Page
      title={t("Workspaces", "Espaços")}
      about={t(
        "Parts of the organisation with their own employees and admins. With only one, nobody is asked to choose.",
        "Partes da organização com seus próprios funcionários e admins. Com um só, ninguém precisa escolher.",
      )}
      actions={
        can("configure") && (
          <Button size="xs" onClick={() => setOpen("new")}>
            {title}
          </Button>
        )
      }
    >
      <Loaded query={useWorkspaces()}>
        {(list) => (
          <Rows empty={t("You run no workspace.", "Você não administra nenhum espaço.")}>
            {list
              .filter(({ admins }) => can("configure") || admins.includes(me.id))
              .map((workspace) => (
                <UnstyledButton key={workspace.id} className="row" w="100%" onClick={() => setOpen(workspace)}>
                  <Group justify="space-between">
                    <Text fw={600}>{workspace.name}</Text>
                    <Badge color={workspace.employees_off ? "yellow" : "green"}>
                      {workspace.employees_off
                        ? t("Employees off", "Funcionários desligados")
                        : t("Employees on", "Funcionários ligados")}
                    </Badge>
                  </Group>
                  <Text c="dimmed">
                    {workspace.teams.map((id) => name(id)).join(", ") || t("No teams", "Nenhuma equipe")}
                  </Text>
                </UnstyledButton>
              ))}
          </Rows>
        )}
      </Loaded>
      {open && (
        <WorkspaceForm saved={open === "new" ? undefined : open} title={title} onClose={() => setOpen(undefined)} />
      )}
    </Page>
  );
}

function WorkspaceForm({ saved, title, onClose }: { saved?: Workspace; title: string; onClose: () => void }) {
  const { can } = useSession();
  const members = useMembers().data?.map(({ id, name }) => ({ value: id, label: name }));
  const teams = choices(useTeams().data);
  const { name = "", employees_off = false, everyone = false, admins = [], collaborators = [] } = saved ?? {};
  const form = useForm({
    initialValues: { name, employees_off, everyone, admins, collaborators, teams: saved?.teams ?? [] },
  });
  const params = () => addressOf(saved, form.values.name);
  const save = useChange(() => must(api.PUT("/api/workspaces/{name}", { params: params(), body: form.values })), {
    form,
    done: onClose,
  });
  const remove = useChange(() => must(api.DELETE("/api/workspaces/{name}", { params: { path: params().path } })), {
    done: onClose,
  });
  const picker = (field: "teams" | "admins" | "collaborators", label: string, description: string) => (
    <MultiSelect
      label={label}
      description={description}
      searchable
      hidePickedOptions
      data={field === "teams" ? teams : members}
      {...form.getInputProps(field)}
    />
  );
  return (
    <Dialog
      title={saved?.name ?? title}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      busy={save.isPending}
      beside={saved && can("configure") && <Delete onConfirm={() => remove.mutate()} />}
    >
      <TextInput label={t("Name", "Nome")} required data-autofocus {...form.getInputProps("name")} />
      {picker(
        "teams",
        t("Teams with access", "Equipes com acesso"),
        t(
          "Taking a team out suspends its employees here, until it is put back.",
          "Retirar uma equipe suspende os funcionários dela aqui, até que ela volte.",
        ),
      )}
      {picker(
        "admins",
        t("Workspace admins", "Admins do espaço"),
        t(
          "They hire, manage and read every team's employees here.",
          "Contratam, gerenciam e leem os funcionários de todas as equipes aqui.",
        ),
      )}
      {!form.values.everyone &&
        picker(
          "collaborators",
          t("Collaborators", "Colaboradores"),
          t(
            "Besides the teams' members. Each reaches only their own teams' employees and their private ones.",
            "Além dos membros das equipes. Cada um alcança só os funcionários das suas equipes e os seus privados.",
          ),
        )}
      <Checkbox
        label={t("Every member is a collaborator", "Todo membro é colaborador")}
        {...form.getInputProps("everyone", { type: "checkbox" })}
      />
      <Checkbox
        label={t("Digital employees are on", "Funcionários digitais ligados")}
        description={t(
          "While off, they are suspended and none can be hired.",
          "Desligados, ficam suspensos e ninguém contrata.",
        )}
        disabled={!can("configure")}
        checked={!form.values.employees_off}
        onChange={() => form.setFieldValue("employees_off", !form.values.employees_off)}
      />
    </Dialog>
  );
}
