import { Button, CopyButton, Group, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { useFormats } from "../../api/session";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";

/** Browsers offer the clipboard only over HTTPS and on the machine itself. */
const Copy = ({ value }: { value: string }) =>
  isSecureContext && (
    <CopyButton value={value}>
      {({ copied, copy }) => (
        <Button variant="default" onClick={copy}>
          {copied ? t("Copied", "Copiado") : t("Copy", "Copiar")}
        </Button>
      )}
    </CopyButton>
  );

export const Copyable = ({ label, description, value }: { label: string; description?: string; value: string }) => (
  <Group align="flex-end" gap="xs" wrap="nowrap">
    <TextInput
      flex={1}
      readOnly
      label={label}
      description={description}
      value={value}
      onFocus={(event) => event.currentTarget.select()}
      styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)" } }}
    />
    <Copy value={value} />
  </Group>
);

type Shown = { title: string; onClose: () => void };

export const Notice = ({ title, onClose, children }: Shown & { children: ReactNode }) => (
  <Dialog title={title} onClose={onClose} onSubmit={onClose} busy={false} submit={t("Done", "Pronto")}>
    {children}
  </Dialog>
);

export function NewLink({ link, ...shown }: Shown & { link: Schemas["SigninLink"] }) {
  const expires = useFormats().time(link.expires);
  return (
    <Notice {...shown}>
      <Text>
        {t(
          `Give this link to ${link.email} and to nobody else. It works once, until ${expires}, and is not shown again.`,
          `Entregue este link a ${link.email} e a mais ninguém. Ele funciona uma vez, até ${expires}, e não será mostrado de novo.`,
        )}
      </Text>
      <Copyable label={t("Link", "Link")} value={location.origin + link.path} />
    </Notice>
  );
}

export const recoveryTitle = () => t("Your recovery codes", "Seus códigos de recuperação");

export function RecoveryCodes({ codes }: { codes: string[] }) {
  const text = codes.join("\n") + "\n";
  return (
    <Stack gap="sm">
      <Text>
        {t(
          "If you lose your device, each of these signs you in once. Keep them somewhere safe: they are not shown again.",
          "Se você perder o aparelho, cada um destes permite entrar uma vez. Guarde-os em lugar seguro: eles não serão mostrados de novo.",
        )}
      </Text>
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing={4} p="sm" bdrs="md" ff="monospace" className="quiet">
        {codes.map((code) => (
          <span key={code}>{code}</span>
        ))}
      </SimpleGrid>
      <Group gap="xs">
        <Button
          variant="default"
          component="a"
          download="deskhand-recovery-codes.txt"
          href={`data:text/plain,${encodeURIComponent(text)}`}
        >
          {t("Download", "Baixar")}
        </Button>
        <Copy value={text} />
      </Group>
    </Stack>
  );
}
