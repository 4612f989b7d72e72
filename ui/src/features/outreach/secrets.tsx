import { PasswordInput } from "@mantine/core";
import type { ComponentProps } from "react";
import { api, must } from "../../api/client";
import { t } from "../../i18n";

/** A value that is typed here and kept in the vault. */
export const SecretField = ({ kept, ...props }: { kept?: string } & ComponentProps<typeof PasswordInput>) => (
  <PasswordInput
    autoComplete="new-password"
    description={
      kept
        ? t("Leave it empty to keep it", "Deixe vazio para manter")
        : t("Nobody can read it back", "Ninguém lê de volta")
    }
    {...props}
  />
);

/** Gathers the secrets of one form. The settings are saved first, so that a refused form leaves those in use as they are. */
export function typedSecrets(prefix: string) {
  const typed = new Map<string, string>();
  return {
    refer(field: string, value: string, kept = "") {
      if (!value) return kept;
      typed.set(`${prefix}_${field}`, value);
      return `secret://${prefix}_${field}`;
    },
    store: () =>
      Promise.all(
        [...typed].map(([name, value]) =>
          must(api.PUT("/api/secrets/{name}", { params: { path: { name } }, body: { value } })),
        ),
      ),
  };
}
