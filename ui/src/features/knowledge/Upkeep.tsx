import { Badge, Box, Button, Group, Stack, Text } from "@mantine/core";
import { api, must, useChange, usePages } from "../../api/client";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { DocumentRow } from "./DocumentRow";
import { useDay } from "./Facts";

const fresh = { staleTime: 0, refetchInterval: 30_000 };

export function Outdated() {
  const stale = usePages(
    ["knowledge_source", "stale"],
    (after) => must(api.GET("/api/knowledge/stale", { params: { query: { after } } })),
    fresh,
  );
  return (
    <Stack gap="sm">
      <Text c="dimmed">
        {t(
          "These neither changed nor were reviewed within their source's review period. Replace each, or mark it as reviewed.",
          "Estes não mudaram nem foram revisados dentro do prazo da fonte. Substitua cada um, ou marque-o como revisado.",
        )}
      </Text>
      <Loaded query={stale}>
        {({ pages }) => (
          <Rows empty={t("Everything that you look after is up to date.", "Tudo de que você cuida está em dia.")}>
            {pages
              .flatMap(({ items }) => items)
              .map((document) => (
                <DocumentRow key={document.id} document={document} />
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={stale} />
    </Stack>
  );
}

export function Gaps() {
  const day = useDay();
  const gaps = usePages(
    ["knowledge_source", "gaps"],
    (after) => must(api.GET("/api/knowledge/gaps", { params: { query: { after } } })),
    fresh,
  );
  const close = useChange((id: string) => must(api.DELETE("/api/knowledge/gaps/{id}", { params: { path: { id } } })));
  return (
    <Stack gap="sm">
      <Text c="dimmed">
        {t(
          "Questions that found no good answer, the most asked first. Those of private or restricted work are left out.",
          "Perguntas que não encontraram boa resposta, as mais feitas primeiro. As de trabalho privado ou restrito ficam de fora.",
        )}
      </Text>
      <Loaded query={gaps}>
        {({ pages }) => (
          <Rows empty={t("No question has gone unanswered.", "Nenhuma pergunta ficou sem resposta.")}>
            {pages
              .flatMap(({ items }) => items)
              .map((gap) => (
                <div key={gap.id} className="row">
                  <Group gap="xs">
                    <Box flex="1 1 240px" miw={0} className="verbatim">
                      <Text fw={600}>{gap.question}</Text>
                      <Text c="dimmed" size="xs">
                        {[day(gap.last), ...gap.others].join(" · ")}
                      </Text>
                    </Box>
                    {gap.answered && <Badge color="green">{t("Now answered", "Já respondida")}</Badge>}
                    <Badge color="gray">
                      {gap.count === 1 ? t("Once", "Uma vez") : t(`${gap.count} times`, `${gap.count} vezes`)}
                    </Badge>
                    <Button size="xs" variant="default" onClick={() => close.mutate(gap.id)}>
                      {t("Dismiss", "Dispensar")}
                    </Button>
                  </Group>
                </div>
              ))}
          </Rows>
        )}
      </Loaded>
      <More query={gaps} />
    </Stack>
  );
}
