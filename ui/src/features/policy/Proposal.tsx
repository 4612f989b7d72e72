import { Button, Group, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { hub, must, useChange, type HubSchemas } from "../../api/client";
import { useFormats, useNames, useSession } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { Differences } from "./Differences";
import { audience } from "./words";

/** A publication that waits for a second admin: what it would change, and who can approve it. */
export function Proposal({ proposal }: { proposal: HubSchemas["PolicyProposal"] }) {
  const { policy, digest, changes, groups_before, approvers } = proposal;
  const { me, can } = useSession();
  const { time } = useFormats();
  const who = useNames();
  const names = (ids: string[] = []) => ids.map((id) => who(id)).join(", ");
  const seen = { params: { path: { name: policy.name } }, body: { digest } };
  const approve = useChange(() => must(hub.POST("/api/hub/policy-proposals/{name}/approve", seen)), { saved: true });
  const reject = useChange(() => must(hub.POST("/api/hub/policy-proposals/{name}/reject", seen)));
  const edited = policy.editors?.includes(me.id);
  const groups = [groups_before, policy.groups].flatMap((each) => (each ? [audience(each)] : [])).join(" → ");
  return (
    <Section
      title={t(`${policy.name} waits for a second admin`, `${policy.name} aguarda um segundo admin`)}
      about={t(
        "No site gets any of this until an admin who did not edit it approves it.",
        "Nenhuma instalação recebe nada disto até que um admin que não o editou o aprove.",
      )}
    >
      <Stack gap="xs">
        <Text fw={600}>
          {approvers.length > 0
            ? t(`Who can approve it: ${names(approvers)}`, `Quem pode aprovar: ${names(approvers)}`)
            : t(
                "Nobody can approve it yet: this hub has no admin who did not edit it. Add another admin to the hub's members.",
                "Ninguém pode aprovar ainda: este hub não tem admin que não o tenha editado. Adicione outro admin aos membros do hub.",
              )}
        </Text>
        <Text className="verbatim">
          {[
            t(`Edited by ${names(policy.editors)}`, `Editado por ${names(policy.editors)}`),
            time(policy.at),
            policy.note,
          ]
            .filter(Boolean)
            .join(" · ")}
        </Text>
        <Text>{t(`For: ${groups}`, `Para: ${groups}`)}</Text>
        <Differences
          of={changes}
          sides={[t("Published", "Publicado"), t("Proposed", "Proposto")]}
          empty={t("The content stays as it is.", "O conteúdo fica como está.")}
        />
        {can("configure") && (
          <Group gap="xs">
            {approvers.includes(me.id) && (
              <Button loading={approve.isPending} onClick={() => approve.mutate()}>
                {t("Approve and publish", "Aprovar e publicar")}
              </Button>
            )}
            <Button variant="default" component={Link} to={`/policies/${policy.name}?proposal`}>
              {t("Edit the proposal", "Editar a proposta")}
            </Button>
            <Delete
              verb={edited ? ["Discard", "Descartar"] : ["Reject", "Rejeitar"]}
              onConfirm={() => reject.mutate()}
            />
          </Group>
        )}
      </Stack>
    </Section>
  );
}
