import { Stack } from "@mantine/core";
import { Download } from "./Download";
import { Forwarding } from "./Forwarding";

/** The downloads and the forwarding of the audit log, at a site or a hub. */
export const AuditExport = () => (
  <Stack gap="xl">
    <Download />
    <Forwarding />
  </Stack>
);
