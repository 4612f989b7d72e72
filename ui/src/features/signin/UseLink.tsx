import { Anchor, Text, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "react-router";
import { api, must, Refusal, useChange, type Schemas } from "../../api/client";
import { Loaded } from "../../components/Loaded";
import { Form } from "../../components/Page";
import { t, words } from "../../i18n";
import { Door, NewPassword } from "../account/Door";
import { byPassword, type Outcome } from "./attempts";

const titleOf = words({
  invitation: ["Welcome to Deskhand", "Boas-vindas ao Deskhand"],
  reset: ["Choose a new password", "Escolha uma nova senha"],
  recovery: ["Recover the owner's account", "Recuperar a conta do proprietário"],
});

/** Without an outcome, the member has yet to sign in. */
type Used = { onUsed: (outcome?: Outcome) => void };

export function UseLink({ onUsed }: Used) {
  const token = useLocation().hash.slice(1);
  const offer = useQuery({
    queryKey: ["link", token],
    queryFn: () => must(api.POST("/api/links/check", { body: { token } })),
    staleTime: "static",
  });
  if (offer.data) return <Offer key={token} token={token} offer={offer.data} onUsed={onUsed} />;
  if (offer.error instanceof Refusal && offer.error.problem.status === 410) {
    return (
      <Door title={t("This link no longer works", "Este link não funciona mais")}>
        <Text>
          {t(
            "It has expired, was used or was withdrawn. Ask whoever gave it to you for a new one.",
            "Ele expirou, foi usado ou foi cancelado. Peça um novo a quem o enviou.",
          )}
        </Text>
        <Anchor component={Link} to="/">
          {t("Go to Deskhand", "Ir para o Deskhand")}
        </Anchor>
      </Door>
    );
  }
  return (
    <Door title="Deskhand">
      <Loaded query={offer}>{() => null}</Loaded>
    </Door>
  );
}

function Offer({ token, offer, onUsed }: Used & { token: string; offer: Schemas["SigninOffer"] }) {
  const form = useForm({ initialValues: { name: offer.name, password: "" } });
  const { name, password } = form.values;
  const accept = useChange(
    async () => {
      await must(api.POST("/api/links/use", { body: { token, name, password: password || undefined } }));
      // The link is spent, so after any failure here the ordinary form is the way in.
      return offer.password ? byPassword(offer.email, password).catch(() => undefined) : undefined;
    },
    { form, done: onUsed },
  );
  const invited = offer.kind === "invitation";
  const about = {
    invitation: t("You are invited to join.", "Você recebeu um convite."),
    reset: t("You will be signed out everywhere else.", "Suas outras sessões serão encerradas."),
    recovery: t(
      "This sets a local password, clears your second factor and signs you out everywhere else.",
      "Isto define uma senha local, remove seu segundo fator e encerra suas outras sessões.",
    ),
  };
  return (
    <Door title={titleOf(offer.kind)} about={about[offer.kind]}>
      <Form
        onSubmit={form.onSubmit(() => accept.mutate())}
        busy={accept.isPending}
        submit={invited ? t("Join", "Participar") : t("Set the password", "Definir a senha")}
      >
        <TextInput
          label={t("E-mail", "E-mail")}
          readOnly
          variant="filled"
          autoComplete="username"
          value={offer.email}
        />
        {invited && <TextInput label={t("Your name", "Seu nome")} required {...form.getInputProps("name")} />}
        {offer.password && <NewPassword autoFocus {...form.getInputProps("password")} />}
      </Form>
    </Door>
  );
}
