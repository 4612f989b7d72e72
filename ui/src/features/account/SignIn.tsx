import { PasswordInput, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation } from "@tanstack/react-query";
import type { ClientResponseError } from "pocketbase";
import { pocketbase } from "../../api/client";
import { Form } from "../../components/Page";
import { t } from "../../i18n";
import { Door } from "./Door";

function explain({ status, message }: ClientResponseError) {
  if (status === 400) return t("The e-mail address or the password is wrong.", "O e-mail ou a senha está errado.");
  return status === 403 ? t("This account is deactivated.", "Esta conta está desativada.") : message;
}

export default function SignIn() {
  const form = useForm({ initialValues: { email: "", password: "" } });
  const signIn = useMutation({
    mutationFn: () => pocketbase.collection("users").authWithPassword(form.values.email, form.values.password),
    onError: (error: ClientResponseError) => form.setFieldError("password", explain(error)),
  });
  return (
    <Door title={t("Sign in to Deskhand", "Entrar no Deskhand")}>
      <Form onSubmit={form.onSubmit(() => signIn.mutate())} busy={signIn.isPending} submit={t("Sign in", "Entrar")}>
        <TextInput
          label={t("E-mail", "E-mail")}
          type="email"
          required
          autoFocus
          autoComplete="username"
          {...form.getInputProps("email")}
        />
        <PasswordInput
          label={t("Password", "Senha")}
          required
          autoComplete="current-password"
          {...form.getInputProps("password")}
        />
      </Form>
    </Door>
  );
}
