import { Badge, Box, Button, Group, MultiSelect, Select, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, everything, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { choices, useTeams } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Dialog, Section } from "../../components/Page";
import { t, words } from "../../i18n";

type Folder = Schemas["StandingFolder"];

const purpose = words({
  watch: ["Standing tasks watch it", "Tarefas permanentes a observam"],
  write: ["Employees save files in it", "Funcionários salvam arquivos nela"],
});

export function Folders() {
  const folders = useQuery({
    queryKey: ["folder"],
    queryFn: () => everything((after) => must(api.GET("/api/folders", { params: { query: { after } } }))),
  });
  const [editing, setEditing] = useState<Folder | "new">();
  return (
    <Section
      title={t("Folders", "Pastas")}
      actions={
        <Button size="xs" variant="default" onClick={() => setEditing("new")}>
          {t("Add a folder", "Adicionar uma pasta")}
        </Button>
      }
    >
      <Loaded query={folders}>
        {(list) => (
          <Rows
            empty={t(
              "None yet. Add a folder of the server that another system exports to, or imports from.",
              "Nenhuma ainda. Adicione uma pasta do servidor para a qual outro sistema exporta, ou da qual importa.",
            )}
          >
            {list.map((folder) => (
              <div key={folder.id} className="row">
                <Group gap="xs">
                  <Box flex="1 1 240px" miw={0}>
                    <Text fw={600}>{folder.name}</Text>
                    <Text c="dimmed" size="xs" truncate>
                      {folder.path}
                    </Text>
                  </Box>
                  <Badge color="gray">{purpose(folder.use)}</Badge>
                  <Button size="xs" variant="default" onClick={() => setEditing(folder)}>
                    {t("Edit", "Editar")}
                  </Button>
                </Group>
              </div>
            ))}
          </Rows>
        )}
      </Loaded>
      {editing && <FolderForm folder={editing === "new" ? undefined : editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}

function FolderForm({ folder, onClose }: { folder?: Folder; onClose: () => void }) {
  const { name = "", path = "", use = "watch", description = "", teams = [] } = folder ?? {};
  const form = useForm({ initialValues: { name, path, use, description, teams } });
  const params = {
    path: { name: form.values.name },
    header: folder ? ifMatch(folder.version) : { "If-None-Match": "*" },
  };
  const save = useChange(() => must(api.PUT("/api/folders/{name}", { params, body: form.values })), {
    form,
    saved: true,
    done: onClose,
  });
  const remove = useChange(() => must(api.DELETE("/api/folders/{name}", { params: { path: { name } } })), {
    done: onClose,
  });
  return (
    <Dialog
      title={folder?.name ?? t("Add a folder", "Adicionar uma pasta")}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      busy={save.isPending}
      beside={folder && <Delete verb={["Remove", "Remover"]} onConfirm={() => remove.mutate()} />}
    >
      {!folder && (
        <TextInput label={t("Name", "Nome")} placeholder="invoices" required {...form.getInputProps("name")} />
      )}
      <TextInput
        label={t("Path on the server", "Caminho no servidor")}
        placeholder="/mnt/invoices"
        required
        {...form.getInputProps("path")}
      />
      <Select
        label={t("Use", "Uso")}
        allowDeselect={false}
        data={["watch", "write"].map((value) => ({ value, label: purpose(value) }))}
        {...form.getInputProps("use")}
      />
      {form.values.use === "write" && (
        <TextInput label={t("What belongs in it", "O que vai nela")} {...form.getInputProps("description")} />
      )}
      <MultiSelect
        label={t("Only for the teams", "Só para as equipes")}
        description={t("Empty means every employee.", "Em branco, vale para todos os funcionários.")}
        data={choices(useTeams().data)}
        {...form.getInputProps("teams")}
      />
    </Dialog>
  );
}
