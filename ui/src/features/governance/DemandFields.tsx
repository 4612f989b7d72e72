import { Checkbox, SimpleGrid, Text } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { t } from "../../i18n";
import { noDemand } from "../policy/words";
import { kindName } from "./dataKinds";
import { PeriodFields } from "./PeriodFields";

export type DataDemands = Schemas["GovernanceDemands"];

export const demandsOfData = ({ dlp, retention_days = {} }: DataDemands) =>
  !!dlp?.mask?.length || !!dlp?.block_outbound || Object.keys(retention_days).length > 0;

/** What a hub's policy demands of its sites' data. */
export function DemandFields({ value, onChange }: { value: DataDemands; onChange: (value: DataDemands) => void }) {
  const { dlp = {}, retention_days = {} } = value;
  return (
    <>
      <Checkbox.Group
        label={t("Mask for every model", "Mascarar para todos os modelos")}
        value={dlp.mask ?? []}
        onChange={(ticked) =>
          onChange({
            ...value,
            dlp: { ...dlp, mask: kindName.codes.filter((kind) => ticked.some((one) => one === kind)) },
          })
        }
      >
        <SimpleGrid cols={{ base: 2, xs: 3 }} spacing="xs" mt={6} maw={560}>
          {kindName.options().map((option) => (
            <Checkbox key={option.value} {...option} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      <Checkbox
        label={t("Block these data in anything that leaves", "Bloquear estes dados em tudo o que sai")}
        checked={!!dlp.block_outbound}
        onChange={({ currentTarget }) => onChange({ ...value, dlp: { ...dlp, block_outbound: currentTarget.checked } })}
      />
      <Text c="dimmed">
        {t(
          "The longest that a site keeps a task's content. An admin of each site must confirm a new or shorter period.",
          "O máximo que uma instalação guarda o conteúdo de uma tarefa. Um admin de cada uma precisa confirmar um prazo novo ou menor.",
        )}
      </Text>
      <PeriodFields
        value={retention_days}
        onChange={(periods) => onChange({ ...value, retention_days: periods })}
        empty={noDemand()}
      />
    </>
  );
}
