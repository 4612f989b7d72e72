import { Badge, Button, Checkbox, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { api, everything, must, useChange, type Schemas } from "../../api/client";
import { useSession } from "../../api/session";
import { Loaded, Rows } from "../../components/Loaded";
import { Section } from "../../components/Page";
import { t } from "../../i18n";
import { LevelPicker } from "./Classification";
import { kindName } from "./dataKinds";

type Rules = Schemas["GovernanceDLP"];

export function Masking() {
  const rules = useQuery({ queryKey: ["governance"], queryFn: () => must(api.GET("/api/governance")) });
  const editable = useSession().can("configure");
  return (
    <Section
      title={t("Personal data", "Dados pessoais")}
      about={t(
        "Models get a token such as [CPF_1] in place of what is masked. Tools and people get the real value.",
        "Os modelos recebem um marcador como [CPF_1] no lugar do que é mascarado. Ferramentas e pessoas recebem o valor real.",
      )}
    >
      <Loaded query={rules}>
        {({ dlp }) => (
          <Stack>
            <RulesForm key={JSON.stringify(dlp)} rules={dlp} editable={editable} />
            <Connections listed={dlp.mask ?? []} editable={editable} />
          </Stack>
        )}
      </Loaded>
    </Section>
  );
}

function RulesForm({ rules, editable }: { rules: Rules; editable: boolean }) {
  const form = useForm({ initialValues: rules });
  const save = useChange(() => must(api.PUT("/api/governance", { body: { dlp: form.values } })), { saved: true });
  return (
    <Stack>
      <Checkbox.Group
        label={t("Mask for every model", "Mascarar para todos os modelos")}
        {...form.getInputProps("mask")}
      >
        <SimpleGrid cols={{ base: 2, xs: 3 }} spacing="xs" mt={6} maw={560}>
          {kindName.options().map((option) => (
            <Checkbox key={option.value} {...option} disabled={!editable} />
          ))}
        </SimpleGrid>
      </Checkbox.Group>
      <Checkbox
        label={t("Block outbound", "Bloquear saída")}
        description={t(
          `${form.values.mask?.length ? "The chosen kinds" : "All six kinds"} cannot be sent, published, or passed to a host that is not marked as the company's own, even with an approval`,
          `${form.values.mask?.length ? "Os tipos escolhidos" : "Os seis tipos"} não podem ser enviados, publicados nem passados a um endereço que não esteja marcado como da empresa, nem com aprovação`,
        )}
        disabled={!editable}
        {...form.getInputProps("block_outbound", { type: "checkbox" })}
      />
      {editable && (
        <Group>
          <Button size="xs" onClick={() => save.mutate()} loading={save.isPending} disabled={!form.isDirty()}>
            {t("Save these rules", "Salvar estas regras")}
          </Button>
        </Group>
      )}
    </Stack>
  );
}

function Connections({ listed, editable }: { listed: string[]; editable: boolean }) {
  const connections = useQuery({
    queryKey: ["model", "clearances"],
    queryFn: () => everything((after) => must(api.GET("/api/governance/llm", { params: { query: { after } } }))),
  });
  const masked = (all: boolean) => {
    if (all) return t("Every kind is masked", "Todos os tipos são mascarados");
    const kinds = listed.map((kind) => kindName(kind)).join(", ");
    return kinds ? t(`Masked: ${kinds}`, `Mascarados: ${kinds}`) : t("Nothing is masked", "Nada é mascarado");
  };
  const save = (name: string) => (max_classification: Schemas["ClassificationClearance"]["max_classification"]) =>
    must(api.PUT("/api/governance/llm/{name}", { params: { path: { name } }, body: { max_classification } }));
  return (
    <Loaded query={connections}>
      {(list) => (
        <Rows
          empty={t(
            "No model is connected. Connect one under Models.",
            "Nenhum modelo conectado. Conecte um em Modelos.",
          )}
        >
          {list.map(({ name, remote, masks_all, max_classification }) => (
            <div key={name} className="row">
              <Group gap="xs">
                <Text fw={500}>{name}</Text>
                {remote && <Badge color="yellow">{t("Remote", "Remoto")}</Badge>}
                <Text c="dimmed" size="xs" flex="1 1 160px">
                  {masked(masks_all)}
                </Text>
                <Text c="dimmed" size="xs">
                  {t("May receive up to", "Pode receber até")}
                </Text>
                <LevelPicker
                  label={t(`${name} may receive up to`, `${name} pode receber até`)}
                  level={max_classification}
                  save={editable ? save(name) : undefined}
                />
              </Group>
            </div>
          ))}
        </Rows>
      )}
    </Loaded>
  );
}
