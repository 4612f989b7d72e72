import { Box, Group, Paper, Text, Title, useComputedColorScheme } from "@mantine/core";
import { BarController, BarElement, CategoryScale, Chart, Legend, LinearScale, Tooltip } from "chart.js";
import { useEffect, useEffectEvent, useRef } from "react";
import { useFormats } from "../../api/session";

Chart.register(BarController, BarElement, CategoryScale, Legend, LinearScale, Tooltip);

type Series = { label: string; colour: string; data: number[] };
type Props = { title: string; labels: string[]; series: Series[] };

/** Stacked bars in the theme's colours. The totals are text too, for those who cannot see a canvas. */
export function Bars({ title, labels, series }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const scheme = useComputedColorScheme();
  const { number } = useFormats();
  const draw = useEffectEvent(() => {
    const style = getComputedStyle(canvas.current!);
    const colour = (name: string) => style.getPropertyValue(`--mantine-color-${name}`);
    Chart.defaults.font.family = style.fontFamily;
    Chart.defaults.color = colour("dimmed");
    return new Chart(canvas.current!, {
      type: "bar",
      data: {
        labels,
        datasets: series.map((each) => ({
          label: each.label,
          data: each.data,
          backgroundColor: colour(`${each.colour}-6`),
          maxBarThickness: 36,
        })),
      },
      options: {
        animation: false,
        maintainAspectRatio: false,
        interaction: { mode: "index", intersect: false },
        scales: {
          x: {
            stacked: true,
            grid: { display: false },
            ticks: { maxRotation: 0, maxTicksLimit: 5, color: colour("dimmed") },
          },
          y: {
            stacked: true,
            grid: { color: colour("default-border") },
            border: { display: false },
            ticks: { precision: 0, maxTicksLimit: 5, color: colour("dimmed"), callback: (value) => number(value) },
          },
        },
        plugins: {
          legend: { display: series.length > 1, position: "bottom", labels: { boxWidth: 10, boxHeight: 10 } },
          tooltip: { callbacks: { label: ({ dataset, parsed }) => `${dataset.label}: ${number(parsed.y ?? 0)}` } },
        },
      },
    });
  });
  const shown = JSON.stringify([labels, series]);
  useEffect(() => {
    const chart = draw();
    return () => chart.destroy();
  }, [shown, scheme]);
  const totals = series
    .map(({ label, data }) => `${label}: ${number(data.reduce((sum, value) => sum + value, 0))}`)
    .join(" · ");
  return (
    <Paper p="md" miw={0}>
      <Group justify="space-between" gap="xs" mb="sm">
        <Title order={3}>{title}</Title>
        <Text c="dimmed" size="xs">
          {totals}
        </Text>
      </Group>
      <Box h={190} pos="relative">
        <canvas ref={canvas} role="img" aria-label={`${title}. ${totals}`} />
      </Box>
    </Paper>
  );
}
