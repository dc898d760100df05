import type { accessOperations } from "../contract/operations/access.ts";
import type { Handlers } from "./context.ts";

export const accessHandlers: Handlers<typeof accessOperations> = {
  add_client: ({ app }, fields) => {
    const { client, token } = app.access.clients.add(fields);
    return { id: client.id, name: client.name, token };
  },
  list_clients: ({ app: { access } }) => ({ clients: access.clients.list().map((client) => access.describe(client)) }),
  update_client: ({ app: { access } }, { id, ...change }) => access.describe(access.clients.update(id, change)),
  revoke_client: ({ app }, { id }) => {
    app.access.clients.revoke(id);
    return {};
  },
  list_approvals: ({ app }) => ({ approvals: app.access.approvals.list() }),
  answer_approval: ({ app }, { id, allow }) => {
    app.access.approvals.answer(id, allow);
    return {};
  },
  get_audit: ({ library }, page) => library.audit.facts(page),
  get_activity: ({ library }, query) => library.audit.activity(query),
};
