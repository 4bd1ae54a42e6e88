import { element, rememberInUrl } from "./dom.ts";

/** Lists the bugs, ticked as `?bug=` asks. The returned set always holds those that are on. */
export function bugSwitches<Id extends string>(
  bugs: readonly { id: Id; symptom: string }[],
  onChange: () => void,
): ReadonlySet<Id> {
  const asked = new URLSearchParams(location.search).getAll("bug");
  const on = new Set(bugs.map(({ id }) => id).filter((id) => asked.includes(id)));
  for (const id of asked.filter((id) => !on.has(id as Id))) {
    console.warn(`This game has no bug "${id}". It has: ${bugs.map((bug) => bug.id).join(", ")}.`);
  }

  for (const { id, symptom } of bugs) {
    const box = Object.assign(document.createElement("input"), {
      type: "checkbox",
      id: `bug-${id}`,
      checked: on.has(id),
    });
    box.addEventListener("change", () => {
      if (box.checked) on.add(id);
      else on.delete(id);
      rememberInUrl("bug", [...on]);
      onChange();
    });
    const row = document.createElement("label");
    row.append(
      box,
      Object.assign(document.createElement("code"), { textContent: id }),
      Object.assign(document.createElement("small"), { textContent: symptom }),
    );
    element("bugs").append(row);
  }
  return on;
}
