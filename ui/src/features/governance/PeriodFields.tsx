import { NumberInput, SimpleGrid } from "@mantine/core";
import { t } from "../../i18n";
import { classificationName } from "../../words";

export type Periods = Record<string, number>;

type Props = { value: Periods; onChange: (value: Periods) => void; most?: Periods; empty: string; disabled?: boolean };

/** Days for each classification. most is what the hub allows. */
export function PeriodFields({ value, onChange, most = {}, empty, disabled }: Props) {
  const set = (level: string, days: number) =>
    onChange(Object.fromEntries(Object.entries({ ...value, [level]: days }).filter(([, kept]) => kept > 0)));
  return (
    <SimpleGrid cols={{ base: 2, xs: 4 }} spacing="xs">
      {classificationName.codes.map((level) => (
        <NumberInput
          key={level}
          label={classificationName(level)}
          placeholder={empty}
          description={most[level] && t(`The hub allows ${most[level]}`, `O hub permite ${most[level]}`)}
          inputWrapperOrder={["label", "input", "description"]}
          rightSection={value[level] && t("days", "dias")}
          rightSectionWidth={48}
          allowDecimal={false}
          allowNegative={false}
          hideControls
          disabled={disabled}
          value={value[level] ?? ""}
          onChange={(days) => set(level, Number(days))}
        />
      ))}
    </SimpleGrid>
  );
}
