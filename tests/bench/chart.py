"""Draw the README's chart: a bar for each group of benchmarks, and a dot for each program in it."""

import math
from html import escape
from statistics import geometric_mean

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 130, 30, 64, 30
INK, FAINT, BETTER, WORSE = "#1f2328", "#d1d9e0", "#6ea8dc", "#e5a36b"


def text(x: float, y: float, content: str, anchor: str = "start", style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" {style}>{escape(content)}</text>'


def draw(groups: dict[str, list[float]], method: str) -> str:
    """The scale is logarithmic, so that twice as fast and twice as slow are equally far from Go."""
    powers = [math.log2(ratio) for ratios in groups.values() for ratio in ratios]
    low, high = math.floor(min([-1, *powers])), math.ceil(max([1, *powers]))
    bottom = TOP + ROW * len(groups)

    def x_of(ratio: float) -> float:
        return LEFT + (math.log2(ratio) - low) / (high - low) * (WIDTH - LEFT - RIGHT)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 32}" width="{WIDTH}"'
        f' font-family="sans-serif" font-size="13" fill="{INK}">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(
            12, 24, "Go's cost divided by gort's (above 1, gort is better)", style='font-size="16" font-weight="bold"'
        ),
        text(12, 44, f"Bars: geometric mean of a group. Dots: its programs. {method}."),
    ]
    for power in range(low, high + 1):
        x = x_of(2**power)
        parts.append(f'<path d="M{x:.0f} {TOP}V{bottom}" stroke="{FAINT if power else INK}"/>')
        parts.append(text(x, bottom + 18, f"{2**power:g}×", "middle"))
    for row, (group, ratios) in enumerate(sorted(groups.items(), key=lambda item: -geometric_mean(item[1]))):
        y, mean = TOP + ROW * (row + 0.5), geometric_mean(ratios)
        start, end = sorted((x_of(1), x_of(mean)))
        colour = BETTER if mean >= 1 else WORSE
        parts.append(f'<rect x="{start:.0f}" y="{y - 9:.0f}" width="{end - start:.0f}" height="18" fill="{colour}"/>')
        parts += [f'<circle cx="{x_of(ratio):.0f}" cy="{y:.0f}" r="3" opacity="0.7"/>' for ratio in ratios]
        parts += [text(12, y + 4, group), text(LEFT - 10, y + 4, f"{mean:.2f}×", "end", 'font-weight="bold"')]
    return "\n".join([*parts, "</svg>\n"])
