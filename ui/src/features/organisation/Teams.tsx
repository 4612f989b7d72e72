import { Button, Group, MultiSelect, SimpleGrid, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useMembers, useSession, useTeams } from "../../api/session";
import { Add, Delete } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Dialog, Section } from "../../components/Page";
import { t, words } from "../../i18n";

const placeName = words({
  maintainer: ["Maintainers", "Mantenedores"],
  developer: ["Developers", "Desenvolvedores"],
  member: ["Members", "Membros"],
});

export function Teams() {
  const teams = useTeams();
  const { me, can } = useSession();
  const [adding, dialog] = useDisclosure();
  const title = t("Add a team", "Adicionar uma equipe");
  return (
    <Section
      title={t("Teams", "Equipes")}
      about={t(
        "A team shares its employees and sees their tasks. Its maintainers hire and manage them.",
        "Uma equipe compartilha seus funcionários e vê as tarefas deles. Os mantenedores contratam e gerenciam.",
      )}
      actions={can("manage_people") && <Add onClick={dialog.open}>{title}</Add>}
    >
      <Loaded query={teams}>
        {(list) => (
          <Rows
            empty={t(
              "No teams. Add one to share an employee among colleagues.",
              "Nenhuma equipe. Adicione uma para compartilhar um funcionário entre colegas.",
            )}
          >
            {list
              .filter((team) => can("manage_people") || team.maintainers.includes(me.id))
              .map((team) => (
                <Team key={team.id} team={team} />
              ))}
          </Rows>
        )}
      </Loaded>
      {adding && <TeamForm title={title} onClose={dialog.close} />}
    </Section>
  );
}

function Team({ team }: { team: Schemas["PeopleTeam"] }) {
  const { me, can } = useSession();
  const namesMaintainers = team.maintainers.includes(me.id) || (["see", "use", "change", "delete"] as const).every(can);
  const [editing, dialog] = useDisclosure();
  const everyone = useMembers().data?.map(({ id, name }) => ({ value: id, label: name }));
  const place = useChange(({ id, role }: { id: string; role?: (typeof placeName.codes)[number] }) => {
    const params = { path: { slug: team.slug, id } };
    return must(
      role
        ? api.PUT("/api/teams/{slug}/members/{id}", { params, body: { role } })
        : api.DELETE("/api/teams/{slug}/members/{id}", { params }),
    );
  });
  return (
    <div className="row">
      <Group justify="space-between">
        <Text fw={600}>{team.name}</Text>
        {can("manage_people") && (
          <Button
            size="compact-xs"
            variant="subtle"
            onClick={dialog.open}
            aria-label={t(`Edit ${team.name}`, `Editar ${team.name}`)}
          >
            {t("Edit", "Editar")}
          </Button>
        )}
      </Group>
      {editing && <TeamForm team={team} title={team.name} onClose={dialog.close} />}
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
        {placeName.codes.map((role) => (
          <MultiSelect
            key={role}
            size="xs"
            label={placeName(role)}
            readOnly={role === "maintainer" && !namesMaintainers}
            searchable
            hidePickedOptions
            data={everyone}
            value={team[`${role}s`]}
            onOptionSubmit={(id) => place.mutate({ id, role })}
            onRemove={(id) => place.mutate({ id })}
          />
        ))}
      </SimpleGrid>
    </div>
  );
}

function TeamForm({ team, title, onClose }: { team?: Schemas["PeopleTeam"]; title: string; onClose: () => void }) {
  const form = useForm({ initialValues: { name: team?.name ?? "" } });
  const [params, body] = [{ path: { slug: team?.slug ?? "" } }, form.values];
  const save = useChange(
    () => must(team ? api.PATCH("/api/teams/{slug}", { params, body }) : api.POST("/api/teams", { body })),
    { form, done: onClose },
  );
  const remove = useChange(() => must(api.DELETE("/api/teams/{slug}", { params })), { done: onClose });
  return (
    <Dialog
      title={title}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      busy={save.isPending}
      beside={team && <Delete onConfirm={() => remove.mutate()} />}
    >
      <TextInput label={t("Name", "Nome")} required data-autofocus {...form.getInputProps("name")} />
    </Dialog>
  );
}
