import { Group, PasswordInput, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { api, everything, must, useChange } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Add, Delete } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Dialog, Section } from "../../components/Page";
import { t } from "../../i18n";

const useSecrets = () =>
  useQuery({
    queryKey: ["secret"],
    queryFn: () => everything((after) => must(api.GET("/api/secrets", { params: { query: { after } } }))),
  });

export const useSecretReferences = () => useSecrets().data?.map(({ name }) => `secret://${name}`) ?? [];

export function Secrets() {
  const secrets = useSecrets();
  const { atHub } = useSession();
  const { time } = useFormats();
  const [adding, dialog] = useDisclosure();
  const remove = useChange((name: string) => must(api.DELETE("/api/secrets/{name}", { params: { path: { name } } })));
  const title = t("Set a secret", "Definir um segredo");
  return (
    <Section
      title={t("Secrets", "Segredos")}
      about={
        atHub
          ? t("Keys and passwords. Nobody can read one back.", "Chaves e senhas. Ninguém consegue lê-las de volta.")
          : t(
              "Keys and passwords for headers. Nobody can read one back, and no model sees it.",
              "Chaves e senhas para cabeçalhos. Ninguém consegue lê-las de volta, e nenhum modelo as vê.",
            )
      }
      actions={<Add onClick={dialog.open}>{title}</Add>}
    >
      <Loaded query={secrets}>
        {(list) => (
          <Rows
            empty={
              atHub
                ? t(
                    "No secrets. Set one for a server that needs a password.",
                    "Nenhum segredo. Defina um para um servidor que precise de senha.",
                  )
                : t(
                    "No secrets. Set one before you add a tool that needs a key.",
                    "Nenhum segredo. Defina um antes de adicionar uma ferramenta que precise de chave.",
                  )
            }
          >
            {list.map(({ name, updated }) => (
              <div key={name} className="row">
                <Group>
                  <Text ff="monospace">secret://{name}</Text>
                  <Text c="dimmed" size="xs">
                    {time(updated)}
                  </Text>
                  <Delete onConfirm={() => remove.mutate(name)} />
                </Group>
              </div>
            ))}
          </Rows>
        )}
      </Loaded>
      {adding && <SecretForm title={title} onClose={dialog.close} />}
    </Section>
  );
}

function SecretForm({ title, onClose }: { title: string; onClose: () => void }) {
  const form = useForm({ initialValues: { name: "", value: "" } });
  const { name, value } = form.values;
  const save = useChange(() => must(api.PUT("/api/secrets/{name}", { params: { path: { name } }, body: { value } })), {
    form,
    done: onClose,
  });
  return (
    <Dialog title={title} onClose={onClose} onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending}>
      <TextInput
        label={t("Name", "Nome")}
        description={t("A name that exists gets the new value", "Um nome que já existe recebe o novo valor")}
        required
        data-autofocus
        {...form.getInputProps("name")}
      />
      <PasswordInput label={t("Value", "Valor")} required autoComplete="off" {...form.getInputProps("value")} />
    </Dialog>
  );
}
