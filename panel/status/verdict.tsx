import { useMemo, type ReactNode } from "react";
import { usePanel, useScope } from "../store.ts";
import { Icon } from "../widgets/icon.tsx";
import { verdictText } from "./verdict-text.ts";

export function Verdict(): ReactNode {
  const source = usePanel((state) => state.source);
  const scope = useScope();
  const { tone, text } = useMemo(() => verdictText(source.analysis, scope), [source, scope]);
  return (
    <p className={`verdict ${tone}`} data-testid="verdict" title={text}>
      <Icon name={tone} />
      <span className="truncated">{text}</span>
    </p>
  );
}
