import { Badge, Checkbox, Group, MultiSelect, Select, TagsInput, Text } from "@mantine/core";
import type { Schemas } from "../../api/client";
import { useSession } from "../../api/session";
import { Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { actionName, modeName } from "../../words";
import { noDemand } from "./words";

export type Demands = Schemas["AuthorityDemands"];
type Rule = Demands["rules"][number];

export const noDemands: Demands = { rules: [], always_ask: [] };

const ruleFor = ({ rules }: Demands, action_type: Rule["action_type"]): Rule =>
  rules.find((rule) => rule.action_type === action_type) ?? { action_type, mode: "auto", separation: false };

export const FromHub = () => <Badge color="gray">{t("Set by the hub", "Definido pelo hub")}</Badge>;

type Props = {
  value: Demands;
  onChange: (value: Demands) => void;
  /** What cannot be gone below. */
  least?: Demands;
  /** The tools to pick from. Without them, any name can be typed. */
  tools?: string[];
};

/** The floor's editor, at a site and at a hub. */
export function FloorFields({ value, onChange, least = noDemands, tools }: Props) {
  const { atHub } = useSession();
  const rules = actionName.codes.map((action) => ruleFor(value, action));
  const modes = atHub ? modeName.options().with(0, { value: "auto", label: noDemand() }) : modeName.options();
  const asking = {
    label: t("Tools that always ask", "Ferramentas que sempre perguntam"),
    value: value.always_ask.filter((name) => !least.always_ask.includes(name)),
    onChange: (names: string[]) => onChange({ rules, always_ask: [...least.always_ask, ...names] }),
  };
  return (
    <>
      <Rows empty="">
        {rules.map((rule, i) => {
          const bound = ruleFor(least, rule.action_type);
          const lowest = modeName.codes.indexOf(bound.mode);
          const set = (change: Partial<Rule>) =>
            onChange({ always_ask: value.always_ask, rules: rules.with(i, { ...rule, ...change }) });
          return (
            <div key={rule.action_type} className="row">
              <Group gap="sm">
                <Text fw={500} flex="1 1 220px">
                  {actionName(rule.action_type)}
                </Text>
                {(lowest > 0 || bound.separation) && <FromHub />}
                <Select
                  size="xs"
                  aria-label={actionName(rule.action_type)}
                  data={modes.map((option, rank) => ({ ...option, disabled: rank < lowest }))}
                  value={rule.mode}
                  onChange={(mode) => set({ mode: mode ?? rule.mode })}
                />
                <Checkbox
                  label={t("Not by whoever asked", "Não por quem pediu")}
                  checked={!!rule.separation}
                  disabled={!!bound.separation}
                  onChange={(event) => set({ separation: event.currentTarget.checked })}
                />
              </Group>
            </div>
          );
        })}
      </Rows>
      {tools ? (
        <MultiSelect
          searchable
          data={[...new Set([...tools, ...asking.value])].filter((name) => !least.always_ask.includes(name))}
          {...asking}
        />
      ) : (
        <TagsInput
          description={t(
            "By name, such as run_command. A site need not have the tool.",
            "Pelo nome, como run_command. A instalação não precisa ter a ferramenta.",
          )}
          {...asking}
        />
      )}
      {least.always_ask.length > 0 && (
        <Group gap="xs">
          <FromHub />
          <Text className="verbatim">{`${t("Also always ask:", "Também sempre perguntam:")} ${least.always_ask.join(", ")}`}</Text>
        </Group>
      )}
    </>
  );
}
