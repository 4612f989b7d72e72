import { Anchor, Box, Button, Group, Text } from "@mantine/core";
import { Link } from "react-router";
import { api, must, useChange } from "../../api/client";
import { t } from "../../i18n";
import { Facts } from "./Facts";
import type { Document } from "./queries";

export function Review({ document: { id } }: { document: Document }) {
  const review = useChange(() => must(api.POST("/api/knowledge/documents/{id}/review", { params: { path: { id } } })), {
    saved: true,
  });
  return (
    <Button size="xs" variant="default" loading={review.isPending} onClick={() => review.mutate()}>
      {t("Mark as reviewed", "Marcar como revisado")}
    </Button>
  );
}

export const DocumentRow = ({ document }: { document: Document }) => (
  <div className="row">
    <Group gap="xs">
      <Box flex="1 1 240px" miw={0} className="verbatim">
        {document.passages > 0 ? (
          <Anchor component={Link} to={`/knowledge/documents/${document.id}`} fw={600} c="inherit">
            {document.title}
          </Anchor>
        ) : (
          <Text fw={600}>{document.title}</Text>
        )}
        <Facts of={document} />
        {document.problem && (
          <Text size="xs" c="var(--mantine-color-error)">
            {t("Not read:", "Não lido:")} {document.location} {document.problem}
          </Text>
        )}
      </Box>
      {document.can_manage && document.outdated && <Review document={document} />}
    </Group>
  </div>
);
