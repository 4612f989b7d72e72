import { Box, Button, Group, Modal, Stack, Tabs, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import type { ComponentProps, ReactNode } from "react";
import { useSearchParams } from "react-router";
import { t } from "../i18n";

type Heading = { title: string; about?: ReactNode; actions?: ReactNode; children: ReactNode };

function Headed({ order, title, about, actions, children }: Heading & { order: 1 | 2 }) {
  return (
    <Stack gap={order === 1 ? "lg" : "xs"}>
      <Group justify="space-between" align="flex-start">
        <Box flex="1 1 260px" miw={0}>
          <Title order={order} className="verbatim">
            {title}
          </Title>
          {about && (
            <Text c="dimmed" component="div" mt={2}>
              {about}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

export function Page(heading: Heading) {
  useDocumentTitle(`${heading.title} · Deskhand`);
  return <Headed order={1} {...heading} />;
}

export const Section = (heading: Heading) => <Headed order={2} {...heading} />;

/** Tabs that the address remembers. One whose label is false is left out. */
export function PageTabs({ tabs, children }: { tabs: Record<string, string | false>; children: ReactNode }) {
  const [query, setQuery] = useSearchParams();
  const names = Object.keys(tabs).filter((name) => tabs[name]);
  return (
    <Tabs
      value={names.find((name) => name === query.get("tab")) ?? names[0]}
      onChange={(tab) => setQuery({ tab: tab ?? "" }, { replace: true })}
      keepMounted={false}
    >
      <Tabs.List mb="md">
        {names.map((name) => (
          <Tabs.Tab key={name} value={name}>
            {tabs[name]}
          </Tabs.Tab>
        ))}
      </Tabs.List>
      {children}
    </Tabs>
  );
}

type FormProps = {
  onSubmit: ComponentProps<"form">["onSubmit"];
  busy: boolean;
  submit?: string;
  beside?: ReactNode;
  children?: ReactNode;
};

export function Form({ onSubmit, busy, submit, beside, children }: FormProps) {
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit?.(event);
      }}
    >
      <Stack gap="sm">
        {children}
        <Group mt={4} gap="xs">
          <Button type="submit" loading={busy}>
            {submit ?? t("Save", "Salvar")}
          </Button>
          {beside}
        </Group>
      </Stack>
    </form>
  );
}

/** A form in a dialog. */
export function Dialog({ title, onClose, ...form }: FormProps & { title: string; onClose: () => void }) {
  return (
    <Modal
      opened
      onClose={onClose}
      title={title}
      size="lg"
      closeOnClickOutside={false}
      closeButtonProps={{ "aria-label": t("Close", "Fechar") }}
    >
      <Form {...form} />
    </Modal>
  );
}
