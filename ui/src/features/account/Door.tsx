import { Center, Paper, PasswordInput, type PasswordInputProps } from "@mantine/core";
import type { ReactNode } from "react";
import { Page } from "../../components/Page";
import { t } from "../../i18n";

/** The frame of the pages that come before signing in. */
export const Door = ({ title, about, children }: { title: string; about?: string; children: ReactNode }) => (
  <Center component="main" mih="100dvh" p="md" className="quiet">
    <Paper p="xl" w={480} maw="100%">
      <img src="/icon.svg" alt="Deskhand" width={32} style={{ marginBottom: 12 }} />
      <Page title={title} about={about}>
        {children}
      </Page>
    </Paper>
  </Center>
);

export const NewPassword = (props: PasswordInputProps) => (
  <PasswordInput
    label={t("Password", "Senha")}
    description={t("At least 8 characters", "No mínimo 8 caracteres")}
    required
    autoComplete="new-password"
    {...props}
  />
);
