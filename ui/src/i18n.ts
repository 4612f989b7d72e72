export type Language = "en" | "pt-BR";

let language: Language = navigator.language.startsWith("pt") ? "pt-BR" : "en";

export const currentLanguage = () => language;

/** The app mounts anew when the language changes, so t needs no hook. */
export function setLanguage(next: Language) {
  language = next;
  document.documentElement.lang = next;
}

/** Each text stands beside its translation, so the compiler finds one that is missing. */
export const t = (english: string, portuguese: string) => (language === "en" ? english : portuguese);

/** Names for a fixed set of codes. An unknown code is shown as it is. */
export function words<Code extends string>(names: Record<Code, [english: string, portuguese: string]>) {
  const of = (code: string | undefined = "") =>
    Object.hasOwn(names, code) ? t(names[code as Code][0], names[code as Code][1]) : code;
  const codes = Object.keys(names) as Code[];
  return Object.assign(of, { codes, options: () => codes.map((value) => ({ value, label: of(value) })) });
}
