import { Alert, Button, FileButton, Group, NumberInput, Text } from "@mantine/core";
import { useRef, useState } from "react";
import { api, must, useChange } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { base64, save } from "../files/bytes";
import { Entry } from "../signin/Entry";
import { Facts, Key } from "./Facts";
import type { Sync } from "./queries";

/** What fits in a request once it is in base64. */
const mostMegabytes = 140;

type Outcome = { file: string; entries?: number; problems: string[] };

/** A file that is refused does not keep the next from being taken. */
async function take(file: File): Promise<Outcome> {
  try {
    if (file.size > mostMegabytes * 2 ** 20) {
      throw new Error(
        t(
          `It is over ${mostMegabytes} MB. Put it in the drop folder, which has no limit.`,
          `Ele passa de ${mostMegabytes} MB. Coloque-o na pasta de troca, que não tem limite.`,
        ),
      );
    }
    const body = { content_base64: await base64(file, file.name) };
    return { file: file.name, ...(await must(api.POST("/api/sync/import", { body }))) };
  } catch (error) {
    return { file: file.name, problems: [(error as Error).message] };
  }
}

/** Carries bundles by hand, at a site and at a hub. name goes into the file's, so that those on one stick do not clash. */
export function Courier({ name, about }: { name: string; about: string }) {
  const { atHub } = useSession();
  const [since, setSince] = useState<string | number>("");
  const [outcomes, setOutcomes] = useState<Outcome[]>([]);
  const forget = useRef<() => void>(null);
  const send = useChange(async () => {
    const body = since === "" ? {} : { since: Number(since) };
    const bytes = await must(api.POST("/api/sync/export", { body, parseAs: "blob" }));
    save(`deskhand-${name}-${new Date().toISOString().slice(0, 19).replace(/[-:]/g, "")}Z.bundle`, bytes);
  });
  const receive = useChange(async (files: File[]) => {
    setOutcomes([]);
    for (const file of files) {
      const outcome = await take(file);
      setOutcomes((earlier) => [...earlier, outcome]);
    }
    forget.current?.(); // or the same file could not be chosen again
  });
  return (
    <Section title={t("By hand", "Em mãos")} about={about}>
      <Group gap="xs" align="flex-end">
        <FileButton multiple resetRef={forget} onChange={(files) => receive.mutate(files)}>
          {(props) => (
            <Button variant="default" loading={receive.isPending} {...props}>
              {t("Import bundles", "Importar pacotes")}
            </Button>
          )}
        </FileButton>
        <Button variant="default" loading={send.isPending} onClick={() => send.mutate()}>
          {t("Export a bundle", "Exportar um pacote")}
        </Button>
        {!atHub && (
          <NumberInput
            w={280}
            label={t("Export from position", "Exportar a partir da posição")}
            placeholder={t("The first that is not acknowledged", "A primeira não confirmada")}
            allowNegative={false}
            allowDecimal={false}
            hideControls
            value={since}
            onChange={setSince}
          />
        )}
      </Group>
      {outcomes.map((outcome, i) => (
        <Told key={i} {...outcome} />
      ))}
    </Section>
  );
}

function Told({ file, entries, problems }: Outcome) {
  const { atHub } = useSession();
  const { number } = useFormats();
  const verdict =
    entries === undefined
      ? t("Not taken.", "Não aceito.")
      : problems.length > 0
        ? t("Taken in part.", "Aceito em parte.")
        : t("Taken.", "Aceito.");
  const count = atHub && entries !== undefined && `${t("New entries:", "Entradas novas:")} ${number(entries)}.`;
  return (
    <Alert
      color={entries === undefined ? "red" : problems.length > 0 ? "yellow" : "green"}
      py="xs"
      title={file}
      className="verbatim"
    >
      {[verdict, count, ...problems].filter(Boolean).join(" ")}
    </Alert>
  );
}

export function DropFolder({ drop_folder, drop_problems }: Pick<Sync, "drop_folder" | "drop_problems">) {
  const title = t("Drop folder", "Pasta de troca");
  if (!drop_folder) {
    return (
      <Section title={title}>
        <Text c="dimmed">
          {t(
            "There is none. Start Deskhand with --drop FOLDER to have bundles read from a folder and written to it by themselves.",
            "Não há nenhuma. Inicie o Deskhand com --drop PASTA para que os pacotes sejam lidos e gravados sozinhos em uma pasta.",
          )}
        </Text>
      </Section>
    );
  }
  return (
    <Section
      title={title}
      about={t(
        "A file that was refused is read again when it changes.",
        "Um arquivo recusado é lido de novo quando muda.",
      )}
    >
      <Facts
        of={[
          [t("Read from", "Lê de"), <Key>{`${drop_folder}/in`}</Key>],
          [t("Written to", "Grava em"), <Key>{`${drop_folder}/out`}</Key>],
        ]}
      />
      <Rows empty={t("No file has been refused.", "Nenhum arquivo foi recusado.")}>
        {Object.entries(drop_problems)
          .sort()
          .map(([file, problem]) => (
            <Entry key={file} title={file} facts={[problem]} />
          ))}
      </Rows>
    </Section>
  );
}
