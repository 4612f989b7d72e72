import { Anchor, Badge, Button, Group, Paper, Stack, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { IconArrowLeft, IconArrowRight, IconUser } from "@tabler/icons-react";
import { useState, type ReactNode } from "react";
import { Link } from "react-router";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { useEmployees, useNames } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Dialog, Page, Section } from "../../components/Page";
import { t } from "../../i18n";
import { levelName } from "../../words";
import { Status } from "../employees/Status";
import { ColleaguePicker, unknownColleague } from "./ColleaguePicker";
import "./chart.css";

type Profile = Schemas["Profile"];

export default function OrgChart() {
  const employees = useEmployees();
  const name = useNames();
  const [editing, edit] = useState<Profile>();
  const grouped = (list: Profile[], by: "team" | "manager") =>
    [...new Set(list.map((employee) => employee[by]))]
      .sort((a, b) => Number(!a) - Number(!b) || name(a).localeCompare(name(b)))
      .map((key) => ({ key, members: list.filter((employee) => employee[by] === key) }));
  return (
    <Page
      title={t("Org chart", "Organograma")}
      about={t(
        "Who manages each employee, and whom it can hand work to.",
        "Quem gerencia cada funcionário, e a quem ele pode repassar trabalho.",
      )}
    >
      <Loaded query={employees}>
        {(all) =>
          all.length === 0 ? (
            <Rows empty={t("Hire an employee, and it shows here.", "Contrate um funcionário, e ele aparece aqui.")}>
              {[]}
            </Rows>
          ) : (
            grouped(all, "team").map((team) => (
              <Section key={team.key} title={team.key ? name(team.key) : t("Private", "Privados")}>
                {grouped(team.members, "manager").map((manager) => (
                  <div key={manager.key}>
                    <Paper px="sm" py={6} w="fit-content" className="quiet">
                      <Group gap={6} wrap="nowrap">
                        <IconUser size={16} />
                        <Text fw={600} className="verbatim">
                          {name(manager.key)}
                        </Text>
                        <Text c="dimmed">{t("manages", "gerencia")}</Text>
                      </Group>
                    </Paper>
                    <ul className="branches">
                      {manager.members.map((employee) => (
                        <li key={employee.id}>
                          <Node employee={employee} all={all} onEdit={() => edit(employee)} />
                        </li>
                      ))}
                    </ul>
                  </div>
                ))}
              </Section>
            ))
          )
        }
      </Loaded>
      {editing && <ColleaguesForm employee={editing} onClose={() => edit(undefined)} />}
    </Page>
  );
}

function Node({ employee, all, onEdit }: { employee: Profile; all: Profile[]; onEdit: () => void }) {
  const name = useNames();
  const called = (other?: Profile) =>
    !other
      ? unknownColleague()
      : other.team === employee.team || !other.team
        ? other.name
        : `${other.name} · ${name(other.team)}`;
  const to = employee.colleagues.map((id) => called(all.find((other) => other.id === id)));
  const from = all.filter(({ colleagues }) => colleagues.includes(employee.id)).map(called);
  return (
    <Paper p="sm">
      <Group gap="sm" align="flex-start">
        <Stack gap={4} flex="1 1 180px" miw={0}>
          <Group gap={6}>
            <Anchor component={Link} to={`/employees/${employee.slug}`} fw={600} className="verbatim">
              {employee.name}
            </Anchor>
            <Badge color="gray">{levelName(employee.level)}</Badge>
            {employee.status !== "ready" && <Status employee={employee} />}
          </Group>
          <Edge symbol={<IconArrowRight size={14} />} label={t("Hands work to", "Repassa trabalho a")} names={to} />
          <Edge symbol={<IconArrowLeft size={14} />} label={t("Takes work from", "Recebe trabalho de")} names={from} />
          {to.length + from.length === 0 && <Text c="dimmed">{t("Works alone", "Trabalha sozinho")}</Text>}
        </Stack>
        {employee.can_manage && (
          <Button
            size="xs"
            variant="default"
            aria-label={t(`Colleagues of ${employee.name}`, `Colegas de ${employee.name}`)}
            onClick={onEdit}
          >
            {t("Colleagues", "Colegas")}
          </Button>
        )}
      </Group>
    </Paper>
  );
}

const Edge = ({ symbol, label, names }: { symbol: ReactNode; label: string; names: string[] }) =>
  names.length > 0 && (
    <Group gap={6}>
      {symbol}
      <Text c="dimmed">{label}</Text>
      {names.map((name, i) => (
        <Badge key={i}>{name}</Badge>
      ))}
    </Group>
  );

function ColleaguesForm({ employee, onClose }: { employee: Profile; onClose: () => void }) {
  const form = useForm({ initialValues: { colleagues: employee.colleagues } });
  const params = { path: { slug: employee.slug }, header: ifMatch(employee.version) };
  const save = useChange(() => must(api.PATCH("/api/employees/{slug}", { params, body: form.values })), {
    form,
    done: onClose,
  });
  return (
    <Dialog
      title={t(`Colleagues of ${employee.name}`, `Colegas de ${employee.name}`)}
      onClose={onClose}
      onSubmit={() => save.mutate()}
      busy={save.isPending}
    >
      <ColleaguePicker employee={employee} {...form.getInputProps("colleagues")} />
    </Dialog>
  );
}
