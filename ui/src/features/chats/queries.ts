import { api, must, usePages } from "../../api/client";

// Only a member's own acts add to their chats, so the list does not follow live events.
export const useChats = (employee?: string) =>
  usePages(["chat", employee], (after) => must(api.GET("/api/chats", { params: { query: { employee, after } } })));
