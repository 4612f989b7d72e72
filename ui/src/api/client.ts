import { notifications } from "@mantine/notifications";
import { QueryClient, useInfiniteQuery, useMutation } from "@tanstack/react-query";
import createClient, { type Middleware } from "openapi-fetch";
import PocketBase from "pocketbase";
import { t } from "../i18n";
import type { components as hubComponents, paths as hubPaths } from "./hub.gen";
import type { components, paths } from "./schema.gen";

export type Schemas = components["schemas"];
export type HubSchemas = hubComponents["schemas"];

export const pocketbase = new PocketBase("/");

export const keepSession = ({ token, record }: Schemas["SigninSession"]) => pocketbase.authStore.save(token, record);

/** Where PocketBase's dashboard keeps its sign-in. It goes when ours does, so that signing out leaves none behind. */
export const dashboardSession = "__pb_superusers__/_";
pocketbase.authStore.onChange((token) => token || localStorage.removeItem(dashboardSession));

export class Refusal extends Error {
  constructor(readonly problem: Schemas["Problem"]) {
    super(problem.message);
  }
}

const signedIn: Middleware = {
  onRequest: ({ request }) => request.headers.set("Authorization", `Bearer ${pocketbase.authStore.token}`),
  onResponse({ request, response }) {
    // The refusal may be of a token that was replaced while the request was under way.
    const current = request.headers.get("Authorization") === `Bearer ${pocketbase.authStore.token}`;
    if (response.status === 401 && current) pocketbase.authStore.clear();
  },
};

/** A site's routes. A hub has those that look after people too. */
export const api = createClient<paths>();
api.use(signedIn);

/** A hub's routes. */
export const hub = createClient<hubPaths>();
hub.use(signedIn);

/** Gives a call's answer, or throws its refusal. */
export async function must<T>(call: Promise<{ data?: T; error?: Schemas["Problem"]; response: Response }>): Promise<T> {
  const { data, error, response } = await call.catch(() => {
    throw new Error(t("Deskhand cannot be reached.", "Não foi possível falar com o Deskhand."));
  });
  if (response.ok) return data as T;
  throw new Refusal({
    status: response.status,
    message: error?.message ?? response.statusText,
    data: error?.data ?? {},
  });
}

type Page<T> = { items: T[]; next: string | null };

/** Reads every page of a list. */
export async function everything<T>(page: (after?: string) => Promise<Page<T>>): Promise<T[]> {
  let last = await page();
  const items = last.items;
  while (last.next) {
    last = await page(last.next);
    items.push(...last.items);
  }
  return items;
}

/** A list that grows a page at a time. */
export function usePages<P extends Page<unknown>>(
  queryKey: unknown[],
  page: (after?: string) => Promise<P>,
  options?: { refetchInterval?: number; staleTime?: number; enabled?: boolean },
) {
  return useInfiniteQuery({
    ...options,
    queryKey,
    queryFn: ({ pageParam }) => page(pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (last) => last.next ?? undefined,
  });
}

// A query's key starts with the kind of live event that makes it stale. The site may be on a network with no internet,
// so the browser's own idea of being offline is ignored.
export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      staleTime: 30_000,
      retry: (tries, error) => !(error instanceof Refusal) && tries < 2,
    },
    mutations: { networkMode: "always" },
  },
});

export type Form = { getValues(): object; setErrors(errors: Record<string, string>): void };

/** A change. A refusal shows beside the form's field where it names one, and as a message otherwise. */
export function useChange<Input = void, Output = unknown>(
  change: (input: Input) => Promise<Output>,
  options: { form?: Form; done?: (output: Output) => unknown; saved?: boolean } = {},
) {
  return useMutation({
    mutationFn: change,
    onSuccess(output) {
      if (options.saved)
        notifications.show({ message: t("Saved.", "Salvo."), withCloseButton: false, autoClose: 2000 });
      options.done?.(output);
    },
    onSettled: () => void queries.invalidateQueries(),
    onError(error) {
      const fields = Object.entries(error instanceof Refusal ? error.problem.data : {}).map(
        ([field, { message }]) =>
          [field.replace(/\[(\d+)\]/g, ".$1"), message.charAt(0).toUpperCase() + message.slice(1)] as const,
      );
      const values = options.form?.getValues() ?? {};
      options.form?.setErrors(Object.fromEntries(fields));
      if (fields.length === 0 || fields.some(([field]) => !(field in values))) {
        notifications.show({
          color: "red",
          message: error.message,
          closeButtonProps: { "aria-label": t("Close", "Fechar") },
        });
      }
    },
  });
}

/** The header that refuses an edit when somebody else was first. */
export const ifMatch = (version?: string) => ({ "If-Match": version });

/** A key by which a second try of a request makes no second thing. */
export const randomKey = () => crypto.getRandomValues(new Uint32Array(2)).join("");
