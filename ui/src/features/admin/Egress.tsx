import { Checkbox, Group, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange } from "../../api/client";
import { useSession } from "../../api/session";
import { Add } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";

export function Egress() {
  const traffic = useQuery({ queryKey: ["egress"], staleTime: 0, queryFn: () => must(api.GET("/api/egress")) });
  const { atHub } = useSession();
  const form = useForm({ initialValues: { host: "" } });
  const set = useChange(
    ({ list, host, on }: { list: "allow" | "own"; host: string; on: boolean }) => {
      const others = traffic.data![list].filter((other) => other !== host);
      return must(
        api.PUT("/api/egress", {
          params: { header: ifMatch(traffic.data!.version) },
          body: { [list]: on ? [...others, host] : others },
        }),
      );
    },
    { done: form.reset },
  );
  return (
    <Section
      title={t("Allowed hosts", "Endereços permitidos")}
      about={
        atHub
          ? t(
              "The hub connects to nothing else. Sites call it, and need no entry.",
              "O hub não se conecta a mais nada. As instalações o chamam e não precisam constar aqui.",
            )
          : t(
              "Deskhand connects to nothing else. Saving a model or a tool allows its host.",
              "O Deskhand não se conecta a mais nada. Salvar um modelo ou uma ferramenta permite o endereço dele.",
            )
      }
    >
      <Loaded query={traffic}>
        {({ allow, own, hosts }) => (
          <>
            <Rows empty={t("Nothing can be connected to.", "Nenhuma conexão é permitida.")}>
              {[...new Set([...allow, ...hosts.map(({ host }) => host)])].sort().map((host) => {
                const { made = 0, refused = 0 } = hosts.find((count) => count.host === host) ?? {};
                return (
                  <div key={host} className="row">
                    <Group>
                      <Text ff="monospace" flex="1 1 160px">
                        {host}
                      </Text>
                      <Text c="dimmed" size="xs">
                        {t(`${made} made, ${refused} refused`, `${made} feitas, ${refused} recusadas`)}
                      </Text>
                      <Checkbox
                        label={t("Allowed", "Permitido")}
                        checked={allow.includes(host)}
                        onChange={(event) => set.mutate({ list: "allow", host, on: event.currentTarget.checked })}
                      />
                      {!atHub && (
                        <Checkbox
                          label={t("The company's own", "Da própria empresa")}
                          checked={own.includes(host)}
                          onChange={(event) => set.mutate({ list: "own", host, on: event.currentTarget.checked })}
                        />
                      )}
                    </Group>
                  </div>
                );
              })}
            </Rows>
            <Group gap="xs">
              <TextInput
                size="xs"
                aria-label={t("Host and port", "Endereço e porta")}
                placeholder="erp.example.com:443"
                {...form.getInputProps("host")}
              />
              <Add onClick={() => set.mutate({ list: "allow", host: form.values.host, on: true })}>
                {t("Allow", "Permitir")}
              </Add>
            </Group>
          </>
        )}
      </Loaded>
    </Section>
  );
}
