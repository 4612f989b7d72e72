import { Alert, Button, Checkbox, Group, List, Select, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, everything, must, useChange, type Schemas } from "../../api/client";
import { choices, useMembers, useNames, useSession, useWorkspaces } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { Dialog } from "../../components/Page";
import { t } from "../../i18n";

const passable = (held: Schemas["LeaversHoldings"]) =>
  held.manages.length + held.approves.length + held.maintains.length + held.administers.length > 0 ||
  Object.keys(held.belongings).length > 0 ||
  held.site_approver;

const sorts: Record<string, [string, string]> = {
  playbooks: ["Playbooks and their runs", "Playbooks e suas execuções"],
  meetings: ["Meetings", "Reuniões"],
  projects: ["Projects", "Projetos"],
  knowledge_sources: ["Knowledge sources", "Fontes de conhecimento"],
  standing_tasks: ["Standing tasks", "Tarefas permanentes"],
  work_items: ["Work items", "Itens de trabalho"],
  watching_batches: ["Batches that watch a folder", "Lotes que monitoram uma pasta"],
  watchers: ["Watchers", "Vigias"],
};

/** Those who have left, and on whom something still rests. */
export function Leavers() {
  const ids = useQuery({
    queryKey: ["employee", "leavers"],
    queryFn: () => everything((after) => must(api.GET("/api/leavers", { params: { query: { after } } }))),
    enabled: !useSession().atHub,
  }).data;
  const leavers = useMembers().data?.filter(({ id }) => ids?.includes(id)) ?? [];
  const [chosen, setChosen] = useState<Schemas["Colleague"]>();
  return (
    <>
      {leavers.length > 0 && (
        <Alert color="yellow" title={t("Left, with work to hand over", "Saíram, com trabalho a repassar")}>
          <Group gap="xs">
            {leavers.map((member) => (
              <Button key={member.id} size="xs" variant="default" onClick={() => setChosen(member)}>
                {member.name}
              </Button>
            ))}
          </Group>
        </Alert>
      )}
      {chosen && <Handover member={chosen} onClose={() => setChosen(undefined)} />}
    </>
  );
}

export function Handover({ member, onClose }: { member: Schemas["Colleague"]; onClose: () => void }) {
  const name = useNames();
  const workspaces = useWorkspaces().data;
  const params = { path: { id: member.id } };
  const holdings = useQuery({
    queryKey: ["employee", "handover", member.id],
    queryFn: () => must(api.GET("/api/members/{id}/handover", { params })),
  });
  const others = choices(useMembers().data).filter(({ value }) => value !== member.id);
  const form = useForm({ initialValues: { to: "", retire_private: false } });
  // What the successor could not take stays listed, for another.
  const hand = useChange(() => must(api.POST("/api/members/{id}/handover", { params, body: form.values })), {
    form,
    saved: true,
    done: (left) => passable(left) || onClose(),
  });
  const nothing = holdings.data && !passable(holdings.data) && !holdings.data.private_employees;
  const names = (ids: string[]) =>
    ids.map((id) => workspaces?.find((each) => each.id === id)?.name ?? name(id)).join(", ");
  return (
    <Dialog
      title={t(`Hand over from ${member.name}`, `Repassar de ${member.name}`)}
      submit={nothing ? t("Close", "Fechar") : t("Hand over", "Repassar")}
      onClose={onClose}
      onSubmit={() => (nothing ? onClose() : hand.mutate())}
      busy={hand.isPending}
    >
      <Loaded query={holdings}>
        {(held) => (
          <>
            {nothing && <Text>{t("Nothing rests on this member.", "Nada depende deste membro.")}</Text>}
            {passable(held) && (
              <>
                <List size="sm">
                  {held.manages.length > 0 && (
                    <List.Item>{`${t("Manages", "Gerencia")} ${names(held.manages)}`}</List.Item>
                  )}
                  {held.approves.length > 0 && (
                    <List.Item>{`${t("Approves for", "Aprova para")} ${names(held.approves)}`}</List.Item>
                  )}
                  {held.maintains.length > 0 && (
                    <List.Item>{`${t("Maintains the team", "Mantém a equipe")} ${names(held.maintains)}`}</List.Item>
                  )}
                  {held.administers.length > 0 && (
                    <List.Item>{`${t("Is an admin of the workspace", "É admin do espaço")} ${names(held.administers)}`}</List.Item>
                  )}
                  {Object.entries(held.belongings).map(([sort, count]) => (
                    <List.Item key={sort}>{`${t(...(sorts[sort] ?? [sort, sort]))}: ${count}`}</List.Item>
                  ))}
                  {held.site_approver && (
                    <List.Item>{t("Is one of the site's approvers", "É um dos aprovadores da instalação")}</List.Item>
                  )}
                </List>
                <Select
                  label={t("Successor", "Sucessor")}
                  description={t(
                    "They take what belongs to their own teams and workspaces, or what their role reaches. The rest stays listed here.",
                    "Recebe o que é das próprias equipes e espaços, ou o que seu papel alcança. O resto continua listado aqui.",
                  )}
                  searchable
                  data={others}
                  {...form.getInputProps("to")}
                />
              </>
            )}
            {held.private_employees > 0 && (
              <Checkbox
                label={t("Retire their private employees", "Aposentar os funcionários privados")}
                description={t(
                  `${held.private_employees} in all. They are deleted unread, with their files. This is final.`,
                  `${held.private_employees} ao todo. São excluídos sem leitura, com seus arquivos. Não há volta.`,
                )}
                {...form.getInputProps("retire_private", { type: "checkbox" })}
              />
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
