import { CircleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/states.tsx";

export class Crashes extends Component<{ children: ReactNode }, { crashed: boolean }> {
  override state = { crashed: false };

  static getDerivedStateFromError(): { crashed: boolean } {
    return { crashed: true };
  }

  override render(): ReactNode {
    if (!this.state.crashed) return this.props.children;
    return (
      <Empty icon={CircleAlert} title="The page hit a problem" text="Your library is safe, and a recording goes on.">
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    );
  }
}
