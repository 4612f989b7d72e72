import { Badge, Box, Button, Group, Text } from "@mantine/core";
import { api, must, useChange, usePages } from "../../api/client";
import { useMembers, useSession } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t, words } from "../../i18n";

const kindName = words({
  email_taken: ["Kept out, for having the address of", "Ficou de fora por ter o endereço de"],
  owners_email: ["Kept out, for having the address of the owner", "Ficou de fora por ter o endereço do proprietário"],
  email_kept: ["Keeps their old address, since the new one is that of", "Mantém o endereço antigo, pois o novo é de"],
});

export function Conflicts() {
  const conflicts = usePages(["directory", "conflicts"], (after) =>
    must(api.GET("/api/directory/conflicts", { params: { query: { after } } })),
  );
  const owner = useSession().me.role === "owner";
  const members = useMembers().data;
  const link = useChange((id: string) =>
    must(api.POST("/api/directory/conflicts/{id}/link", { params: { path: { id } } })),
  );
  const dismiss = useChange((id: string) =>
    must(api.DELETE("/api/directory/conflicts/{id}", { params: { path: { id } } })),
  );
  const member = (id: string) => {
    const found = members?.find((each) => each.id === id);
    return found && `${found.name} (${found.email})`;
  };
  return (
    <Section
      title={t("Addresses in conflict", "Endereços em conflito")}
      about={t(
        "An address alone never opens someone's account. An owner can link two who are the same person, which hands the account and its private work to the directory's person.",
        "Um endereço sozinho nunca abre a conta de alguém. Um proprietário pode vincular dois que são a mesma pessoa, o que entrega a conta e seu trabalho privado à pessoa do diretório.",
      )}
    >
      <Loaded query={conflicts}>
        {({ pages }) => (
          <Rows empty={t("No conflicts.", "Nenhum conflito.")}>
            {pages
              .flatMap((page) => page.items)
              .map((conflict) => (
                <div key={conflict.id} className="row">
                  <Group gap="xs">
                    <Box flex="1 1 240px" miw={0}>
                      <Text fw={600} className="verbatim">
                        {conflict.person}
                      </Text>
                      <Text c="dimmed" size="xs">
                        {kindName(conflict.kind)} {member(conflict.member)}
                      </Text>
                    </Box>
                    <Badge color="gray">{conflict.directory.toUpperCase()}</Badge>
                    {conflict.approved && (
                      <Badge>{t("Linked at the next sync", "Vincula na próxima sincronização")}</Badge>
                    )}
                    {owner && conflict.kind === "email_taken" && !conflict.approved && (
                      <Button size="xs" variant="default" onClick={() => link.mutate(conflict.id)}>
                        {t("Same person: link", "Mesma pessoa: vincular")}
                      </Button>
                    )}
                    <Button size="xs" variant="subtle" color="gray" onClick={() => dismiss.mutate(conflict.id)}>
                      {t("Dismiss", "Dispensar")}
                    </Button>
                  </Group>
                </div>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={conflicts} />
    </Section>
  );
}
