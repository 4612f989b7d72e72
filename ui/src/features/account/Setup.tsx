import { TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, must, pocketbase, useChange, type Schemas } from "../../api/client";
import { LocaleFields } from "../../components/LocaleFields";
import { Form } from "../../components/Page";
import { currentLanguage, setLanguage, t } from "../../i18n";
import { Door, NewPassword } from "./Door";

type Values = Omit<Schemas["ApplianceSetupForm"], "token">;

const customs = {
  en: { currency: "USD", date_format: "YYYY-MM-DD", number_format: "1,234.56" },
  "pt-BR": { currency: "BRL", date_format: "DD/MM/YYYY", number_format: "1.234,56" },
} as const;

export default function Setup({ atHub }: { atHub: boolean }) {
  const token = location.hash.slice(1);
  const form = useForm<Values>({
    initialValues: {
      name: "",
      email: "",
      password: "",
      language: currentLanguage(),
      timezone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      ...customs[currentLanguage()],
    },
  });
  form.watch("language", ({ value = "en" }) => {
    setLanguage(value);
    form.setValues(customs[value]);
  });
  const setUp = useChange(
    async (values: Values) => {
      await must(api.POST("/api/setup", { body: { ...values, token } }));
      await pocketbase.collection("users").authWithPassword(values.email, values.password);
    },
    { form },
  );
  const title = atHub ? t("Set up the hub", "Configurar o hub") : t("Set up Deskhand", "Configurar o Deskhand");
  if (!token) {
    return (
      <Door title={title}>
        {t(
          "Open the one-time link that Deskhand printed when it started.",
          "Abra o link de uso único que o Deskhand mostrou ao iniciar.",
        )}
      </Door>
    );
  }
  return (
    <Door
      title={title}
      about={
        atHub
          ? t("You will be its owner.", "Você será o proprietário dele.")
          : t("You will be this site's owner.", "Você será o proprietário desta instalação.")
      }
    >
      <Form
        onSubmit={form.onSubmit((values) => setUp.mutate(values))}
        busy={setUp.isPending}
        submit={t("Create the owner", "Criar o proprietário")}
      >
        <TextInput label={t("Your name", "Seu nome")} required autoFocus {...form.getInputProps("name")} />
        <TextInput
          label={t("E-mail", "E-mail")}
          type="email"
          required
          autoComplete="username"
          {...form.getInputProps("email")}
        />
        <NewPassword {...form.getInputProps("password")} />
        <LocaleFields input={form.getInputProps} />
      </Form>
    </Door>
  );
}
