import { Anchor, Breadcrumbs, Group, Stack, Text } from "@mantine/core";
import { IconFile, IconFolder, IconLink } from "@tabler/icons-react";
import { useState } from "react";
import { api, must, useChange, usePages } from "../../api/client";
import { useFormats } from "../../api/session";
import { Loaded, More, Rows } from "../../components/Loaded";
import { t } from "../../i18n";
import { save, size } from "../files/bytes";

type Place = { id: string } | { slug: string };

const list = (place: Place, query: { path: string; after?: string }) =>
  must(
    "id" in place
      ? api.GET("/api/tasks/{id}/workspace", { params: { path: place, query } })
      : api.GET("/api/employees/{slug}/workspace", { params: { path: place, query } }),
  );

const fetchFile = (place: Place, query: { path: string }) =>
  must(
    "id" in place
      ? api.GET("/api/tasks/{id}/workspace/file", { params: { path: place, query }, parseAs: "blob" })
      : api.GET("/api/employees/{slug}/workspace/file", { params: { path: place, query }, parseAs: "blob" }),
  );

const icons = { file: IconFile, folder: IconFolder, link: IconLink };

/** A task's folder, or an employee's home. */
export function Workspace({ place, top, empty }: { place: Place; top: string; empty: string }) {
  const [trail, setTrail] = useState<string[]>([]);
  const entries = usePages(["task", "workspace", place, trail], (after) =>
    list(place, { path: trail.join("/"), after }),
  );
  const download = useChange(async (name: string) =>
    save(name, await fetchFile(place, { path: [...trail, name].join("/") })),
  );
  const { time, number } = useFormats();
  return (
    <Stack gap="xs">
      {trail.length > 0 && (
        <Breadcrumbs separatorMargin={6}>
          {[top, ...trail].map((name, depth) => (
            <Anchor key={depth} component="button" onClick={() => setTrail(trail.slice(0, depth))}>
              {name}
            </Anchor>
          ))}
        </Breadcrumbs>
      )}
      <Loaded query={entries}>
        {({ pages }) => (
          <Rows empty={trail.length > 0 ? t("This folder is empty.", "Esta pasta está vazia.") : empty}>
            {pages
              .flatMap((page) => page.items)
              .map(({ name, kind, ...entry }) => {
                const Icon = icons[kind];
                return (
                  <div key={name} className="row">
                    <Group gap="xs">
                      <Icon size={16} stroke={1.7} />
                      {kind === "link" ? (
                        <Text className="verbatim">{name}</Text>
                      ) : (
                        <Anchor
                          component="button"
                          ta="left"
                          className="verbatim"
                          onClick={() => (kind === "folder" ? setTrail([...trail, name]) : download.mutate(name))}
                        >
                          {name}
                        </Anchor>
                      )}
                      <Text c="dimmed" size="xs" ml="auto">
                        {kind === "link" && `${t("A link, which is not followed", "Um link, que não é seguido")} · `}
                        {kind === "file" && `${size(entry.size, number)} · `}
                        {time(entry.changed)}
                      </Text>
                    </Group>
                  </div>
                );
              })}
          </Rows>
        )}
      </Loaded>
      <More query={entries} />
    </Stack>
  );
}
