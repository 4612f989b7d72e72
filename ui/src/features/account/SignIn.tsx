import { Alert, Button, Divider, PasswordInput, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { useLocation, useNavigate } from "react-router";
import { api, keepSession, must, pocketbase, type Schemas } from "../../api/client";
import { Form } from "../../components/Page";
import { t } from "../../i18n";
import { byPassword, byProvider, callbackPath, leaveFor, takeBegun, waysIn, type Outcome } from "../signin/attempts";
import { SecondStep } from "../signin/SecondStep";
import { UseLink } from "../signin/UseLink";
import { Door } from "./Door";

/** Every way in, and the second step that any of them may lead to. */
export default function SignIn() {
  const { pathname, search } = useLocation();
  const navigate = useNavigate();
  const [challenge, setChallenge] = useState<Schemas["SigninChallenge"]>();
  // Whoever was signed in when a link was opened stays so until here, since a change of member starts the page afresh.
  const settle = (session?: Schemas["SigninSession"]) => {
    setChallenge(undefined);
    if (pathname === "/link") void navigate("/", { replace: true });
    if (session) keepSession(session);
    else pocketbase.authStore.clear();
  };
  const proceed = (outcome?: Outcome) => (outcome && "ticket" in outcome ? setChallenge(outcome) : settle(outcome));

  const { mutate: finish, ...returning } = useMutation({ mutationFn: byProvider, onSuccess: proceed });
  const returned = useRef(false);
  useEffect(() => {
    if (pathname !== callbackPath || returned.current) return;
    returned.current = true;
    const begun = takeBegun();
    void navigate(begun?.from ?? "/", { replace: true });
    finish({ begun, answer: new URLSearchParams(search) });
  }, [pathname, search, navigate, finish]);

  if (challenge) return <SecondStep challenge={challenge} onDone={settle} onCancel={() => settle()} />;
  if (pathname === "/link") return <UseLink onUsed={proceed} />;
  return <Ways onOutcome={proceed} returning={returning} />;
}

type WaysProps = { onOutcome: (outcome: Outcome) => void; returning: { isPending: boolean; error: Error | null } };

function Ways({ onOutcome, returning }: WaysProps) {
  // Each answer holds a state and a verifier for one attempt. If there is none, a password can still be tried.
  const ways = useQuery({ queryKey: ["ways in"], queryFn: waysIn, gcTime: 0 }).data;
  const providers = ways?.oauth2.providers ?? [];
  const names = useQuery({ queryKey: ["ldap", "signin"], queryFn: () => must(api.GET("/api/ldap/signin")) }).data
    ?.user_names;
  const [owner, setOwner] = useState(false);
  const form = useForm({ initialValues: { email: "", password: "" } });
  const signIn = useMutation({
    mutationFn: () => byPassword(form.values.email, form.values.password),
    onSuccess: onOutcome,
    onError: (error) => form.setFieldError("password", error.message),
  });
  return (
    <Door title={t("Sign in to Deskhand", "Entrar no Deskhand")}>
      {returning.error && <Alert color="red">{returning.error.message}</Alert>}
      {providers.map((provider) => (
        <Button key={provider.name} variant="default" loading={returning.isPending} onClick={() => leaveFor(provider)}>
          {t(`Sign in with ${provider.displayName}`, `Entrar com ${provider.displayName}`)}
        </Button>
      ))}
      {providers.length > 0 && <Divider label={t("or", "ou")} />}
      {ways?.password.enabled === false && !owner ? (
        <Button variant="subtle" onClick={() => setOwner(true)}>
          {t("I am an owner, with a password", "Sou proprietário, com senha")}
        </Button>
      ) : (
        <Form onSubmit={form.onSubmit(() => signIn.mutate())} busy={signIn.isPending} submit={t("Sign in", "Entrar")}>
          {/* Not of type email: a company directory also takes a user name. */}
          <TextInput
            label={names ? t("E-mail or user name", "E-mail ou nome de usuário") : t("E-mail", "E-mail")}
            inputMode="email"
            autoCapitalize="none"
            spellCheck={false}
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
      )}
    </Door>
  );
}
