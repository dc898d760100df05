import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import "./ui/theme.css";
import "./ui/base.css";
import "./ui/controls.css";
import "./ui/layers.css";
import { connect } from "./connection/connection.ts";
import { queryClient } from "./connection/queries.ts";
import { followEvents } from "./connection/updates.ts";
import { App } from "./shell/app.tsx";
import { Crashes } from "./shell/crashes.tsx";
import { applyTheme, chosenTheme } from "./shell/theme.ts";

applyTheme(chosenTheme());
await connect(followEvents);

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Crashes>
      <App />
    </Crashes>
  </QueryClientProvider>,
);
