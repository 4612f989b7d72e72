import { Box, Paper } from "@mantine/core";
import { useId, type ReactNode } from "react";
import { t } from "../../i18n";
import { box, layOut, type Node, type Place } from "./layout";

const top = ({ row }: Place) => row * (box.height + box.down);

function line(from: Place, to: Place) {
  const [leaves, arrives] = [top(from) + box.height, top(to)];
  const [middle, straight] = [(leaves + arrives) / 2 - 3, arrives - 6];
  const end = to.key === undefined ? arrives + box.height : arrives;
  return `M${from.x} ${leaves}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${straight}V${end}`;
}

type Props<Step> = { steps: Step[]; colour?: (step: Step) => string | undefined; children: (step: Step) => ReactNode };

/** Steps as boxes, with an arrow from each to those that wait for it. */
export function Graph<Step extends Node>({ steps, colour, children }: Props<Step>) {
  const arrow = useId();
  const laid = layOut(steps);
  const ink = "var(--mantine-color-dimmed)";
  return (
    <Paper
      component="section"
      aria-label={t("Graph of the steps", "Grafo das etapas")}
      tabIndex={0}
      p="md"
      className="quiet"
      style={{ overflowX: "auto" }}
    >
      <Box pos="relative" mx="auto" style={{ width: laid.width, height: laid.height }}>
        <svg width={laid.width} height={laid.height} aria-hidden fill="none" stroke={ink}>
          <marker id={arrow} markerWidth={6} markerHeight={6} refX={6} refY={3} orient="auto">
            <path d="M0 0L6 3L0 6Z" fill={ink} stroke="none" />
          </marker>
          {laid.places.map((to, i) =>
            to.above.map((from, j) => (
              <path key={`${i} ${j}`} d={line(from, to)} markerEnd={to.key && `url(#${arrow})`} />
            )),
          )}
        </svg>
        {laid.steps.map((place, i) => {
          const step = steps[i]!;
          const edge = colour?.(step);
          return (
            <Paper
              key={step.key}
              pos="absolute"
              px={10}
              py={4}
              style={{
                left: place.x - box.width / 2,
                top: top(place),
                width: box.width,
                height: box.height,
                display: "grid",
                gridTemplateColumns: "minmax(0, 1fr)",
                alignContent: "center",
                overflow: "hidden",
                borderLeft: edge && `4px solid var(--mantine-color-${edge}-6)`,
              }}
            >
              {children(step)}
            </Paper>
          );
        })}
      </Box>
    </Paper>
  );
}
