import { Button, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useChange } from "../../api/client";
import { Dialog, Section } from "../../components/Page";
import { t } from "../../i18n";

type Props = { title: string; about: string; verb: string; grave?: boolean; change: () => Promise<unknown> };

/** A section with one step, which is taken only once it is confirmed. */
export function Confirmed({ title, about, verb, grave, change }: Props) {
  const [asking, dialog] = useDisclosure();
  const step = useChange(change, { done: dialog.close, saved: true });
  const button = (
    <Button size="xs" variant={grave ? "light" : "default"} color={grave ? "red" : undefined} onClick={dialog.open}>
      {verb}
    </Button>
  );
  const cancel = (
    <Button variant="default" onClick={dialog.close}>
      {t("Cancel", "Cancelar")}
    </Button>
  );
  return (
    <Section title={title} about={about} actions={button}>
      {asking && (
        <Dialog
          title={`${verb}?`}
          onClose={dialog.close}
          onSubmit={() => step.mutate()}
          busy={step.isPending}
          submit={t("Confirm", "Confirmar")}
          beside={cancel}
        >
          <Text>{about}</Text>
        </Dialog>
      )}
    </Section>
  );
}
