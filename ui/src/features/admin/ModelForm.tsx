import { Autocomplete, Checkbox, NumberInput, Select, SimpleGrid, TagsInput, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, ifMatch, must, useChange, type Schemas } from "../../api/client";
import { useSession } from "../../api/session";
import { Delete } from "../../components/Buttons";
import { Dialog } from "../../components/Page";
import { t, words } from "../../i18n";
import { classificationName } from "../../words";
import { useSecretReferences } from "./Secrets";

type Model = Schemas["ConnectionModel"];

export const useModelStatus = (name?: string) =>
  useQuery({
    queryKey: ["model", "status", name],
    enabled: !!name,
    staleTime: 0,
    refetchInterval: 10_000,
    queryFn: () => must(api.GET("/api/models/{name}/status", { params: { path: { name: name! } } })),
  });

const kindName = words({ ollama: ["Ollama", "Ollama"], openai: ["OpenAI-compatible", "Compatível com OpenAI"] });
const toolCallsName = words({
  auto: ["Ask the server", "Perguntar ao servidor"],
  native: ["Native", "Nativas"],
  constrained: ["By a JSON schema", "Por esquema JSON"],
});
const maskingName = words({
  all: ["Every kind", "Todos os tipos"],
  listed: ["Only the kinds chosen in Data governance", "Só os tipos escolhidos em Governança de dados"],
});

const blank: Model = {
  id: "",
  version: "",
  name: "",
  kind: "ollama",
  urls: ["http://127.0.0.1:11434"],
  model: "",
  context: 16384,
  concurrency: 1,
  prices: {},
  max_classification: "",
  remote: false,
  masking: "auto",
  api_key: "",
  tool_calls: "auto",
  embedding_model: "",
  embedding_urls: [],
};

export function ModelForm({ model, first, onClose }: { model?: Model; first: boolean; onClose: () => void }) {
  const { currency } = useSession().site;
  const offered = useModelStatus(model?.name).data?.offered ?? [];
  const secrets = useSecretReferences();
  const start = model ?? { ...blank, name: first ? "default" : "" };
  const form = useForm({ initialValues: { ...start, prices: { input: "0", output: "0", ...start.prices } } });
  // If-None-Match keeps a new connection from replacing one of the same name.
  const params = {
    path: { name: form.values.name },
    header: model ? ifMatch(model.version) : { "If-None-Match": "*" },
  };
  const save = useChange(() => must(api.PUT("/api/models/{name}", { params, body: form.values })), {
    form,
    done: onClose,
  });
  const remove = useChange(() => must(api.DELETE("/api/models/{name}", { params: { path: params.path } })), {
    done: onClose,
  });
  return (
    <Dialog
      title={model?.name ?? t("Connect a model", "Conectar um modelo")}
      onClose={onClose}
      onSubmit={form.onSubmit(() => save.mutate())}
      busy={save.isPending}
      beside={model && <Delete onConfirm={() => remove.mutate()} />}
    >
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <TextInput label={t("Name", "Nome")} required disabled={!!model} {...form.getInputProps("name")} />
        <Select label={t("Server", "Servidor")} data={kindName.options()} {...form.getInputProps("kind")} />
      </SimpleGrid>
      <TagsInput
        label={t("Addresses", "Endereços")}
        description={t(
          "With several, the next takes over when one is down",
          "Com vários, o próximo assume quando um cai",
        )}
        {...form.getInputProps("urls")}
      />
      <Autocomplete
        label={t("Model", "Modelo")}
        placeholder="qwen3.5:4b"
        required
        data={offered}
        {...form.getInputProps("model")}
      />
      <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
        <NumberInput
          label={t("Context, in tokens", "Contexto, em tokens")}
          min={1024}
          allowDecimal={false}
          {...form.getInputProps("context")}
        />
        <NumberInput
          label={t("Tasks at once", "Tarefas ao mesmo tempo")}
          min={1}
          allowDecimal={false}
          {...form.getInputProps("concurrency")}
        />
        <TextInput
          label={t(`${currency} per million tokens in`, `${currency} por milhão de tokens de entrada`)}
          inputMode="decimal"
          {...form.getInputProps("prices.input")}
        />
        <TextInput
          label={t(`${currency} per million tokens out`, `${currency} por milhão de tokens de saída`)}
          inputMode="decimal"
          {...form.getInputProps("prices.output")}
        />
        <Select
          label={t("May receive up to", "Pode receber até")}
          data={[
            {
              value: "",
              label: classificationName(form.values.remote ? "internal" : "restricted") + t(" (default)", " (padrão)"),
            },
            ...classificationName.options(),
          ]}
          {...form.getInputProps("max_classification")}
        />
        <Select
          label={t("Tool calls", "Chamadas de ferramentas")}
          data={toolCallsName.options()}
          {...form.getInputProps("tool_calls")}
        />
        <Select
          label={t("API key", "Chave de API")}
          data={[{ value: "", label: t("None", "Nenhuma") }, ...secrets]}
          {...form.getInputProps("api_key")}
        />
      </SimpleGrid>
      <Autocomplete
        label={t("Embedding model", "Modelo de embeddings")}
        description={t(
          "Lets search go by meaning too. Without one, it goes by keywords",
          "Permite buscar também pelo sentido. Sem ele, a busca usa palavras-chave",
        )}
        placeholder="embeddinggemma"
        data={offered}
        {...form.getInputProps("embedding_model")}
      />
      {(form.values.embedding_model || !!form.values.embedding_urls?.length) && (
        <TagsInput
          label={t("Servers of the embedding model", "Servidores do modelo de embeddings")}
          description={t("Leave empty to use the addresses above", "Deixe vazio para usar os endereços acima")}
          {...form.getInputProps("embedding_urls")}
        />
      )}
      <Select
        label={t("Personal data that is masked", "Dados pessoais mascarados")}
        data={[
          { value: "auto", label: maskingName(form.values.remote ? "all" : "listed") + t(" (default)", " (padrão)") },
          ...maskingName.options(),
        ]}
        {...form.getInputProps("masking")}
      />
      <Checkbox
        label={t("Remote", "Remoto")}
        description={t(
          "I accept that prompts leave the company's network",
          "Aceito que os prompts saiam da rede da empresa",
        )}
        {...form.getInputProps("remote", { type: "checkbox" })}
      />
    </Dialog>
  );
}
