import { Group, Modal, Text } from "@mantine/core";
import { useState } from "react";
import { Add } from "../../components/Buttons";
import { NamedRows } from "../../components/NamedRows";
import { Form } from "../../components/Page";
import { t } from "../../i18n";
import { Download, Load } from "./Carry";
import { Editor } from "./Editor";
import { KeyField, keyOf } from "./fields";
import { usePreview } from "./preview";
import { blankSheet, definitionOf, sheetOf, type Definition } from "./sheet";

export type Published = Record<string, Definition>;

type Props = { value: Published; onChange: (value: Published) => void };

/** The calculators of a hub's policy. */
export function PolicyCalculators({ value, onChange }: Props) {
  const [editing, setEditing] = useState<string>();
  return (
    <>
      <NamedRows
        {...{ value, onChange }}
        onEdit={setEditing}
        describe={(name, { title, description }) => [title || name, [name, description].filter(Boolean).join(" · ")]}
        empty={t("None. Sites keep their own.", "Nenhuma. As instalações mantêm as próprias.")}
      />
      <Add onClick={() => setEditing("")}>{t("Add a calculator", "Adicionar uma calculadora")}</Add>
      {editing !== undefined && (
        <Opened {...{ value, onChange }} known={editing} onClose={() => setEditing(undefined)} />
      )}
    </>
  );
}

function Opened({ value, onChange, known, onClose }: Props & { known: string; onClose: () => void }) {
  const [sheet, setSheet] = useState(() => (value[known] ? sheetOf(value[known]) : blankSheet()));
  const [typed, setTyped] = useState(known || undefined);
  const name = typed ?? keyOf(sheet.title);
  const taken = name !== known && Object.hasOwn(value, name);
  const outcome = usePreview(sheet).data;
  const ready = outcome?.passed && outcome.problems.every(({ field }) => field.startsWith("inputs."));
  const put = () => {
    onChange({ ...value, [name]: definitionOf(sheet) });
    onClose();
  };
  return (
    <Modal
      opened
      onClose={onClose}
      title={known || t("Add a calculator", "Adicionar uma calculadora")}
      size={1040}
      closeOnClickOutside={false}
      closeOnEscape={false}
      closeButtonProps={{ "aria-label": t("Close", "Fechar") }}
    >
      <Group gap="xs" justify="flex-end">
        <Load onLoad={setSheet} />
        {known && <Download name={name} sheet={sheet} />}
      </Group>
      <Form
        onSubmit={(event) => {
          event.stopPropagation(); // or it would publish the policy around it
          if (ready && !taken) put();
        }}
        busy={false}
        submit={t("Put in the policy", "Incluir na política")}
        beside={
          !ready && (
            <Text c="dimmed">
              {t("It needs a test case, and all must pass.", "É preciso um caso de teste, e todos devem passar.")}
            </Text>
          )
        }
      >
        <Editor sheet={sheet} change={(part) => setSheet({ ...sheet, ...part })}>
          <KeyField
            value={name}
            disabled={!!known}
            error={taken && t("Another calculator has it", "Outra calculadora já a usa")}
            onChange={(event) => setTyped(event.currentTarget.value)}
          />
        </Editor>
      </Form>
    </Modal>
  );
}
