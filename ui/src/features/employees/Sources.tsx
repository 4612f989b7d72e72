import { Anchor, Button, Checkbox, Group, Input, Stack, Text } from "@mantine/core";
import { useSession } from "../../api/session";
import { Loaded } from "../../components/Loaded";
import { t, words } from "../../i18n";
import { toolName } from "../../words";
import { useSources } from "./queries";

export type Selection = { selected_only: boolean; sources: string[] };

const obstacle = words({ other_teams: ["Kept for other teams", "Reservada a outras equipes"] });

/** Which of the company's systems an employee may use. */
export function Sources({
  team,
  value,
  onChange,
}: {
  team: string;
  value: Selection;
  onChange: (value: Selection) => void;
}) {
  const sources = useSources(team);
  const { can } = useSession();
  const toggle = (id: string) =>
    onChange({
      selected_only: true,
      sources: value.sources.includes(id) ? value.sources.filter((other) => other !== id) : [...value.sources, id],
    });
  return (
    <Stack gap="xs" role="group" aria-label={t("Sources", "Fontes")}>
      <Input.Label labelElement="div">{t("Sources", "Fontes")}</Input.Label>
      <Checkbox
        label={t("Every source that is open to it", "Todas as fontes abertas a ele")}
        description={t("Also those that are added later", "Inclusive as que forem adicionadas depois")}
        checked={!value.selected_only}
        onChange={() => onChange({ selected_only: !value.selected_only, sources: [] })}
      />
      <Loaded query={sources}>
        {({ items }) =>
          items.length === 0 ? (
            <Text c="dimmed">
              {t("No company system is connected yet.", "Nenhum sistema da empresa está conectado ainda.")}
            </Text>
          ) : (
            items.map(({ id, name, description, unavailable, documents, inherited }) => (
              <Checkbox
                key={id}
                ml="lg"
                label={documents ? `${name} (${t("knowledge base", "base de conhecimento")})` : toolName(name)}
                description={
                  inherited
                    ? t("Always, since it is its team's", "Sempre, pois é da equipe dele")
                    : obstacle(unavailable) || description
                }
                disabled={!!unavailable || inherited || !value.selected_only}
                checked={!unavailable && (!value.selected_only || inherited || value.sources.includes(id))}
                onChange={() => toggle(id)}
              />
            ))
          )
        }
      </Loaded>
      <Group gap="sm">
        {can("configure") && (
          <Anchor href="/admin/tools" target="_blank" size="xs">
            {t("Connect a system in a new tab", "Conectar um sistema em outra aba")}
          </Anchor>
        )}
        <Button size="compact-xs" variant="subtle" onClick={() => void sources.refetch()}>
          {t("Refresh the list", "Atualizar a lista")}
        </Button>
      </Group>
    </Stack>
  );
}
