import { ActionIcon, Button, Tooltip } from "@mantine/core";
import { IconPlus, IconX } from "@tabler/icons-react";
import { useState } from "react";
import { t } from "../i18n";

export const Add = ({ onClick, children }: { onClick: () => void; children: string }) => (
  <Button variant="default" size="xs" w="fit-content" leftSection={<IconPlus size={14} />} onClick={onClick}>
    {children}
  </Button>
);

export const Remove = ({ onClick }: { onClick: () => void }) => (
  <ActionIcon variant="subtle" color="gray" size="input-sm" onClick={onClick} aria-label={t("Remove", "Remover")}>
    <IconX size={16} />
  </ActionIcon>
);

type DeleteProps = { onConfirm: () => void; warning?: string; verb?: [english: string, portuguese: string] };

/** Deletes on the second press. */
export function Delete({ onConfirm, warning, verb = ["Delete", "Excluir"] }: DeleteProps) {
  const [armed, setArmed] = useState(false);
  return (
    <Tooltip label={warning} opened={armed && !!warning} multiline maw={280}>
      <Button
        ml="auto"
        color="red"
        variant={armed ? "filled" : "subtle"}
        onBlur={() => setArmed(false)}
        onClick={armed ? onConfirm : () => setArmed(true)}
      >
        {armed ? t(`Really ${verb[0].toLowerCase()}`, `${verb[1]} mesmo`) : t(...verb)}
      </Button>
    </Tooltip>
  );
}
