import { PasswordInput, Select, SimpleGrid, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { api, must, pocketbase, useChange } from "../../api/client";
import { choices, useMembers, useSession } from "../../api/session";
import { Form, Page, Section } from "../../components/Page";
import { t } from "../../i18n";
import { languages, roleName } from "../../words";
import { useSecurity } from "../signin/queries";
import { Security } from "../signin/Security";
import { Preferences } from "../notices/Preferences";
import { OwnNumber } from "../outreach/OwnNumber";
import { NewPassword } from "./Door";

export default function Profile() {
  const { me, atHub } = useSession();
  const others = choices(useMembers().data).filter(({ value }) => value !== me.id);
  const form = useForm({
    initialValues: { name: me.name, language: me.language, deputy: me.deputy, away_until: me.away_until },
  });
  const save = useChange(
    () => must(api.PATCH("/api/members/{id}", { params: { path: { id: me.id } }, body: form.values })),
    { form, saved: true },
  );
  const hasPassword = useSecurity(me.id).data?.password;
  const secret = useForm({ initialValues: { current: "", password: "" } });
  const change = useChange(() => must(api.POST("/api/me/password", { body: secret.values })), {
    form: secret,
    done: () => pocketbase.authStore.clear(),
  });
  return (
    <Page title={t("Your profile", "Seu perfil")} about={`${me.email} · ${roleName(me.role)}`}>
      <Form onSubmit={form.onSubmit(() => save.mutate())} busy={save.isPending}>
        <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
          <TextInput label={t("Name", "Nome")} required {...form.getInputProps("name")} />
          <Select
            label={t("Language", "Idioma")}
            data={[{ value: "", label: t("The site's", "O da instalação") }, ...languages]}
            {...form.getInputProps("language")}
          />
          {!atHub && (
            <>
              {" "}
              <Select
                label={t("Deputy", "Substituto")}
                description={t(
                  "Decides in your place while you are away",
                  "Decide no seu lugar enquanto você está ausente",
                )}
                searchable
                data={[{ value: "", label: t("Nobody", "Ninguém") }, ...others]}
                {...form.getInputProps("deputy")}
              />
              <TextInput
                label={t("Away until", "Ausente até")}
                description={t("Your last day away", "Seu último dia de ausência")}
                type="date"
                {...form.getInputProps("away_until")}
              />
            </>
          )}{" "}
        </SimpleGrid>
      </Form>
      {!atHub && <Preferences />}
      {!atHub && <OwnNumber />}
      {hasPassword && (
        <Section
          title={t("Change your password", "Trocar sua senha")}
          about={t("You will be signed out everywhere.", "Todas as suas sessões serão encerradas.")}
        >
          <Form
            onSubmit={secret.onSubmit(() => change.mutate())}
            busy={change.isPending}
            submit={t("Change password", "Trocar senha")}
          >
            <PasswordInput
              label={t("Current password", "Senha atual")}
              required
              autoComplete="current-password"
              {...secret.getInputProps("current")}
            />
            <NewPassword label={t("New password", "Nova senha")} {...secret.getInputProps("password")} />
          </Form>
        </Section>
      )}
      <Security />
    </Page>
  );
}
