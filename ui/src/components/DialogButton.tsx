import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";
import { useChange, type Form } from "../api/client";
import { Dialog } from "./Page";

type Props = { title: string; submit: string; form: Form; send: () => Promise<unknown>; children: ReactNode };

/** A button that opens a form in a dialog, which closes once the form is taken. */
export function DialogButton({ title, submit, form, send, children }: Props) {
  const [open, dialog] = useDisclosure();
  const change = useChange(send, { form, done: dialog.close });
  return (
    <>
      <Button size="xs" variant="default" onClick={dialog.open}>
        {title}
      </Button>
      {open && (
        <Dialog
          title={title}
          submit={submit}
          onClose={dialog.close}
          onSubmit={() => change.mutate()}
          busy={change.isPending}
        >
          {children}
        </Dialog>
      )}
    </>
  );
}
