import { Select, TextInput } from "@mantine/core";
import type { ComponentProps } from "react";
import { choices, useSession, useTeams } from "../../api/session";
import { t } from "../../i18n";
import { plain } from "../../words";

/** The key that a title suggests. */
export const keyOf = (title: string) =>
  plain(title)
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 60)
    .replace(/^-|-$/g, "");

export const KeyField = (props: ComponentProps<typeof TextInput>) => (
  <TextInput
    flex="1 1 160px"
    label={t("Key", "Chave")}
    title={t("Small letters, digits and hyphens", "Letras minúsculas, dígitos e hifens")}
    pattern="[a-z0-9][a-z0-9_\-]{0,63}"
    required
    {...props}
  />
);

/** The teams that the member can write calculators for. Only an admin can leave one with no team. */
export function useOwnTeams() {
  const { me, can } = useSession();
  const teams = useTeams().data?.filter(
    ({ maintainers, developers }) => can("configure") || [...maintainers, ...developers].includes(me.id),
  );
  return [...(can("configure") ? [{ value: "", label: t("The admins", "Os admins") }] : []), ...choices(teams)];
}

export const TeamField = (props: ComponentProps<typeof Select<string>>) => (
  <Select flex="1 1 160px" label={t("Looked after by", "Mantida por")} {...props} />
);
