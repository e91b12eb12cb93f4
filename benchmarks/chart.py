"""The chart of docs/performance.md."""

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from benchmarks.measure import two_digits
from gdviz.draw.style import styled
from gdviz.draw.theme import Theme


def chart(results, path):
    """The results are named as `scene, FORMAT, peer`."""
    theme = Theme()
    with styled(theme):
        figure = Figure((960 / 72, 500 / 72), 72, layout=ConstrainedLayoutEngine(w_pad=0.2, h_pad=0.12))
        peers = {"plain": "plain matplotlib", "expert": "an expert’s script"}
        for axes, (peer, title) in zip(figure.subplots(1, 2, sharey=True), peers.items()):
            for offset, kind, colour in ((-0.2, "GIF", theme.classes[0]), (0.2, "MP4", theme.classes[1])):
                rows = [result for result in results if result.name.endswith(f"{kind}, {peer}")]
                ratios = [row.ratio for row in rows]
                bars = axes.barh([i + offset for i in range(len(rows))], ratios, 0.38, color=colour, label=kind)
                axes.bar_label(bars, [f"{two_digits(ratio)}×" for ratio in ratios], padding=3, size=15)
            axes.set_yticks(range(len(rows)), [row.name.rsplit(", ", 2)[0] for row in rows])
            axes.set(ylim=(len(rows) - 0.4, -0.6), xticks=[])
            axes.set_title(f"Times faster than {title}", loc="left", weight="bold", size=16)
            axes.margins(x=0.18)
            axes.spines["bottom"].set_visible(False)
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2)
        figure.savefig(path)
