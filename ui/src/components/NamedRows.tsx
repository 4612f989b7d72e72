import { Box, Button, Group, Text } from "@mantine/core";
import { t } from "../i18n";
import { Remove } from "./Buttons";
import { Rows } from "./Loaded";

type Props<Item> = {
  value: Record<string, Item>;
  onChange: (value: Record<string, Item>) => void;
  onEdit: (name: string) => void;
  describe: (name: string, item: Item) => [title: string, about?: string];
  empty: string;
};

/** Things by name in a form, each of which can be edited or taken out. */
export function NamedRows<Item>({ value, onChange, onEdit, describe, empty }: Props<Item>) {
  const all = Object.entries(value);
  return (
    <Rows empty={empty}>
      {all.map(([name, item]) => {
        const [title, about] = describe(name, item);
        return (
          <div key={name} className="row">
            <Group gap="xs">
              <Box flex="1 1 240px" miw={0}>
                <Text fw={600} className="verbatim">
                  {title}
                </Text>
                <Text c="dimmed" size="xs" truncate>
                  {about}
                </Text>
              </Box>
              <Button size="xs" variant="default" onClick={() => onEdit(name)}>
                {t("Edit", "Editar")}
              </Button>
              <Remove onClick={() => onChange(Object.fromEntries(all.filter(([other]) => other !== name)))} />
            </Group>
          </div>
        );
      })}
    </Rows>
  );
}
