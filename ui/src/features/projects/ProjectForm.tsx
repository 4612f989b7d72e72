import { Alert, Checkbox, MultiSelect, Select, SimpleGrid, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, must, useChange } from "../../api/client";
import { choices, useFormats, useMembers, useNames, useSession, useTeams } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { classificationName } from "../../words";
import { addressOf } from "../organisation/address";
import type { Project } from "./queries";

/** The teams that the member can make a project for. */
export function useTeamChoices() {
  const { me, can } = useSession();
  const teams = useTeams().data ?? [];
  return can("change")
    ? [...choices(teams), { value: "", label: t("No team", "Nenhuma equipe") }]
    : choices(teams.filter(({ maintainers }) => maintainers.includes(me.id)));
}

export function ProjectForm({ project, onClose }: { project?: Project; onClose: () => void }) {
  // The version that the form began from guards its save.
  const [saved] = useState(project);
  const { me, site, can } = useSession();
  const { number, readNumber } = useFormats();
  const name = useNames();
  const navigate = useNavigate();
  const teams = useTeamChoices();
  const active = choices(useMembers().data);
  const plus = (offered: typeof active, kept: string[] = []) => [
    ...offered,
    ...kept
      .filter((id) => id && !offered.some(({ value }) => value === id))
      .map((id) => ({ value: id, label: name(id) })),
  ];
  const form = useForm({
    initialValues: {
      name: saved?.name ?? "",
      team: saved?.team ?? teams[0]?.value ?? "",
      owner: saved?.owner ?? me.id,
      members: saved?.members ?? [me.id],
      budget: saved?.budget ? number(saved.budget) : "",
      classification: saved?.classification ?? "internal",
      confidential: saved?.confidential ?? false,
    },
    validate: {
      budget: (typed) =>
        !!typed.trim() &&
        !((readNumber(typed) ?? -1) >= 0) &&
        `${t("Write it like", "Escreva como")} ${number("1234.56")}`,
    },
  });
  const { confidential, members } = form.values;
  const save = useChange(
    () => {
      // A slug that was just the name would tell whoever tried it that a hidden project has that name.
      const { path, header } = addressOf(
        saved,
        `${form.values.name.slice(0, 40)} ${Math.random().toString(36).slice(2, 8)}`,
      );
      const body = { ...form.values, budget: String(readNumber(form.values.budget) ?? "") };
      return must(api.PUT("/api/projects/{slug}", { params: { path: { slug: path.name }, header }, body }));
    },
    { form, done: ({ id }) => (saved ? onClose() : navigate(`/projects/${id}`)) },
  );
  const remove = useChange(() => must(api.DELETE("/api/projects/{slug}", { params: { path: { slug: saved!.id } } })), {
    done: () => navigate("/tasks?tab=projects"),
  });
  const lowest = saved && !can("configure") ? classificationName.codes.indexOf(saved.classification) : 0;
  return (
    <Dialog
      title={saved?.name ?? t("New project", "Novo projeto")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
      beside={saved && <Delete onConfirm={() => remove.mutate()} />}
    >
      <TextInput label={t("Name", "Nome")} required maxLength={200} data-autofocus {...form.getInputProps("name")} />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <Select label={t("Team", "Equipe")} data={plus(teams, saved && [saved.team])} {...form.getInputProps("team")} />
        <Select
          label={t("Owner", "Responsável")}
          searchable
          data={plus(active, saved && [saved.owner])}
          {...form.getInputProps("owner")}
        />
        <TextInput
          label={`${t("Budget", "Orçamento")} (${site.currency})`}
          description={t("For models. Work waits once it is spent.", "Para modelos. Ao acabar, o trabalho espera.")}
          placeholder={t("No limit", "Sem limite")}
          inputMode="decimal"
          {...form.getInputProps("budget")}
        />
        <Select
          label={t("Classification", "Classificação")}
          description={t("Its tasks inherit it. Only admins lower it.", "As tarefas herdam. Só admins rebaixam.")}
          data={classificationName.options().slice(lowest)}
          {...form.getInputProps("classification")}
        />
      </SimpleGrid>
      <MultiSelect
        label={t("Members", "Membros")}
        description={t(
          "They read all of its tasks, and can add more.",
          "Leem todas as tarefas dele, e podem criar outras.",
        )}
        searchable
        hidePickedOptions
        data={plus(active, saved?.members)}
        {...form.getInputProps("members")}
      />
      <Checkbox
        label={t("Confidential project", "Projeto confidencial")}
        description={t(
          "Only its members, and whoever asked for a task, read it: not the team, admins or auditors.",
          "Só os membros, e quem pediu cada tarefa, podem ler: nem a equipe, nem admins, nem auditores.",
        )}
        {...form.getInputProps("confidential", { type: "checkbox" })}
      />
      {confidential && members.length > 0 && !members.includes(me.id) && (
        <Alert color="yellow" py="xs">
          {t(
            "You are not among the members, so you will not be able to read or change this project.",
            "Você não está entre os membros, então não poderá ler nem alterar este projeto.",
          )}
        </Alert>
      )}
      {confidential && members.length < 2 && (
        <Alert color="gray" py="xs">
          {t(
            "Add a second member. No admin can let anyone back in if the only one leaves or needs a new password.",
            "Inclua um segundo membro. Nenhum admin pode readmitir alguém se o único sair ou precisar de nova senha.",
          )}
        </Alert>
      )}
      {saved?.confidential && !confidential && (
        <Alert color="yellow" py="xs">
          {t(
            "All its tasks, past ones too, become readable to their employees' teams, and to admins and auditors.",
            "Todas as tarefas, inclusive as antigas, ficam legíveis para as equipes dos funcionários, admins e auditores.",
          )}
        </Alert>
      )}
    </Dialog>
  );
}
