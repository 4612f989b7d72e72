import { Badge, Box, Button, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, everything, must, type Schemas } from "../../api/client";
import { useNames, useRoles } from "../../api/session";
import { Add } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { roleName } from "../../words";
import { MappingForm } from "./MappingForm";
import { useScimGroups } from "./queries";

export function Mappings() {
  const mappings = useQuery({
    queryKey: ["group_mapping"],
    queryFn: () => everything((after) => must(api.GET("/api/group-mappings", { params: { query: { after } } }))),
  });
  const [editing, setEditing] = useState<Schemas["RosterMapping"] | "new">();
  const known = [...(useScimGroups().data ?? []), ...(useRoles().data ?? [])];
  const others = useNames();
  const name = (id: string) => known.find((item) => item.id === id)?.name ?? others(id);
  return (
    <Section
      title={t("Group mappings", "Mapeamento de grupos")}
      about={t(
        "What a group's people get. They lose it when they leave the group.",
        "O que as pessoas de um grupo recebem. Elas perdem isso ao sair do grupo.",
      )}
      actions={<Add onClick={() => setEditing("new")}>{t("Map a group", "Mapear um grupo")}</Add>}
    >
      <Loaded query={mappings}>
        {(list) => (
          <Rows
            empty={t(
              "No groups are mapped. Through LDAP, only people in a mapped group get in.",
              "Nenhum grupo mapeado. Pelo LDAP, só entra quem está em um grupo mapeado.",
            )}
          >
            {list
              .toSorted((a, b) => name(a.group).localeCompare(name(b.group)))
              .map((mapping) => (
                <div key={mapping.id} className="row">
                  <Group gap="xs">
                    <Box flex="1 1 240px" miw={0}>
                      <Text fw={600} className="verbatim">
                        {name(mapping.group)}
                      </Text>
                      <Text c="dimmed" size="xs">
                        {[roleName(mapping.role), ...mapping.custom_roles.map(name)].join(", ")}
                        {mapping.teams.length > 0 &&
                          ` · ${t("Teams", "Equipes")}: ${mapping.teams.map(name).join(", ")}`}
                      </Text>
                    </Box>
                    <Badge color="gray">{mapping.directory.toUpperCase()}</Badge>
                    <Button size="xs" variant="default" onClick={() => setEditing(mapping)}>
                      {t("Edit", "Editar")}
                    </Button>
                  </Group>
                </div>
              ))}
          </Rows>
        )}
      </Loaded>
      {editing && (
        <MappingForm mapping={editing === "new" ? undefined : editing} onClose={() => setEditing(undefined)} />
      )}
    </Section>
  );
}
