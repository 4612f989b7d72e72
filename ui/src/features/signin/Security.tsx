import { Badge, Paper } from "@mantine/core";
import { api, must, useChange, type Schemas } from "../../api/client";
import { useFormats, useNames, useSession } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Loaded } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t, words } from "../../i18n";
import { Entry } from "./Entry";
import { Keys } from "./Keys";
import { of, useSecurity } from "./queries";
import { SecondFactor } from "./SecondFactor";

/** The profile's sections on how the member signs in. */
export function Security() {
  const security = useSecurity(useSession().me.id);
  return (
    <>
      <Loaded query={security}>
        {(loaded) => (
          <>
            {loaded.resets.length > 0 && <Resets links={loaded.resets} />}
            <SecondFactor security={loaded} />
          </>
        )}
      </Loaded>
      <Keys />
    </>
  );
}

const stateName = words({
  open: ["Not used yet", "Ainda não usado"],
  used: ["Used", "Usado"],
  expired: ["Expired", "Expirado"],
  revoked: ["Revoked", "Revogado"],
});

function Resets({ links }: { links: Schemas["SigninIssued"][] }) {
  const { me } = useSession();
  const { time } = useFormats();
  const name = useNames();
  const revoke = useChange(() => must(api.DELETE("/api/members/{id}/reset", of(me.id))));
  return (
    <Section
      title={t("Password resets", "Redefinições de senha")}
      about={t(
        "Whoever holds such a link can set your password. Tell an owner if you did not ask for one.",
        "Quem tem um link destes pode definir sua senha. Avise um proprietário se você não pediu.",
      )}
    >
      <Paper>
        {links.map(({ id, maker, made, state }) => (
          <Entry
            key={id}
            title={
              maker
                ? t(`Link made by ${name(maker)}`, `Link criado por ${name(maker)}`)
                : t("Link made on the server's command line", "Link criado na linha de comando do servidor")
            }
            facts={[time(made)]}
          >
            <Badge color={state === "open" ? "orange" : "gray"}>{stateName(state)}</Badge>
            {state === "open" && maker && <Delete verb={["Revoke", "Revogar"]} onConfirm={() => revoke.mutate()} />}
          </Entry>
        ))}
      </Paper>
    </Section>
  );
}
