import { Badge, Text } from "@mantine/core";
import { useFormats } from "../../api/session";
import { t, words } from "../../i18n";
import type { Site } from "./queries";

/** What most needs a person comes first. */
export const healthName = words<Site["health"]>({
  diverged: ["Diverged", "Divergente"],
  locked_out: ["Locked out", "Sem acesso"],
  silent: ["Silent", "Em silêncio"],
  behind: ["Behind", "Atrasada"],
  waiting: ["Not heard from", "Sem contato"],
  ok: ["Up to date", "Em dia"],
  left: ["Left", "Saiu"],
  revoked: ["Revoked", "Revogada"],
});

export const healthMeaning = words<Site["health"]>({
  diverged: [
    "Its log does not continue what the hub holds, so nothing new is taken. If it was restored from a backup, its admin declares a new epoch.",
    "O registro dela não continua o que o hub tem, então nada novo é aceito. Se foi restaurada de um backup, o admin dela declara uma nova época.",
  ],
  locked_out: [
    "The hub refuses the key that it signs with. It needs a new token.",
    "O hub recusa a chave com que ela assina. Ela precisa de um novo token.",
  ],
  silent: ["Nothing new has come for longer than expected.", "Nada novo chega há mais tempo que o esperado."],
  behind: ["It has entries that have not arrived yet.", "Ela tem entradas que ainda não chegaram."],
  waiting: [
    "Nothing has come from it yet. Its admin enrols it with its token, under Admin, Hub.",
    "Ainda não chegou nada dela. O admin dela faz a inscrição com o token, em Administração, Hub.",
  ],
  ok: [
    "The hub has checked and holds all that it last reported.",
    "O hub verificou e tem tudo o que ela informou por último.",
  ],
  left: [
    "One of its owners took it out of the hub. Its history stays, and a new token brings it back.",
    "Um proprietário a tirou do hub. O histórico fica, e um novo token a traz de volta.",
  ],
  revoked: [
    "Nothing more is taken from it. Its history stays, and a new token brings it back.",
    "Nada mais é aceito dela. O histórico fica, e um novo token a traz de volta.",
  ],
});

const colours = {
  diverged: "red",
  locked_out: "red",
  silent: "yellow",
  behind: "yellow",
  waiting: "gray",
  ok: "green",
  left: "gray",
  revoked: "gray",
};

export const Health = ({ of }: { of: Site["health"] }) => (
  <Badge color={colours[of]} miw="max-content">
    {healthName(of)}
  </Badge>
);

export function LastSeen({ site }: { site: Site }) {
  const { time } = useFormats();
  if (!site.last_seen) return t("Never", "Nunca");
  return (
    <>
      {time(site.last_seen)}{" "}
      {site.by_file && (
        <Text span c="dimmed" size="xs">
          {t("by file", "por arquivo")}
        </Text>
      )}
    </>
  );
}
