import { Image, Text, TextInput, type TextInputProps } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, must, useChange, type Schemas } from "../../api/client";
import { t } from "../../i18n";

export const CodeInput = (props: TextInputProps) => (
  <TextInput
    label={t("Code", "Código")}
    description={t(
      "From your authenticator app, or one of your recovery codes",
      "Do seu aplicativo autenticador, ou um dos seus códigos de recuperação",
    )}
    required
    autoFocus
    data-autofocus
    autoComplete="one-time-code"
    {...props}
  />
);

/** The props of a form that answers a challenge, in a page or a dialog. */
export function useChallenge(
  { ticket, enrolment }: Schemas["SigninChallenge"],
  done: (admission: Schemas["SigninAdmission"]) => void,
) {
  const form = useForm({ initialValues: { code: "" } });
  const answer = useChange(() => must(api.POST("/api/signin/code", { body: { ticket, ...form.values } })), {
    form,
    done,
  });
  const children = enrolment ? (
    <>
      <Text>
        {t(
          "Scan this with an authenticator app, or type the key into it. The app needs no network.",
          "Leia isto com um aplicativo autenticador, ou digite a chave nele. O aplicativo não precisa de rede.",
        )}
      </Text>
      <Image src={enrolment.qr} alt={t("QR code", "Código QR")} w={224} p={12} bg="white" mx="auto" />
      <Text ta="center" ff="monospace">
        {enrolment.secret.replace(/.{4}\B/g, "$& ")}
      </Text>
      <CodeInput
        description={t("The six digits that the app shows", "Os seis dígitos que o aplicativo mostra")}
        inputMode="numeric"
        {...form.getInputProps("code")}
      />
    </>
  ) : (
    <CodeInput {...form.getInputProps("code")} />
  );
  const onSubmit = form.onSubmit(() => answer.mutate());
  return { onSubmit, busy: answer.isPending, submit: t("Confirm", "Confirmar"), children };
}

export const enrolTitle = () => t("Set up a second factor", "Configurar um segundo fator");
