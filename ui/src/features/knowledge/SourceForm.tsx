import { MultiSelect, NumberInput, Select, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useNavigate } from "react-router";
import { api, ifMatch, must, useChange } from "../../api/client";
import { choices, useMembers, useSession, useTeams } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { classificationName } from "../../words";
import { kindName, readersName, sourcePath, type Source } from "./queries";

/** The teams that the member may keep a source for. */
export function useOwnTeams() {
  const { me, can } = useSession();
  const admin = can("configure");
  return { admin, teams: (useTeams().data ?? []).filter((team) => admin || team.maintainers.includes(me.id)) };
}

export function SourceForm({ source, onClose }: { source?: Source; onClose: () => void }) {
  const { me } = useSession();
  const { admin, teams: own } = useOwnTeams();
  const everyTeam = useTeams().data;
  const members = choices(useMembers().data);
  const navigate = useNavigate();
  const form = useForm({
    initialValues: {
      name: source?.name ?? "",
      description: source?.description ?? "",
      kind: source?.kind ?? "upload",
      acl_mode: source?.acl_mode ?? (admin ? "company" : "teams"),
      teams: source?.teams ?? [],
      owner: source?.owner ?? me.id,
      review_days: source?.review_days ?? 365,
      classification: source?.classification ?? "internal",
      config: { path: "", depth: 0, ...source?.config, urls: source?.config.urls?.join("\n") ?? "" },
    },
  });
  const { kind, acl_mode, config } = form.values;
  const body = {
    ...form.values,
    name: form.values.name.trim(),
    teams: acl_mode === "teams" ? form.values.teams : [],
    config: {
      folder: { path: config.path },
      web: { urls: config.urls.split(/\s+/).filter(Boolean), depth: config.depth },
    }[kind],
  };
  const header = source ? ifMatch(source.version) : { "If-None-Match": "*" };
  const save = useChange(() => must(api.PUT("/api/knowledge/sources", { params: { header }, body })), {
    form,
    done: (saved) => (source ? onClose() : navigate(sourcePath(saved.name))),
  });
  const remove = useChange(
    () => must(api.DELETE("/api/knowledge/sources/{name}", { params: { path: { name: body.name } } })),
    { done: () => navigate("/knowledge?tab=sources") },
  );
  const teams = everyTeam?.filter((team) => own.includes(team) || source?.teams.includes(team.id));
  const warning = t(
    "Its documents leave the knowledge base. Originals kept elsewhere stay.",
    "Os documentos saem da base de conhecimento. Os originais guardados em outro lugar ficam.",
  );
  return (
    <Dialog
      title={source?.name ?? t("Add a source", "Adicionar uma fonte")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
      beside={source && <Delete onConfirm={() => remove.mutate()} warning={warning} />}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput
          label={t("Name", "Nome")}
          required
          disabled={!!source}
          data-autofocus
          {...form.getInputProps("name")}
        />
        <Select
          label={t("Documents come from", "Os documentos vêm de")}
          data={kindName.options()}
          disabled={!!source || !admin}
          {...form.getInputProps("kind")}
        />
      </SimpleGrid>
      <TextInput label={t("Description", "Descrição")} {...form.getInputProps("description")} />
      {kind === "folder" && (
        <TextInput
          label={t("Folder", "Pasta")}
          description={t(
            "Its full path on the server, where a network share can be mounted. The folders in it are read too.",
            "O caminho completo no servidor, onde um compartilhamento de rede pode ser montado. As subpastas também são lidas.",
          )}
          placeholder="/mnt/policies"
          required
          disabled={!admin}
          {...form.getInputProps("config.path")}
        />
      )}
      {kind === "web" && (
        <>
          <Textarea
            label={t("Addresses", "Endereços")}
            description={t(
              "One on each line. Saving allows connections to their hosts.",
              "Um por linha. Salvar permite conexões com os servidores deles.",
            )}
            placeholder="https://intranet.example.com/policies/"
            autosize
            minRows={2}
            required
            disabled={!admin}
            {...form.getInputProps("config.urls")}
            error={Object.entries(form.errors).find(([field]) => field.startsWith("config.urls"))?.[1]}
          />
          <NumberInput
            label={t("Links to follow", "Links a seguir")}
            description={t(
              "How many clicks away from those pages, within their folder. 0 reads only the pages themselves.",
              "A quantos cliques dessas páginas, dentro da pasta delas. 0 lê só as próprias páginas.",
            )}
            min={0}
            max={5}
            allowDecimal={false}
            disabled={!admin}
            {...form.getInputProps("config.depth")}
          />
        </>
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <Select
          label={t("Who reads it", "Quem lê")}
          data={readersName.options().filter(({ value }) => value !== "inherited" || !["folder", "web"].includes(kind))}
          disabled={!admin}
          {...form.getInputProps("acl_mode")}
        />
        <Select
          label={t("Classification", "Classificação")}
          data={classificationName.options()}
          {...form.getInputProps("classification")}
        />
      </SimpleGrid>
      {acl_mode === "teams" && (
        <MultiSelect label={t("Teams", "Equipes")} data={choices(teams)} searchable {...form.getInputProps("teams")} />
      )}
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <Select
          label={t("Owner", "Responsável")}
          description={t("Keeps its documents up to date", "Mantém os documentos em dia")}
          data={members}
          searchable
          {...form.getInputProps("owner")}
        />
        <NumberInput
          label={t("Review period in days", "Prazo de revisão em dias")}
          description={t("0 if nothing goes out of date", "0 se nada fica desatualizado")}
          min={0}
          allowDecimal={false}
          {...form.getInputProps("review_days")}
        />
      </SimpleGrid>
    </Dialog>
  );
}
