import { Button, FileButton } from "@mantine/core";
import { api, must, useChange } from "../../api/client";
import { t } from "../../i18n";
import { save } from "../files/bytes";
import { definitionOf, sheetOf, type Definition, type Sheet } from "./sheet";

/** Saves a calculator as a file, which another site or a hub can load. */
export const Download = ({ name, sheet }: { name: string; sheet: Sheet }) => (
  <Button
    size="xs"
    variant="default"
    onClick={() => save(`${name}.json`, new Blob([JSON.stringify(definitionOf(sheet), null, 2)]))}
  >
    {t("Download", "Baixar")}
  </Button>
);

const digits = (_: string, value: unknown, token?: { source?: string }) =>
  typeof value === "number" ? token?.source : value;

export function Load({ onLoad }: { onLoad: (sheet: Sheet) => void }) {
  const load = useChange(async (file: File) => {
    try {
      const calculator = JSON.parse(await file.text(), digits) as Definition;
      await must(api.POST("/api/calculator-preview", { body: { calculator } })); // which checks its shape
      onLoad(sheetOf(calculator));
    } catch (cause) {
      const what = t(`${file.name} cannot be loaded.`, `Não foi possível carregar ${file.name}.`);
      throw new Error(`${what} ${(cause as Error).message}`, { cause });
    }
  });
  return (
    <FileButton accept=".json" onChange={(file) => file && load.mutate(file)}>
      {(props) => (
        <Button {...props} size="xs" variant="default">
          {t("Load from a file", "Carregar de um arquivo")}
        </Button>
      )}
    </FileButton>
  );
}
