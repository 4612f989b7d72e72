import { MultiSelect, SimpleGrid, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useMembers, useTeams } from "../../api/session";
import { Add } from "../../components/Buttons";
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
  const [adding, dialog] = useDisclosure();
  const title = t("Add a team", "Adicionar uma equipe");
  return (
    <Section
      title={t("Teams", "Equipes")}
      about={t(
        "A team shares its employees and sees their tasks. Its maintainers hire and manage them.",
        "Uma equipe compartilha seus funcionários e vê as tarefas deles. Os mantenedores contratam e gerenciam.",
      )}
      actions={<Add onClick={dialog.open}>{title}</Add>}
    >
      <Loaded query={teams}>
        {(list) => (
          <Rows
            empty={t(
              "No teams. Add one to share an employee among colleagues.",
              "Nenhuma equipe. Adicione uma para compartilhar um funcionário entre colegas.",
            )}
          >
            {list.map((team) => (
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
      <Text fw={600}>{team.name}</Text>
      <SimpleGrid cols={{ base: 1, xs: 3 }} spacing="sm">
        {placeName.codes.map((role) => (
          <MultiSelect
            key={role}
            size="xs"
            label={placeName(role)}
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

function TeamForm({ title, onClose }: { title: string; onClose: () => void }) {
  const form = useForm({ initialValues: { name: "" } });
  const add = useChange(() => must(api.POST("/api/teams", { body: form.values })), { form, done: onClose });
  return (
    <Dialog title={title} onClose={onClose} onSubmit={form.onSubmit(() => add.mutate())} busy={add.isPending}>
      <TextInput label={t("Name", "Nome")} required data-autofocus {...form.getInputProps("name")} />
    </Dialog>
  );
}
