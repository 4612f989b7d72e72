import { Checkbox, MultiSelect, TagsInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, must, useChange } from "../../api/client";
import { choices, useMembers, useTeams } from "../../api/session";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import type { Document } from "./queries";

export function ReadersForm({ document: { id, readers }, onClose }: { document: Document; onClose: () => void }) {
  const [members, teams] = [choices(useMembers().data), choices(useTeams().data)];
  const form = useForm({ initialValues: { everyone: false, members: [], teams: [], groups: [], ...readers } });
  const save = useChange(
    () => must(api.PUT("/api/knowledge/documents/{id}/readers", { params: { path: { id } }, body: form.values })),
    { form, done: onClose },
  );
  return (
    <Dialog
      title={t("Who reads this document", "Quem lê este documento")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
    >
      <Checkbox
        label={t("The whole company", "Toda a empresa")}
        {...form.getInputProps("everyone", { type: "checkbox" })}
      />
      <MultiSelect label={t("People", "Pessoas")} data={members} searchable {...form.getInputProps("members")} />
      <MultiSelect label={t("Teams", "Equipes")} data={teams} searchable {...form.getInputProps("teams")} />
      <TagsInput
        label={t("Groups of the company's directory", "Grupos do diretório da empresa")}
        description={t(
          "A SCIM group's name, or an LDAP group's distinguished name. Press Enter after each.",
          "O nome de um grupo SCIM, ou o nome distinto de um grupo LDAP. Tecle Enter após cada um.",
        )}
        splitChars={[]}
        {...form.getInputProps("groups")}
      />
    </Dialog>
  );
}
