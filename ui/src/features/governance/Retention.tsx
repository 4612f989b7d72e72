import { Anchor, Button, List, Table, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Dialog, Form, Section } from "../../components/Page";
import { t } from "../../i18n";
import { classificationName } from "../../words";
import { PeriodFields } from "./PeriodFields";

export function Retention() {
  const rules = useQuery({ queryKey: ["governance"], queryFn: () => must(api.GET("/api/governance")) });
  return (
    <Section
      title={t("Retention", "Retenção")}
      about={t(
        "How long a task's or a chat's content is kept after it ends. Its record and the audit log stay, and a legal hold keeps it whole.",
        "Por quanto tempo o conteúdo de uma tarefa ou conversa fica guardado depois que ela termina. O registro e a auditoria ficam, e a guarda legal preserva tudo.",
      )}
    >
      <Loaded query={rules}>
        {(loaded) => <Periods key={JSON.stringify(loaded.retention_days)} rules={loaded} />}
      </Loaded>
    </Section>
  );
}

function Periods({ rules }: { rules: Schemas["Governance"] }) {
  const editable = useSession().can("configure");
  const [periods, setPeriods] = useState(rules.retention_days);
  const body = { retention_days: periods };
  const preview = useChange(() => must(api.POST("/api/governance/preview", { body })));
  const save = useChange(() => must(api.PUT("/api/governance", { params: { header: ifMatch(rules.version) }, body })), {
    saved: true,
    done: preview.reset,
  });
  return (
    <>
      <Form
        onSubmit={() => preview.mutate()}
        busy={preview.isPending}
        submit={t("See what would go", "Ver o que seria apagado")}
      >
        <PeriodFields
          value={periods}
          onChange={setPeriods}
          most={rules.hub.retention_days}
          empty={t("For good", "Para sempre")}
          disabled={!editable}
        />
      </Form>
      {preview.data && (
        <Dialog
          title={t("What these periods erase", "O que estes prazos apagam")}
          onClose={preview.reset}
          onSubmit={() => (editable ? save.mutate() : preview.reset())}
          busy={save.isPending}
          submit={editable ? t("Apply these periods", "Aplicar estes prazos") : t("Close", "Fechar")}
          beside={
            editable && (
              <Button variant="subtle" onClick={preview.reset}>
                {t("Cancel", "Cancelar")}
              </Button>
            )
          }
        >
          <Preview preview={preview.data} />
        </Dialog>
      )}
    </>
  );
}

function Preview({ preview }: { preview: Schemas["ErasurePreview"] }) {
  const { number, time } = useFormats();
  if (preview.levels.length === 0)
    return <Text>{t("With no period, everything is kept.", "Sem nenhum prazo, tudo fica guardado.")}</Text>;
  return (
    <>
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>{t("Classification", "Classificação")}</Table.Th>
            <Table.Th ta="right">{t("Days", "Dias")}</Table.Th>
            <Table.Th ta="right">{t("Would go today", "Seriam apagadas hoje")}</Table.Th>
            <Table.Th ta="right">{t("Under legal hold", "Sob guarda legal")}</Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {preview.levels.map(({ classification, days, tasks, held }) => (
            <Table.Tr key={classification}>
              <Table.Td>{classificationName(classification)}</Table.Td>
              {[days, tasks, held].map((count, column) => (
                <Table.Td key={column} ta="right">
                  {number(count)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
      {preview.tasks.length > 0 && (
        <>
          <Text fw={600}>{t("The newest that would go", "As mais recentes que seriam apagadas")}</Text>
          <List size="sm">
            {preview.tasks.map(({ id, title, ended }) => (
              <List.Item key={id}>
                <Anchor component={Link} to={`/tasks/${id}`} target="_blank" underline="always" className="verbatim">
                  {title}
                </Anchor>{" "}
                · {time(ended)}
              </List.Item>
            ))}
          </List>
        </>
      )}
      <Text c="dimmed">
        {t(
          "Erasure starts an hour after a change, runs daily from then on, and cannot be undone.",
          "O apagamento começa uma hora após uma alteração, passa a ocorrer todo dia e não pode ser desfeito.",
        )}
      </Text>
    </>
  );
}
