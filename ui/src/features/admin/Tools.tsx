import { Badge, Box, Button, Group, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, everything, must, type Schemas } from "../../api/client";
import { Loaded, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { actionName } from "../../words";
import { Folders } from "../standing/Folders";
import { Sandbox } from "../workspace/Sandbox";
import { Egress } from "./Egress";
import { Secrets } from "./Secrets";
import { ToolForm } from "./ToolForm";

export default function Tools() {
  const tools = useQuery({
    queryKey: ["http_tool"],
    queryFn: () => everything((after) => must(api.GET("/api/http-tools", { params: { query: { after } } }))),
  });
  const [editing, setEditing] = useState<Schemas["HttptoolsEndpoint"] | "new">();
  return (
    <Page
      title={t("Tools", "Ferramentas")}
      about={t(
        "Each tool lets employees call one address in your company's systems.",
        "Cada ferramenta permite que os funcionários chamem um endereço nos sistemas da empresa.",
      )}
      actions={
        <Button size="xs" onClick={() => setEditing("new")}>
          {t("Add a tool", "Adicionar uma ferramenta")}
        </Button>
      }
    >
      <Loaded query={tools}>
        {(list) => (
          <Rows
            empty={t(
              "No tools yet. Employees can already read and write a task's files; add a tool to let them reach a system.",
              "Ainda não há ferramentas. Os funcionários já leem e escrevem os arquivos da tarefa; adicione uma ferramenta para que alcancem um sistema.",
            )}
          >
            {list.map((tool) => (
              <div key={tool.id} className="row">
                <Group gap="xs">
                  <Box flex="1 1 240px" miw={0}>
                    <Text fw={600}>{tool.name}</Text>
                    <Text c="dimmed" size="xs" truncate>
                      {tool.method} {tool.url}
                    </Text>
                  </Box>
                  <Badge color={tool.action_type === "read" ? "gray" : "yellow"}>{actionName(tool.action_type)}</Badge>
                  <Button size="xs" variant="default" onClick={() => setEditing(tool)}>
                    {t("Edit", "Editar")}
                  </Button>
                </Group>
              </div>
            ))}
          </Rows>
        )}
      </Loaded>
      {editing && <ToolForm tool={editing === "new" ? undefined : editing} onClose={() => setEditing(undefined)} />}
      <Folders />
      <Secrets />
      <Egress />
      <Sandbox />
    </Page>
  );
}
