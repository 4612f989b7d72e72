import { api, must, type Schemas } from "../../api/client";
import { t } from "../../i18n";

export const fetchFile = async (id: string, name: string, version?: number) =>
  (await must(
    api.GET("/api/tasks/{id}/files/{name}", { params: { path: { id, name }, query: { version } }, parseAs: "blob" }),
  )) ?? new Blob();

/** Saves bytes on the reader's computer. They are given no type, so the browser never opens them as our page. */
export function save(name: string, bytes?: Blob) {
  const href = URL.createObjectURL(new Blob([bytes ?? ""], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export const base64 = (bytes: Blob, name: string) =>
  new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(t(`${name} cannot be read.`, `Não foi possível ler ${name}.`)));
    reader.readAsDataURL(bytes);
  });

export function size(bytes: number, number: (value: string | number) => string) {
  if (bytes < 1024) return `${bytes} bytes`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KB` : `${number((bytes / 2 ** 20).toFixed(1))} MB`;
}

const maxFileMB = 128;

export async function upload(file: File): Promise<Schemas["Upload"]> {
  if (file.size > maxFileMB * 2 ** 20)
    throw new Error(t(`${file.name} is larger than ${maxFileMB} MB.`, `${file.name} tem mais de ${maxFileMB} MB.`));
  return { name: file.name, content_base64: await base64(file, file.name) };
}
