import { Badge, Select, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { api, everything, must, useChange } from "../../api/client";
import { useFormats, useSession } from "../../api/session";
import { Add, Delete } from "../../components/Buttons";
import { Loaded, Rows } from "../../components/Loaded";
import { Dialog, Section } from "../../components/Page";
import { t } from "../../i18n";
import { Entry } from "./Entry";
import { Copyable, Notice } from "./Once";

const dayMillis = 24 * 60 * 60 * 1000;

export function KeyList({ member, empty }: { member: string; empty: string }) {
  const keys = useQuery({
    queryKey: ["signin", "keys", member],
    queryFn: () => everything((after) => must(api.GET("/api/keys", { params: { query: { member, after } } }))),
    staleTime: 0,
  });
  const revoke = useChange((id: string) => must(api.DELETE("/api/keys/{id}", { params: { path: { id } } })));
  const { time } = useFormats();
  return (
    <Loaded query={keys}>
      {(list) => (
        <Rows empty={empty}>
          {list.map(({ id, name, ending, last_used, expires, expired }) => (
            <Entry
              key={id}
              title={name}
              facts={[
                `…${ending}`,
                last_used
                  ? t(`last used ${time(last_used)}`, `último uso em ${time(last_used)}`)
                  : t("never used", "nunca usada"),
                expires && t(`until ${time(expires)}`, `até ${time(expires)}`),
              ]}
            >
              {expired && <Badge color="gray">{t("Expired", "Expirada")}</Badge>}
              <Delete verb={["Revoke", "Revogar"]} onConfirm={() => revoke.mutate(id)} />
            </Entry>
          ))}
        </Rows>
      )}
    </Loaded>
  );
}

export function Keys() {
  const { me } = useSession();
  const [making, dialog] = useDisclosure();
  const title = t("Make a key", "Criar uma chave");
  return (
    <Section
      title={t("API keys", "Chaves de API")}
      about={t(
        "A key lets a script act as you. It cannot change how anyone signs in.",
        "Uma chave permite que um script aja em seu nome. Ela não altera a forma de entrar de ninguém.",
      )}
      actions={<Add onClick={dialog.open}>{title}</Add>}
    >
      <KeyList member={me.id} empty={t("No keys. Make one for each script.", "Nenhuma chave. Crie uma por script.")} />
      {making && <KeyForm title={title} onClose={dialog.close} />}
    </Section>
  );
}

function KeyForm({ title, onClose }: { title: string; onClose: () => void }) {
  const form = useForm({ initialValues: { name: "", days: "90" } });
  const make = useChange(
    ({ name, days }: typeof form.values) => {
      const expires = days === "never" ? undefined : new Date(Date.now() + Number(days) * dayMillis).toISOString();
      return must(api.POST("/api/keys", { body: { name, expires } }));
    },
    { form },
  );
  if (make.data) {
    return (
      <Notice title={title} onClose={onClose}>
        <Text>{t("Copy it now: it is not shown again.", "Copie agora: ela não será mostrada de novo.")}</Text>
        <Copyable
          label={t("Key", "Chave")}
          description={t("Send it as Authorization: Bearer KEY", "Envie como Authorization: Bearer CHAVE")}
          value={make.data.key}
        />
      </Notice>
    );
  }
  const lives = ["30", "90", "365"].map((days) => ({ value: days, label: t(`In ${days} days`, `Em ${days} dias`) }));
  return (
    <Dialog
      title={title}
      onClose={onClose}
      onSubmit={form.onSubmit((values) => make.mutate(values))}
      busy={make.isPending}
      submit={t("Make the key", "Criar a chave")}
    >
      <TextInput
        label={t("What it is for", "Para que serve")}
        required
        data-autofocus
        {...form.getInputProps("name")}
      />
      <Select
        label={t("Expires", "Expira")}
        data={[...lives, { value: "never", label: t("Never", "Nunca") }]}
        {...form.getInputProps("days")}
      />
    </Dialog>
  );
}
