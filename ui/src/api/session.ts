import { useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import { t } from "../i18n";
import { api, everything, must, type Schemas } from "./client";

export const Session = createContext<{ me: Schemas["Me"]; site: Schemas["Site"]; atHub: boolean } | null>(null);

export function useSession() {
  const session = use(Session)!;
  return { ...session, can: (right: Schemas["Me"]["rights"][number]) => session.me.rights.includes(right) };
}

export const useMembers = () =>
  useQuery({
    queryKey: ["member", "all"],
    queryFn: () => everything((after) => must(api.GET("/api/members", { params: { query: { after } } }))),
  });

export const useTeams = () =>
  useQuery({
    queryKey: ["team"],
    queryFn: () => everything((after) => must(api.GET("/api/teams", { params: { query: { after } } }))),
  });

export const useRoles = () =>
  useQuery({
    queryKey: ["role"],
    queryFn: () => everything((after) => must(api.GET("/api/roles", { params: { query: { after } } }))),
  });

export const useWorkspaces = () =>
  useQuery({
    queryKey: ["workspace"],
    queryFn: () => everything((after) => must(api.GET("/api/workspaces", { params: { query: { after } } }))),
  });

/** No event tells of a model's health, so employees are read again: soon while one waits for its model. */
export const statusEvery = (employees: Schemas["Profile"][] = []) =>
  employees.some(({ reason }) => reason?.startsWith("model_")) ? 3000 : 60_000;

export const useEmployees = () =>
  useQuery({
    queryKey: ["employee"],
    enabled: !useSession().atHub,
    queryFn: () => everything((after) => must(api.GET("/api/employees", { params: { query: { after } } }))),
    refetchInterval: ({ state }) => statusEvery(state.data),
  });

export const useModels = () =>
  useQuery({
    queryKey: ["model", "all"],
    queryFn: () => everything((after) => must(api.GET("/api/models", { params: { query: { after } } }))),
  });

/** The choices of a picker. */
export const choices = (items: { id: string; name: string; active?: boolean }[] = []) =>
  items.filter((item) => item.active !== false).map((item) => ({ value: item.id, label: item.name }));

/** Finds the name of a member, an employee or a team by its id. */
export function useNames() {
  const known = [useMembers().data, useEmployees().data, useTeams().data];
  return (id = "") => {
    if (id === "system" || id === "") return t("Deskhand", "Deskhand");
    if (id.startsWith("account:")) return t("Service account", "Conta de serviço");
    return known.map((list) => list?.find((item) => item.id === id)).find(Boolean)?.name ?? id;
  };
}

/** Writes times and numbers the way the site chose. */
export function useFormats() {
  const { site } = useSession();
  const [group = ",", point = "."] = (site.number_format ?? "").replace(/\d/g, "");
  const number = (exact: string | number) => {
    const [whole = "", fraction] = String(exact).split(".");
    return whole.replace(/\B(?=(\d{3})+$)/g, group) + (fraction ? point + fraction : "");
  };
  /** The digits of a number that is typed in the site's format, with a point. */
  const readExact = (typed: string) => {
    const text = typed.trim();
    const plain = text.replaceAll(group, "").replace(point, ".");
    const wellFormed = new RegExp(`^-?(\\d+|[1-9]\\d{0,2}([${group}]\\d{3})+)([${point}]\\d+)?$`).test(text);
    return wellFormed ? plain : undefined;
  };
  const readNumber = (typed: string) => {
    const plain = readExact(typed);
    return plain && plain.replace(/\D/g, "").length <= 15 ? Number(plain) : undefined; // a float holds 15 digits exactly
  };
  const date = (day: string) => {
    const [year = "", month = "", ofMonth = ""] = day.split("-");
    return (site.date_format ?? "YYYY-MM-DD").replace("YYYY", year).replace("MM", month).replace("DD", ofMonth);
  };
  const time = (moment: string, seconds = false) => {
    // Swedish happens to write the ISO order.
    const [day = "", clock = ""] = new Date(moment).toLocaleString("sv", { timeZone: site.timezone }).split(" ");
    return `${date(day)} ${seconds ? clock : clock.slice(0, 5)}`;
  };
  return { number, readExact, readNumber, date, time, money: (exact = "0") => `${site.currency} ${number(exact)}` };
}
