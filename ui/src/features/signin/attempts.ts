import PocketBase, { BaseAuthStore, type AuthProviderInfo, type ClientResponseError } from "pocketbase";
import type { Schemas } from "../../api/client";
import { t } from "../../i18n";

/** How far an attempt got: in, or to the question for a code. */
export type Outcome = Schemas["SigninSession"] | Schemas["SigninChallenge"];

// This client remembers nothing, so the page decides when an attempt becomes the sign-in.
const users = new PocketBase("/", new BaseAuthStore()).autoCancellation(false).collection<never>("users");

const attempt = (call: Promise<Outcome>, wrong: string) =>
  call.catch(({ status, message, response }: ClientResponseError) => {
    if ("ticket" in response) return response as Outcome;
    if (status === 0) throw new Error(t("Deskhand cannot be reached.", "Não foi possível falar com o Deskhand."));
    if (message.includes("is deactivated"))
      throw new Error(t("This account is deactivated.", "Esta conta está desativada."));
    throw new Error(status === 400 ? wrong : message);
  });

export const waysIn = () => users.listAuthMethods();

export const byPassword = (identity: string, password: string) =>
  attempt(
    users.authWithPassword(identity.trim(), password),
    t("The e-mail address or the password is wrong.", "O e-mail ou a senha está errado."),
  );

export const callbackPath = "/signin/callback";
export const callbackAddress = location.origin + callbackPath;

type Begun = Pick<AuthProviderInfo, "name" | "state" | "codeVerifier"> & { from: string };
const begunKey = "deskhand_provider";

/** Sends the browser to a provider. Only this tab can finish what it began. */
export function leaveFor({ name, state, codeVerifier, authURL }: AuthProviderInfo) {
  const begun: Begun = { name, state, codeVerifier, from: location.pathname + location.search };
  sessionStorage.setItem(begunKey, JSON.stringify(begun));
  location.assign(authURL + encodeURIComponent(callbackAddress));
}

/** Takes, once, the sign-in that this tab began. */
export function takeBegun() {
  const begun = JSON.parse(sessionStorage.getItem(begunKey) ?? "null") as Begun | null;
  sessionStorage.removeItem(begunKey);
  return begun;
}

export async function byProvider({ begun, answer }: { begun: Begun | null; answer: URLSearchParams }) {
  if (!begun || answer.get("state") !== begun.state)
    throw new Error(t("This sign-in did not start here. Try again.", "Esta entrada não começou aqui. Tente de novo."));
  const failed = t("The company's sign-in failed.", "A entrada pela empresa falhou.");
  const code = answer.get("code");
  if (!code) throw new Error(`${failed} ${answer.get("error_description") ?? answer.get("error") ?? ""}`);
  return attempt(
    users.authWithOAuth2Code(begun.name, code, begun.codeVerifier, callbackAddress),
    `${failed} ${t("Try again, or ask an admin to check the provider.", "Tente de novo, ou peça a um admin que verifique o provedor.")}`,
  );
}
