import { useForm } from "@mantine/form";
import { useState } from "react";
import { Add } from "../../components/Buttons";
import { NamedRows } from "../../components/NamedRows";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";
import { KeyField } from "../calculators/fields";
import { TemplateFields, wordingOf, type Named, type Wording } from "./TemplateFields";

export type Wordings = Record<string, Wording>;

type Props = { value: Wordings; onChange: (value: Wordings) => void };

/** The message templates of a hub's policy. */
export function PolicyTemplates({ value, onChange }: Props) {
  const [editing, setEditing] = useState<string>();
  return (
    <>
      <NamedRows
        {...{ value, onChange }}
        onEdit={setEditing}
        describe={(name, { description, subject }) => [name, description || subject]}
        empty={t("None. Sites keep their own.", "Nenhum. As instalações mantêm os próprios.")}
      />
      <Add onClick={() => setEditing("")}>{t("Add a template", "Adicionar um modelo")}</Add>
      {editing !== undefined && (
        <Opened {...{ value, onChange }} known={editing} onClose={() => setEditing(undefined)} />
      )}
    </>
  );
}

function Opened({ value, onChange, known, onClose }: Props & { known: string; onClose: () => void }) {
  const form = useForm<Named>({
    initialValues: { ...wordingOf(value[known]), name: known, team: "" },
    validate: {
      name: (name) =>
        name !== known && Object.hasOwn(value, name) ? t("Another template has it", "Outro modelo já a usa") : null,
    },
  });
  return (
    <Dialog
      title={known || t("Add a template", "Adicionar um modelo")}
      submit={t("Put in the policy", "Incluir na política")}
      busy={false}
      onClose={onClose}
      onSubmit={(event) => {
        event.stopPropagation(); // or it would publish the policy around it
        if (form.validate().hasErrors) return;
        onChange({ ...value, [form.values.name]: wordingOf(form.values) });
        onClose();
      }}
    >
      <KeyField flex="none" disabled={!!known} {...form.getInputProps("name")} />
      <TemplateFields form={form} />
    </Dialog>
  );
}
