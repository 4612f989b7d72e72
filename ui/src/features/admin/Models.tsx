import { Badge, Box, Button, Group, Loader, Text } from "@mantine/core";
import { useState } from "react";
import type { Schemas } from "../../api/client";
import { useFormats, useModels } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Page } from "../../components/Page";
import { t } from "../../i18n";
import { ModelForm, useModelStatus } from "./ModelForm";

type Model = Schemas["ConnectionModel"];

export default function Models() {
  const models = useModels();
  const [editing, setEditing] = useState<Model | "new">();
  return (
    <Page
      title={t("Models", "Modelos")}
      about={t(
        "Employees use the connection named default, unless you choose another in their settings.",
        "Os funcionários usam a conexão chamada default, a menos que você escolha outra nas configurações deles.",
      )}
      actions={
        <Button size="xs" onClick={() => setEditing("new")}>
          {t("Connect a model", "Conectar um modelo")}
        </Button>
      }
    >
      <Loaded query={models}>
        {(list) => (
          <Rows
            empty={t(
              "No model yet. Load one into Ollama with “ollama pull” or, with no internet, “deskhand models import”. Then connect it here.",
              "Ainda não há modelo. Carregue um no Ollama com “ollama pull” ou, sem internet, “deskhand models import”. Depois conecte-o aqui.",
            )}
          >
            {list.map((model) => (
              <Row key={model.id} model={model} onEdit={() => setEditing(model)} />
            ))}
          </Rows>
        )}
      </Loaded>
      {editing && (
        <ModelForm
          model={editing === "new" ? undefined : editing}
          first={!models.data?.some(({ name }) => name === "default")}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Page>
  );
}

function Row({ model, onEdit }: { model: Model; onEdit: () => void }) {
  const status = useModelStatus(model.name).data;
  const { number, money } = useFormats();
  return (
    <div className="row">
      <Group gap="xs">
        <Box flex="1 1 240px" miw={0}>
          <Text fw={600}>
            {model.name}{" "}
            <Text span c="dimmed" fw={400}>
              {model.model} · {model.urls.join(", ")}
            </Text>
          </Text>
          {status && (
            <Text c="dimmed" size="xs">
              {t("This month", "Neste mês")}: {number(status.usage.calls)} {t("calls", "chamadas")} ·{" "}
              {number(status.usage.input_tokens + status.usage.output_tokens)} tokens · {money(status.usage.cost)}
            </Text>
          )}
          {status?.problem && (
            <Text c="var(--mantine-color-error)" className="verbatim">
              {status.problem}
            </Text>
          )}
        </Box>
        {model.remote && <Badge color="yellow">{t("Remote", "Remoto")}</Badge>}
        {status?.constrained && <Badge color="gray">{t("Tools by schema", "Ferramentas por esquema")}</Badge>}
        {status ? (
          <Badge color={status.ready ? "green" : "red"}>
            {status.ready ? t("Ready", "Pronto") : t("Not ready", "Indisponível")}
          </Badge>
        ) : (
          <Loader size="xs" />
        )}
        <Button size="xs" variant="default" onClick={onEdit}>
          {t("Edit", "Editar")}
        </Button>
      </Group>
    </div>
  );
}
